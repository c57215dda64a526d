// The built-in agents and the user's own.

import { computed, signal } from "@preact/signals";
import { PRESETS, type Preset, readPreset } from "maskagent";
import { messageOf } from "../ui/errors.js";
import { read, watch, write } from "./storage.js";

export type Agent = Required<Preset>;

/** One that is broken stays in the storage until the user deletes it. */
export type Custom = { stored: unknown } & ({ agent: Agent } | { problem: string });

export const BUILT_IN: Agent[] = PRESETS.map((preset) => ({ ...preset, tools: [...preset.tools] }));
export const custom = signal<Custom[]>([]);
export const agents = computed(() => [
  ...BUILT_IN,
  ...custom.value.flatMap((entry) => ("agent" in entry ? entry.agent : [])),
]);

async function checked(stored: unknown, others: Custom[]): Promise<Custom> {
  try {
    const agent = await readPreset(stored ?? null);
    const taken = [
      ...BUILT_IN,
      ...others.flatMap((entry) => ("agent" in entry ? entry.agent : [])),
    ];
    const isTaken = taken.some(({ name }) => name.toLowerCase() === agent.name.toLowerCase());
    return isTaken ? { stored, problem: "name: another agent has this one" } : { stored, agent };
  } catch (error) {
    return { stored, problem: messageOf(error) };
  }
}

async function adopt(all: unknown[] = []): Promise<void> {
  const entries: Custom[] = [];
  for (const stored of [all].flat()) entries.push(await checked(stored, entries));
  custom.value = entries;
}

export async function loadAgents(): Promise<void> {
  await adopt(await read("local", "agents"));
  watch("local", "agents", adopt);
}

async function store(all: Custom[]): Promise<void> {
  custom.value = all;
  await write(
    "local",
    "agents",
    all.map((entry) => entry.stored),
  );
}

/** Adds an agent, or replaces `old`. It throws if the agent is not valid, and names the field. */
export async function saveAgent(given: unknown, old?: Custom): Promise<void> {
  const entry = await checked(
    given,
    custom.value.filter((other) => other !== old),
  );
  if ("problem" in entry) throw new Error(entry.problem);
  const all = custom.value;
  await store(
    old && all.includes(old)
      ? all.map((other) => (other === old ? entry : other))
      : [...all, entry],
  );
}

export function deleteAgent(old: Custom): Promise<void> {
  return store(custom.value.filter((entry) => entry !== old));
}

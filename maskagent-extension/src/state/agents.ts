// The built-in agents and the user's own.

import { computed, effect, signal } from "@preact/signals";
import { PRESETS, type Preset, readPreset } from "maskagent";
import { messageOf } from "../ui/errors.js";
import { type English, t, translated } from "../ui/language.js";
import { Mirror } from "./mirror.js";
import { read, watch, write } from "./storage.js";

export type Agent = Required<Preset>;

/** One that is broken stays in the storage until the user deletes it. */
export type Custom = { stored: unknown } & ({ agent: Agent } | { problem: string });

export const BUILT_IN: Agent[] = PRESETS.map((preset) => ({ ...preset, tools: [...preset.tools] }));
export const custom = signal<Custom[]>([]);

const usable = (entries: Custom[]) => [
  ...BUILT_IN,
  ...entries.flatMap((entry) => ("agent" in entry ? entry.agent : [])),
];

export const agents = computed(() => usable(custom.value));

/** A chat keeps a built-in agent's English name, whichever language shows it. */
export function shownName(name: string): string {
  return BUILT_IN.some((agent) => agent.name === name) ? translated(name) : name;
}

const mirror = new Mirror<unknown[]>([], {
  load: async () => [(await read("local", "agents")) ?? []].flat(),
  save: (changed) => write("local", "agents", changed),
});

const FIELDS: Record<string, [label: English, wanted: English]> = {
  name: ["Name", "$1: it must be there, as text"],
  description: ["Description", "$1: it must be text"],
  instructions: ["Instructions", "$1: it must be there, as text"],
  tools: ["Preferred tools", "$1: it must be a short list of the names of tools"],
  page: ["Gets the page", "$1: it must be true or false"],
};

/** The library names a field by its key, and a type as a programmer would. */
function inUsersWords(message: string): string {
  const key = /^\w+(?=[:[])/.exec(message)?.[0] ?? "";
  const missing = /missing field \W?(\w+)/.exec(message)?.[1];
  const [label, wanted] = FIELDS[missing ?? key] ?? [];
  if (!label || !wanted) return t("It is not an agent that was exported from this page");
  const [, least, most] = /write (\d+) to (\d+)/.exec(message) ?? [];
  return least && most
    ? t("$1: write $2 to $3 characters", t(label), least, most)
    : t(wanted, t(label));
}

async function checked(stored: unknown, others: Custom[]): Promise<Custom> {
  try {
    const agent = await readPreset(stored ?? null);
    const taken = usable(others).flatMap(({ name }) => [name, shownName(name)]);
    const isTaken = taken.some((name) => name.toLowerCase() === agent.name.toLowerCase());
    return isTaken ? { stored, problem: t("Name: another agent has this one") } : { stored, agent };
  } catch (error) {
    return { stored, problem: inUsersWords(messageOf(error)) };
  }
}

async function checkAll(): Promise<void> {
  const all = mirror.shown.value;
  const entries: Custom[] = [];
  for (const stored of all) entries.push(await checked(stored, entries));
  if (all === mirror.shown.peek()) custom.value = entries;
}

export async function loadAgents(): Promise<void> {
  watch("agents", () => void mirror.refresh());
  await mirror.refresh();
  effect(() => void checkAll());
}

const isSame = (one: unknown, other: unknown) => JSON.stringify(one) === JSON.stringify(other);

/** Adds an agent, or replaces `old`. It throws if the agent is not valid, and names the field. */
export async function saveAgent(given: unknown, old?: Custom): Promise<void> {
  if (old && !custom.value.some(({ stored }) => isSame(stored, old.stored)))
    throw new Error(
      t("This agent was changed in another window. Copy your text, cancel, and open it again"),
    );
  const others = custom.value.filter((other) => !old || !isSame(other.stored, old.stored));
  const entry = await checked(given, others);
  if ("problem" in entry) throw new Error(entry.problem);
  await mirror.change((all) => {
    const index = old ? all.findIndex((stored) => isSame(stored, old.stored)) : -1;
    return index < 0 ? [...all, given] : all.with(index, given);
  });
  await checkAll();
}

export function deleteAgent(old: Custom): Promise<void> {
  return mirror.change((all) => {
    const index = all.findLastIndex((stored) => isSame(stored, old.stored));
    return index < 0 ? all : all.toSpliced(index, 1);
  });
}

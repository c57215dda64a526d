// From the settings and a chat to a guard's options, and back.

import { createGuard, type Guard, type GuardOptions, TOOLS } from "maskagent";
import { changeChat, chatById, freshChat } from "../state/chats.js";
import { profile } from "../state/profile.js";
import type { Chat, Settings } from "../state/records.js";
import { asData, withVault } from "../state/secrets.js";
import { type Change, changeSettings, settings, withChange } from "../state/settings.js";
import { t } from "../ui/language.js";
import type { Running } from "./running.js";

/** An extension cannot do these without the `debugger` permission. */
const IMPOSSIBLE = ["dialog", "upload", "run_script"];

/** The actions that have a switch. */
export const ACTIONS = Object.entries(TOOLS).filter(
  ([name]) => name !== "done" && !IMPOSSIBLE.includes(name),
);

export function guardOptions(chat?: Chat, chosen: Settings = settings.value): GuardOptions {
  const { exclude, patterns, terms, keep, allow, maxTabs, off, searchUrl } = chosen;
  return {
    exclude,
    patterns,
    terms,
    keep,
    allow,
    maxTabs,
    readOnly: chosen.readOnly,
    confirmSubmits: chosen.confirmSubmits,
    data: asData(profile.value),
    storedProfile: true,
    enable: ["fetch", "highlight"],
    disable: [...IMPOSSIBLE, ...off.filter((name) => name in TOOLS)],
    search: searchUrl ? { engine: "searxng", url: searchUrl } : undefined,
    saved: chat?.saved,
    tabs: chat?.tabs,
  };
}

/** Looks into a chat's vault, and keeps nothing. */
export function lookInto<T>(chat: Pick<Chat, "saved">, work: (guard: Guard) => T): Promise<T> {
  return withVault(chat, profile.value, settings.value, work);
}

/** The same for a run, whose details may be other than the user's. */
export function lookIntoRun<T>({ chat, data }: Running, work: (guard: Guard) => T): Promise<T> {
  const details = Object.entries(data).map(([key, value]) => ({ key, value }));
  return withVault(chatById(chat) ?? {}, details, settings.value, work);
}

/** Changes the settings if the core accepts them, and otherwise throws its reason. */
export async function changeChecked(change: Change): Promise<void> {
  const guard = await createGuard(
    null,
    guardOptions(undefined, withChange(settings.value, change)),
  );
  await guard.close();
  await changeSettings(change);
}

export const lockName = (id: string) => `chat:${id}`;

/** Two guards on one vault would give one placeholder two meanings, so a chat has one at a time. */
export function holding<T>(id: string, work: (chat: Chat) => Promise<T>): Promise<T> {
  return navigator.locks.request(lockName(id), { ifAvailable: true }, async (lock) => {
    // Another window may have ended its turn a moment ago.
    const chat = await freshChat(id);
    if (!lock || !chat) throw new Error(t("This chat is busy, here or in another window"));
    return work(chat);
  });
}

/** Keeps what a guard has learned in its chat, and closes it. */
export async function remember(id: string, guard: Guard): Promise<void> {
  try {
    await changeChat(id, () => ({ saved: guard.save(), masked: guard.masked }));
  } finally {
    await guard.close();
  }
}

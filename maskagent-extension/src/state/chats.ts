// The chats, each a record of its own.

import { computed, effect, signal } from "@preact/signals";
import { t } from "../ui/language.js";
import { applySettingsToDisk, saveChat, storedChat, storedChatIds, storedProfile } from "./disk.js";
import { Mirror } from "./mirror.js";
import type { Chat, Message, Settings } from "./records.js";
import { changeSettings } from "./settings.js";
import { exclusively, remove, watch, write } from "./storage.js";

/** By a chat's id. One that has been deleted shows nothing. */
const mirrors = signal(new Map<string, Mirror<Chat | undefined>>());

export const chats = computed(() =>
  [...mirrors.value.values()]
    .flatMap(({ shown }) => shown.value ?? [])
    .sort((a, b) => b.updated - a.updated),
);
export const currentId = signal("");
/** While a deleted chat is being replaced, this stands in for it. */
const NO_CHAT: Chat = { id: "", updated: 0, messages: [], tabs: [], masked: {} };
export const chat = computed(() => chatById(currentId.value) ?? NO_CHAT);

export function chatById(id: string): Chat | undefined {
  return mirrors.value.get(id)?.shown.value;
}

export async function freshChat(id: string): Promise<Chat | undefined> {
  await mirrorOf(id).refresh();
  return chatById(id);
}

export function titleOf({ title, messages }: Chat): string {
  return title || messages[0]?.text.slice(0, 80) || t("New chat");
}

async function erase({ id, messages }: Chat): Promise<void> {
  await remove("local", `chat:${id}`);
  await remove(
    "session",
    `chat:${id}`,
    ...messages.map((message) => `audit:${message.id}` as const),
  );
}

/** A `blank` chat is known to this window alone, until it is first changed. */
function mirrorOf(id: string, blank?: Chat): Mirror<Chat | undefined> {
  const known = mirrors.peek().get(id);
  if (known) return known;
  let unstored = blank;
  const mirror = new Mirror(blank, {
    load: async () => unstored ?? storedChat(id),
    async save(changed, old) {
      unstored = undefined;
      if (changed) return write("session", `chat:${id}`, changed);
      if (old) await erase(old);
      return true;
    },
  });
  mirrors.value = new Map(mirrors.peek()).set(id, mirror);
  return mirror;
}

export async function loadChats(): Promise<void> {
  watch("chat:", (name) => void mirrorOf(name.slice("chat:".length)).refresh());
  await Promise.all((await storedChatIds()).map((id) => mirrorOf(id).refresh()));
}

export function newChat(): void {
  const isUnused = ({ messages, saved, title, agent }: Chat) =>
    messages.length === 0 && !saved && !title && !agent;
  const fresh = chats.peek().find(isUnused) ?? {
    ...NO_CHAT,
    id: crypto.randomUUID(),
    updated: Date.now(),
  };
  mirrorOf(fresh.id, fresh);
  currentId.value = fresh.id;
}

/** Opens the chat, and a new one whenever the open one is gone. */
export function keepChatOpen(id: string): void {
  currentId.value = id;
  effect(() => {
    if (!chatById(currentId.value)) newChat();
  });
}

/** Changes a chat, unless it has been deleted. */
export function changeChat(id: string, change: (old: Chat) => Partial<Chat>): Promise<void> {
  return mirrorOf(id).change((old) => old && { ...old, ...change(old) });
}

export function changeMessage(
  id: string,
  message: string,
  change: (old: Message) => Partial<Message>,
): Promise<void> {
  return changeChat(id, ({ messages }) => ({
    messages: messages.map((entry) =>
      entry.id === message ? { ...entry, ...change(entry) } : entry,
    ),
  }));
}

export function deleteChat(id: string): Promise<void> {
  return mirrorOf(id).change(() => undefined);
}

/** Brings a chat's copy on disk up to date, if saving is on. */
export function saveToDisk(id: string): Promise<void> {
  return exclusively(async () => {
    const stored = await storedChat(id);
    if (stored) await saveChat(stored, await storedProfile());
  });
}

export async function changeWhatIsKept(
  change: Partial<Pick<Settings, "saveChats" | "keepProfile">>,
): Promise<void> {
  await changeSettings(change);
  await exclusively(applySettingsToDisk);
}

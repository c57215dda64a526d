// The chats. Each is whole in Chrome's memory, and if the user wishes, on disk without its secrets.

import { computed, signal } from "@preact/signals";
import type { Chat, Message } from "./records.js";
import { withoutSecrets } from "./secrets.js";
import { settings } from "./settings.js";
import { readChats, remove, removeAll, watch, write } from "./storage.js";

function blankChat(): Chat {
  return { id: crypto.randomUUID(), updated: Date.now(), messages: [], tabs: [], masked: {} };
}

export const chats = signal<Chat[]>([blankChat()]);
export const currentId = signal("");
export const chat = computed(() => chatById(currentId.value) ?? (chats.value[0] as Chat));

const deletedIds = new Set<string>();

export function chatById(id: string): Chat | undefined {
  return chats.value.find((candidate) => candidate.id === id);
}

export function titleOf({ title, messages }: Chat): string {
  return title || messages[0]?.text.slice(0, 80) || "New chat";
}

function put(id: string, replacement: Chat | undefined): void {
  const all = [
    ...chats.value.filter((other) => other.id !== id),
    ...(replacement ? [replacement] : []),
  ];
  chats.value = all.length > 0 ? all.sort((a, b) => b.updated - a.updated) : [blankChat()];
}

export async function loadChats(): Promise<void> {
  const [disk, memory] = await Promise.all([readChats("local"), readChats("session")]);
  const all = new Map([...disk, ...memory].map((stored) => [stored.id, stored]));
  if (all.size > 0) chats.value = [...all.values()].sort((a, b) => b.updated - a.updated);
  watch<Chat>("session", "chat:", (stored, key) => {
    const id = key.slice("chat:".length);
    if (!deletedIds.has(id)) put(id, stored);
  });
  // This window may have written the chat once more before it heard, so it erases it as well.
  watch("session", "deleted:", (_, key) => void erase(key.slice("deleted:".length)));
}

export function newChat(): void {
  const unused = chats.value.find(
    (candidate) =>
      candidate.messages.length === 0 && !candidate.saved && !candidate.title && !candidate.agent,
  );
  const fresh = unused ?? blankChat();
  put(fresh.id, { ...fresh, updated: Date.now() });
  currentId.value = fresh.id;
}

/** Changes a chat, unless it has been deleted. */
export async function changeChat(id: string, change: (old: Chat) => Partial<Chat>): Promise<void> {
  const old = chatById(id);
  if (!old) return;
  const changed = { ...old, ...change(old) };
  put(id, changed);
  await write("session", `chat:${id}`, changed);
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

/** Brings a chat's copy on disk up to date, if saving is on. */
export function saveToDisk(id: string): Promise<void> {
  return navigator.locks.request("disk", async () => {
    const current = chatById(id);
    if (!settings.value.saveChats || !current?.messages.length) return;
    const safe = await withoutSecrets(current);
    if (settings.value.saveChats && chatById(id)) await write("local", `chat:${id}`, safe);
  });
}

/** After the user has turned saving on or off. */
export async function syncDisk(): Promise<void> {
  for (const listed of chats.value) {
    if (settings.value.saveChats) await saveToDisk(listed.id);
    // A chat that was only on disk is copied into memory, so that it lasts until the browser closes.
    else await changeChat(listed.id, () => ({}));
  }
  if (!settings.value.saveChats)
    await navigator.locks.request("disk", () => removeAll("local", "chat:"));
}

async function erase(id: string): Promise<void> {
  const logs = chatById(id)?.messages.map((message) => `audit:${message.id}` as const) ?? [];
  deletedIds.add(id);
  put(id, undefined);
  await remove("session", `chat:${id}`, ...logs);
  await navigator.locks.request("disk", () => remove("local", `chat:${id}`));
}

export async function deleteChat(id: string): Promise<void> {
  await erase(id);
  await write("session", `deleted:${id}`, {});
}

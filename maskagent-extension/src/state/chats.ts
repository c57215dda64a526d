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

export function chatById(id: string): Chat | undefined {
  return chats.value.find((own) => own.id === id);
}

export function titleOf({ title, messages }: Chat): string {
  return title || messages[0]?.text.slice(0, 80) || "New chat";
}

function put(id: string, own: Chat | undefined): void {
  const all = [...chats.value.filter((other) => other.id !== id), ...(own ? [own] : [])];
  chats.value = all.length > 0 ? all.sort((a, b) => b.updated - a.updated) : [blankChat()];
}

export async function loadChats(): Promise<void> {
  const [disk, memory] = await Promise.all([readChats("local"), readChats("session")]);
  const all = new Map([...disk, ...memory].map((own) => [own.id, own]));
  if (all.size > 0) chats.value = [...all.values()].sort((a, b) => b.updated - a.updated);
  watch<Chat>("session", "chat:", (own, key) => put(key.slice("chat:".length), own));
}

export function newChat(): void {
  const unused = chats.value.find(
    (own) => own.messages.length === 0 && !own.saved && !own.title && !own.agent,
  );
  const own = unused ?? blankChat();
  put(own.id, { ...own, updated: Date.now() });
  currentId.value = own.id;
}

/** Changes a chat, unless it has been deleted. */
export async function changeChat(id: string, change: (own: Chat) => Partial<Chat>): Promise<void> {
  const old = chatById(id);
  if (!old) return;
  const own = { ...old, ...change(old) };
  put(id, own);
  await write("session", `chat:${id}`, own);
}

export function changeMessage(
  id: string,
  message: string,
  change: (own: Message) => Partial<Message>,
): Promise<void> {
  return changeChat(id, ({ messages }) => ({
    messages: messages.map((own) => (own.id === message ? { ...own, ...change(own) } : own)),
  }));
}

/** Brings a chat's copy on disk up to date, if saving is on. */
export function saveToDisk(id: string): Promise<void> {
  return navigator.locks.request("disk", async () => {
    const own = chatById(id);
    if (!settings.value.saveChats || !own?.messages.length) return;
    const safe = await withoutSecrets(own);
    if (settings.value.saveChats && chatById(id)) await write("local", `chat:${id}`, safe);
  });
}

/** After the user has turned saving on or off. */
export async function syncDisk(): Promise<void> {
  for (const own of chats.value) {
    if (settings.value.saveChats) await saveToDisk(own.id);
    // One that was only on disk stays until the browser closes.
    else await changeChat(own.id, () => ({}));
  }
  if (!settings.value.saveChats)
    await navigator.locks.request("disk", () => removeAll("local", "chat:"));
}

export async function deleteChat({ id, messages }: Chat): Promise<void> {
  put(id, undefined);
  const logs = messages.map((own) => `audit:${own.id}` as const);
  await remove("session", `chat:${id}`, ...logs);
  await navigator.locks.request("disk", () => remove("local", `chat:${id}`));
}

// Chats and details are whole in Chrome's memory. This keeps on the disk as much of them as the settings allow.
// Each function here expects that no other window uses the storage meanwhile.

import type { Chat, Detail } from "./records.js";
import { secretKeys, withoutSecrets, withVault } from "./secrets.js";
import { storedSettings } from "./settings.js";
import { idsIn, read, remove, write } from "./storage.js";

export async function storedChat(id: string): Promise<Chat | undefined> {
  return (await read("session", `chat:${id}`)) ?? read("local", `chat:${id}`);
}

export async function storedChatIds(): Promise<string[]> {
  return [...new Set([...(await idsIn("session", "chat:")), ...(await idsIn("local", "chat:"))])];
}

export async function storedProfile(): Promise<Detail[]> {
  return (await read("session", "profile")) ?? (await read("local", "profile")) ?? [];
}

/** The chat with these details in its vault, which can then tell when one of them goes. */
async function knowing(chat: Chat, details: Detail[]): Promise<Chat> {
  const saved = await withVault(chat, details, await storedSettings(), (guard) => guard.save());
  return { ...chat, saved };
}

/** Saves a chat if saving is on. Of `details`, its texts keep only those that may be on the disk. */
export async function saveChat(chat: Chat, details: Detail[]): Promise<void> {
  const settings = await storedSettings();
  if (!settings.saveChats || chat.messages.length === 0) return remove("local", `chat:${chat.id}`);
  const whole = settings.keepProfile ? chat : await knowing(chat, details);
  const kept = settings.keepProfile ? details : [];
  const safe = await withVault(whole, kept, settings, (guard) => withoutSecrets(whole, guard));
  await write("local", `chat:${chat.id}`, safe);
}

export async function saveProfile(details: Detail[]): Promise<void> {
  if (!(await storedSettings()).keepProfile) return remove("local", "profile");
  const secret = await secretKeys(details);
  await write(
    "local",
    "profile",
    details.filter(({ key }) => !secret.includes(key)),
  );
}

/** Takes the details that are in `before`, and no longer in `now`, out of every chat. */
export async function withdrawDetails(before: Detail[], now: Detail[]): Promise<void> {
  const inMemory = await idsIn("session", "chat:");
  for (const id of await storedChatIds()) {
    const stored = await storedChat(id);
    if (!stored?.messages.length) continue;
    const chat = await knowing(stored, before);
    if (inMemory.includes(id)) await write("session", `chat:${id}`, chat);
    await saveChat(chat, now);
  }
}

/** After a setting for what is kept has changed. What leaves the disk lasts until the browser closes. */
export async function applySettingsToDisk(): Promise<void> {
  const { saveChats } = await storedSettings();
  const details = await storedProfile();
  for (const id of await storedChatIds()) {
    const chat = await storedChat(id);
    if (!chat) continue;
    if (!saveChats) await write("session", `chat:${id}`, chat);
    await saveChat(chat, details);
  }
  await write("session", "profile", details);
  await saveProfile(details);
}

/** Finishes that work if a panel was closed in the middle of it. */
export async function removeLeftovers(): Promise<void> {
  const { saveChats, keepProfile } = await storedSettings();
  const hasChats = !saveChats && (await idsIn("local", "chat:")).length > 0;
  if (hasChats || (!keepProfile && (await read("local", "profile")))) await applySettingsToDisk();
}

// All storage goes through here. `session` is Chrome's memory, and `local` is the disk.

import type { Chat, Records } from "./records.js";

/**
 * The version of every record. A change of shape raises it, and converts older records in
 * `open`.
 */
const VERSION = 1;

export type Area = "local" | "session";
type Stored = { version?: unknown; writer?: string; data?: unknown } | undefined;

const writer = crypto.randomUUID();
/**
 * Records that this version cannot read. They are never overwritten, so a newer version's data
 * survives.
 */
const unreadable = new Set<string>();
let complain: (problem: string) => void = () => {};

export function onProblem(listener: (problem: string) => void): void {
  complain = listener;
}

function open<T>(area: Area, key: string, stored: Stored): T | undefined {
  if (stored === undefined) return undefined;
  if (stored?.version === VERSION && typeof stored.data === "object") return stored.data as T;
  unreadable.add(`${area} ${key}`);
  const why =
    Number(stored?.version) > VERSION ? "come from a newer MaskAgent: update it" : "are damaged";
  complain(
    `Some stored data (${key.split(":")[0]}) ${why}. They are left as they are, and changes to them are not saved.`,
  );
  return undefined;
}

export async function read<K extends keyof Records>(
  area: Area,
  key: K,
): Promise<Records[K] | undefined> {
  return open(area, key, (await chrome.storage[area].get(key))[key] as Stored);
}

async function keys(area: Area, prefix: string): Promise<string[]> {
  return (await chrome.storage[area].getKeys()).filter((key) => key.startsWith(prefix));
}

export async function readChats(area: Area): Promise<Chat[]> {
  const all = await chrome.storage[area].get(await keys(area, "chat:"));
  return Object.entries(all).flatMap(
    ([key, stored]) => open<Chat>(area, key, stored as Stored) ?? [],
  );
}

/** Resolves to whether it was stored. If not, the user is told, unless it was only an audit log. */
export async function write<K extends keyof Records>(
  area: Area,
  key: K,
  data: Records[K],
): Promise<boolean> {
  if (unreadable.has(`${area} ${key}`)) return false;
  const attempt = () => chrome.storage[area].set({ [key]: { version: VERSION, writer, data } });
  try {
    await attempt().catch(() => removeAll(area, "audit:").then(attempt));
    return true;
  } catch {
    if (!key.startsWith("audit:")) {
      complain(
        "Chrome's storage is full, so the last change lasts only while this panel is open. Export or delete some chats.",
      );
    }
    return false;
  }
}

export function remove(area: Area, ...recordKeys: (keyof Records)[]): Promise<void> {
  return chrome.storage[area].remove(recordKeys as string[]);
}

export async function removeAll(area: Area, prefix: "chat:" | "audit:"): Promise<void> {
  const removable = (await keys(area, prefix)).filter((key) => !unreadable.has(`${area} ${key}`));
  await chrome.storage[area].remove(removable);
}

/** Hears of what another window has written under this key or prefix. */
export function watch<T>(
  area: Area,
  prefix: string,
  listener: (data: T | undefined, key: string) => void,
): void {
  chrome.storage[area].onChanged.addListener((changes) => {
    for (const [key, change] of Object.entries(changes)) {
      const stored = change.newValue as Stored;
      if (key.startsWith(prefix) && stored?.writer !== writer)
        listener(open(area, key, stored), key);
    }
  });
}

/** By default, content scripts can read the disk's part, and they run in a page's process. */
export async function keepFromPages(): Promise<void> {
  try {
    await chrome.storage.local.setAccessLevel({ accessLevel: "TRUSTED_CONTEXTS" });
  } catch {
    // An older Chrome has this only for the memory, where it is the default.
  }
}

// The storage, which owns all that windows share. `session` is Chrome's memory, and `local` is the disk.

import { t } from "../ui/language.js";
import { type Sealed, seal, unseal } from "./cipher.js";
import { type KeyNote, keyOf } from "./keys.js";
import type { Records } from "./records.js";

/** A record of version 1 has its data in the open. The memory's have this version, and an old disk's. */
export const PLAIN = 1;
/** A record of version 2 has the same data, encrypted. */
export const ENCRYPTED = 2;
export const KEY_NOTE = "encryption";

export type Area = "local" | "session";
export interface Envelope {
  version?: unknown;
  writer?: string;
  data?: unknown;
}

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

/**
 * Runs work that reads and then writes, while no other window does. All work on the disk goes
 * through here, since its key can change. It must not be nested.
 */
export function exclusively<T>(work: () => Promise<T>): Promise<T> {
  return navigator.locks.request("storage", work);
}

export async function keyNote(): Promise<KeyNote | undefined> {
  const stored = (await chrome.storage.local.get(KEY_NOTE))[KEY_NOTE] as Envelope | undefined;
  if (stored && stored.version !== ENCRYPTED)
    throw new Error(t("The stored data come from a newer MaskAgent: update it"));
  return stored?.data as KeyNote | undefined;
}

async function diskKey(): Promise<CryptoKey> {
  const note = await keyNote();
  const key = note && (await keyOf(note));
  if (!key) throw new Error(t("MaskAgent is locked"));
  return key;
}

/** A record's data, unless it is newer or damaged. */
export async function dataOf(name: string, stored: Envelope): Promise<object | undefined> {
  let data = stored?.version === PLAIN ? stored.data : undefined;
  if (stored?.version === ENCRYPTED)
    data = await unseal(await diskKey(), name, stored.data as Sealed).catch(() => undefined);
  return typeof data === "object" && data !== null ? data : undefined;
}

export async function read<K extends keyof Records>(
  area: Area,
  name: K,
): Promise<Records[K] | undefined> {
  const stored = (await chrome.storage[area].get(name))[name] as Envelope | undefined;
  const data = stored && (await dataOf(name, stored));
  unreadable.delete(`${area} ${name}`);
  if (stored === undefined || data) return data as Records[K] | undefined;
  unreadable.add(`${area} ${name}`);
  const [sort = ""] = name.split(":");
  complain(
    Number(stored?.version) > ENCRYPTED
      ? t(
          "Some stored data ($1) come from a newer MaskAgent: update it. They are left as they are, and changes to them are not saved.",
          sort,
        )
      : t(
          "Some stored data ($1) are damaged. They are left as they are, and changes to them are not saved.",
          sort,
        ),
  );
  return undefined;
}

/** What follows the prefix in the name of each record that has it. */
export async function idsIn(area: Area, prefix: "chat:" | "audit:"): Promise<string[]> {
  const names = (await chrome.storage[area].getKeys()).filter((name) => name.startsWith(prefix));
  return names.map((name) => name.slice(prefix.length));
}

/** Resolves to whether it was stored. If not, the user is told, unless it was only an audit log. */
export async function write<K extends keyof Records>(
  area: Area,
  name: K,
  data: Records[K],
): Promise<boolean> {
  if (unreadable.has(`${area} ${name}`)) return false;
  const envelope =
    area === "local"
      ? { version: ENCRYPTED, data: await seal(await diskKey(), name, data) }
      : { version: PLAIN, data };
  const attempt = () => chrome.storage[area].set({ [name]: { ...envelope, writer } });
  const makeRoom = async () =>
    remove(area, ...(await idsIn(area, "audit:")).map((id) => `audit:${id}` as const));
  try {
    await attempt().catch(() => makeRoom().then(attempt));
    return true;
  } catch {
    if (!name.startsWith("audit:")) {
      complain(
        t(
          "Chrome's storage is full, so the last change lasts only while this panel is open. Export or delete some chats.",
        ),
      );
    }
    return false;
  }
}

export function remove(area: Area, ...names: (keyof Records)[]): Promise<void> {
  return chrome.storage[area].remove(names as string[]);
}

/** Hears the name of each record with this prefix that changes, in either area, and whether this page wrote it. */
export function watch(prefix: string, listener: (name: string, isOwn: boolean) => void): void {
  chrome.storage.onChanged.addListener((changes) => {
    for (const [name, { newValue }] of Object.entries(changes)) {
      if (name.startsWith(prefix))
        listener(name, (newValue as Envelope | undefined)?.writer === writer);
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

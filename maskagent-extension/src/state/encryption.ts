// Opens the disk, encrypts what an earlier version left there, and changes the key.

import { signal } from "@preact/signals";
import { t } from "../ui/language.js";
import { seal } from "./cipher.js";
import { enterPassphrase, forgetKey, type KeyNote, keyOf, newKey } from "./keys.js";
import {
  dataOf,
  ENCRYPTED,
  type Envelope,
  exclusively,
  KEY_NOTE,
  keyNote,
  PLAIN,
  watch,
} from "./storage.js";

const MIN_PASSPHRASE = 8;

/** "lost" is for a disk whose key Chrome no longer has. */
export type DiskState = "open" | "locked" | "lost";

export const hasPassphrase = signal(false);

/** Chrome stores them in one write, so that a crash leaves every record under the old key or the new. */
async function encryptAll(note: KeyNote, key: CryptoKey, versions: unknown[]): Promise<void> {
  const encrypted: Record<string, Envelope> = {};
  for (const [name, stored] of Object.entries<Envelope>(await chrome.storage.local.get(null))) {
    const data =
      name !== KEY_NOTE && versions.includes(stored?.version) && (await dataOf(name, stored));
    if (data) encrypted[name] = { version: ENCRYPTED, data: await seal(key, name, data) };
  }
  if (Object.keys(encrypted).length === 0 && (await keyNote())?.id === note.id) return;
  await chrome.storage.local.set({ ...encrypted, [KEY_NOTE]: { version: ENCRYPTED, data: note } });
}

export function openDisk(): Promise<DiskState> {
  return exclusively(async () => {
    const note = (await keyNote()) ?? (await newKey()).note;
    const key = await keyOf(note);
    hasPassphrase.value = note.passphrase !== undefined;
    if (!key) return note.passphrase ? "locked" : "lost";
    await encryptAll(note, key, [PLAIN]);
    return "open";
  });
}

export function followPassphrase(): void {
  watch(KEY_NOTE, async () => {
    hasPassphrase.value = (await keyNote())?.passphrase !== undefined;
  });
}

export async function unlock(passphrase: string): Promise<void> {
  const note = await keyNote();
  if (note && !(await enterPassphrase(note, passphrase)))
    throw new Error(t("That is not the passphrase"));
}

/**
 * Sets, changes or removes the passphrase. The key is always a new one, since Chrome's files may
 * still hold traces of the old.
 */
export async function changePassphrase(current: string, next: string | undefined): Promise<void> {
  if (next !== undefined && next.length < MIN_PASSPHRASE)
    throw new Error(t("Use at least $1 characters", MIN_PASSPHRASE));
  await exclusively(async () => {
    await unlock(current);
    const old = await keyNote();
    const { note, key } = await newKey(next);
    await encryptAll(note, key, [PLAIN, ENCRYPTED]);
    if (old) await forgetKey(old.id);
  });
}

/** For a disk that can no longer be opened. */
export function eraseDisk(): Promise<void> {
  return exclusively(() => chrome.storage.local.clear());
}

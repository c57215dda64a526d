// The key to the disk's records: one that Chrome keeps and no script can export, or one from a passphrase.

import { fromBase64, randomBase64, type Sealed, seal, toBase64, unseal } from "./cipher.js";

/** The number that OWASP recommends for PBKDF2 with SHA-256. */
const ROUNDS = 600_000;
const USES: KeyUsage[] = ["encrypt", "decrypt"];

/** Says which key the disk's records are encrypted with. It is the one record there that is not. */
export interface KeyNote {
  id: string;
  /** `check` is an empty record, which only the right passphrase opens. */
  passphrase?: { salt: string; rounds: number; check: Sealed };
}

const known = new Map<string, CryptoKey>();

/** Only IndexedDB can hold a key that cannot be exported. It resolves once the change is on disk. */
function inDatabase<T>(work: (keys: IDBObjectStore) => IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("keys", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore("keys");
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("keys", "readwrite", { durability: "strict" });
      const request = work(transaction.objectStore("keys"));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
      opening.result.close();
    };
  });
}

const imported = (bytes: string) =>
  crypto.subtle.importKey("raw", fromBase64(bytes), "AES-GCM", false, USES);

async function derive(passphrase: string, salt: string, rounds: number): Promise<string> {
  const typed = new TextEncoder().encode(passphrase.normalize("NFKC"));
  const material = await crypto.subtle.importKey("raw", typed, "PBKDF2", false, ["deriveBits"]);
  const algorithm = { name: "PBKDF2", hash: "SHA-256", salt: fromBase64(salt), iterations: rounds };
  return toBase64(await crypto.subtle.deriveBits(algorithm, material, 256));
}

/** A passphrase's key stays in Chrome's memory, for every window, until the browser closes. */
function keepInMemory(id: string, bytes: string): Promise<void> {
  return chrome.storage.session.set({ [`key:${id}`]: bytes });
}

/** There is none if the passphrase has not been entered, or if Chrome has lost the key. */
export async function keyOf({ id, passphrase }: KeyNote): Promise<CryptoKey | undefined> {
  if (known.has(id)) return known.get(id);
  let key: CryptoKey | undefined;
  if (passphrase) {
    const bytes = (await chrome.storage.session.get(`key:${id}`))[`key:${id}`];
    key = typeof bytes === "string" ? await imported(bytes) : undefined;
  } else {
    key = await inDatabase((keys) => keys.get(id));
  }
  if (key) known.set(id, key);
  return key;
}

export async function newKey(passphrase?: string): Promise<{ note: KeyNote; key: CryptoKey }> {
  const id = crypto.randomUUID();
  if (passphrase === undefined) {
    const key = await crypto.subtle.generateKey({ name: "AES-GCM", length: 256 }, false, USES);
    await inDatabase((keys) => keys.put(key, id));
    return { note: { id }, key };
  }
  const salt = randomBase64(16);
  const bytes = await derive(passphrase, salt, ROUNDS);
  const key = await imported(bytes);
  await keepInMemory(id, bytes);
  return {
    note: { id, passphrase: { salt, rounds: ROUNDS, check: await seal(key, id, {}) } },
    key,
  };
}

/** Resolves to whether the passphrase is right. If so, `keyOf` has its key from now on. */
export async function enterPassphrase(
  { id, passphrase }: KeyNote,
  typed: string,
): Promise<boolean> {
  if (!passphrase) return true;
  const bytes = await derive(typed, passphrase.salt, passphrase.rounds);
  const isRight = await unseal(await imported(bytes), id, passphrase.check).then(
    Boolean,
    () => false,
  );
  if (isRight) await keepInMemory(id, bytes);
  return isRight;
}

export async function forgetKey(id: string): Promise<void> {
  known.delete(id);
  await chrome.storage.session.remove(`key:${id}`);
  await inDatabase((keys) => keys.delete(id));
}

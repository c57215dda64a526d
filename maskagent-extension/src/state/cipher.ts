// Encrypts and decrypts one record, with AES-GCM.

export interface Sealed {
  /** In base64, like `bytes`. It is new for each write. */
  nonce: string;
  bytes: string;
}

export function toBase64(bytes: ArrayBuffer | Uint8Array): string {
  return btoa(Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte)).join(""));
}

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
}

export const randomBase64 = (size: number) =>
  toBase64(crypto.getRandomValues(new Uint8Array(size)));

/** The record's name is authenticated with it, so that one record cannot be passed off as another. */
function algorithm(name: string, nonce: string): AesGcmParams {
  return { name: "AES-GCM", iv: fromBase64(nonce), additionalData: new TextEncoder().encode(name) };
}

export async function seal(key: CryptoKey, name: string, data: unknown): Promise<Sealed> {
  const nonce = randomBase64(12);
  const plain = new TextEncoder().encode(JSON.stringify(data));
  return {
    nonce,
    bytes: toBase64(await crypto.subtle.encrypt(algorithm(name, nonce), key, plain)),
  };
}

/** It rejects if the key is wrong or the record was changed. */
export async function unseal(
  key: CryptoKey,
  name: string,
  { nonce, bytes }: Sealed,
): Promise<unknown> {
  const plain = await crypto.subtle.decrypt(algorithm(name, nonce), key, fromBase64(bytes));
  return JSON.parse(new TextDecoder().decode(plain));
}

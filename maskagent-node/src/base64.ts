// Decodes Base64 in Node and in browsers alike.

type Decoder = { fromBase64?(text: string): Uint8Array<ArrayBuffer> };

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const decoded = (Uint8Array as Decoder).fromBase64?.(text);
  if (decoded) return decoded;
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

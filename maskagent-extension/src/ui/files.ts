// Downloads files, and reads those that the user imports.

import { t } from "./language.js";

const MAX_IMPORT = 2_000_000;

export function download(
  name: string,
  content: string | Uint8Array<ArrayBuffer>,
  type: string,
): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 10_000);
}

export function downloadJson(name: string, value: unknown): void {
  download(name, `${JSON.stringify(value, null, 2)}\n`, "application/json");
}

/** The text of a small file in UTF-8, or in UTF-16 with its mark. */
export async function textOf(file: File): Promise<string> {
  if (file.size > MAX_IMPORT)
    throw new Error(t("$1 has more than $2 MB", file.name, MAX_IMPORT / 1e6));
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { 255: "utf-16le", 254: "utf-16be" }[bytes[0] ?? 0] ?? "utf-8";
  return new TextDecoder(encoding).decode(bytes);
}

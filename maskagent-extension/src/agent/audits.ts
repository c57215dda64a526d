// What the model saw, for each reply. It never goes to a disk.

import { signal } from "@preact/signals";
import type { Entry } from "../state/records.js";
import { read, write } from "../state/storage.js";

const MAX_IN_PANEL = 20;

/** The latest logs are also kept in the panel, because the storage may have no room for them. */
export const audits = signal<[reply: string, entries: Entry[]][]>([]);

export function note(reply: string, entry: Entry): void {
  const earlier = audits.value.find(([id]) => id === reply)?.[1] ?? [];
  const others = audits.value.filter(([id]) => id !== reply).slice(1 - MAX_IN_PANEL);
  audits.value = [...others, [reply, [...earlier, entry]]];
  if (entry.type === "end") void write("session", `audit:${reply}`, [...earlier, entry]);
}

export async function auditOf(reply: string): Promise<Entry[]> {
  return (
    audits.value.find(([id]) => id === reply)?.[1] ??
    (await read("session", `audit:${reply}`)) ??
    []
  );
}

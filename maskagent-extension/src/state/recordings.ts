// The saved recordings, kept in step with the storage.

import { signal } from "@preact/signals";
import { readRecording } from "maskagent";
import type { Records } from "./records.js";
import { read, watch, write } from "./storage.js";

export type Saved = Records["recordings"][number];

export const recordings = signal<Saved[]>([]);

export async function loadRecordings(): Promise<void> {
  const adopt = (all: Saved[] = []) => {
    recordings.value = all;
  };
  adopt(await read("local", "recordings"));
  watch("local", "recordings", adopt);
}

async function store(all: Saved[]): Promise<void> {
  recordings.value = all;
  await write("local", "recordings", all);
}

/** It throws if the recording is newer or damaged. */
export async function addRecording(
  given: unknown,
  id: string = crypto.randomUUID(),
): Promise<void> {
  const recording = await readRecording(given);
  const name = recording.goal.slice(0, 80) || "A recording";
  await store([...recordings.value.filter((saved) => saved.id !== id), { id, name, recording }]);
}

export function renameRecording(id: string, name: string): Promise<void> {
  return store(recordings.value.map((saved) => (saved.id === id ? { ...saved, name } : saved)));
}

export function deleteRecording(id: string): Promise<void> {
  return store(recordings.value.filter((saved) => saved.id !== id));
}

// The saved recordings.

import { type Recording, readRecording } from "maskagent";
import { messageOf } from "../ui/errors.js";
import { t } from "../ui/language.js";
import { Mirror } from "./mirror.js";
import type { Records } from "./records.js";
import { read, watch, write } from "./storage.js";

export type Saved = Records["recordings"][number];

const mirror = new Mirror<Saved[]>([], {
  load: async () => (await read("local", "recordings")) ?? [],
  save: (changed) => write("local", "recordings", changed),
});

export const recordings = mirror.shown;

export function loadRecordings(): Promise<void> {
  watch("recordings", () => void mirror.refresh());
  return mirror.refresh();
}

export function addRecording(recording: Recording, id: string): Promise<void> {
  const goal = recording.goal.replace(/\{\{(\w+?)(?:_\d+)?\}\}/g, "($1)");
  const name = goal.split("\n")[0]?.slice(0, 80) || t("A recording");
  return mirror.change((all) => [
    ...all.filter((saved) => saved.id !== id),
    { id, name, recording },
  ]);
}

function whyUnreadable(error: unknown): string {
  const message = messageOf(error);
  const [, step] = /step (\d+) is not valid/.exec(message) ?? [];
  const [, most] = /may have up to (\d+) steps/.exec(message) ?? [];
  if (step)
    return t(
      "Step $1 of this recording is damaged. Export it again, or record the task anew",
      step,
    );
  if (most) return t("A recording may have up to $1 steps", most);
  if (/has version/.test(message))
    return t("This recording comes from a newer MaskAgent: update it");
  return t("This file is not a recording. Choose one that was exported from this page");
}

export async function importRecording(text: string): Promise<void> {
  const recording = await readRecording(text).catch((error) => {
    throw new Error(whyUnreadable(error));
  });
  await addRecording(recording, crypto.randomUUID());
}

export function renameRecording(id: string, name: string): Promise<void> {
  return mirror.change((all) => all.map((saved) => (saved.id === id ? { ...saved, name } : saved)));
}

export function deleteRecording(id: string): Promise<void> {
  return mirror.change((all) => all.filter((saved) => saved.id !== id));
}

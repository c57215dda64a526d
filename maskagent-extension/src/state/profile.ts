// "My details". All of them are in memory, and if the user wishes, those that are no secret on disk.

import { saveProfile, storedProfile, withdrawDetails } from "./disk.js";
import { Mirror } from "./mirror.js";
import type { Detail } from "./records.js";
import { watch, write } from "./storage.js";

/** Whether a detail has been deleted or changed. */
export function hasLostDetail(before: Detail[], now: Detail[]): boolean {
  return before.some(
    (old) => !now.some(({ key, value }) => key === old.key && value === old.value),
  );
}

const mirror = new Mirror<Detail[]>([], {
  load: storedProfile,
  async save(changed, old) {
    // The chats go first: if the panel closes meanwhile, the detail is still there to be deleted.
    if (hasLostDetail(old, changed)) await withdrawDetails(old, changed);
    await saveProfile(changed);
    return write("session", "profile", changed);
  },
});

export const profile = mirror.shown;

export function loadProfile(): Promise<void> {
  watch("profile", () => void mirror.refresh());
  return mirror.refresh();
}

/** An empty value takes the detail out. */
export function setDetail(key: string, value: string): Promise<void> {
  return mirror.change((details) => {
    const all = new Map(details.map((detail) => [detail.key, detail.value])).set(key, value);
    return [...all].map(([key, value]) => ({ key, value })).filter((detail) => detail.value);
  });
}

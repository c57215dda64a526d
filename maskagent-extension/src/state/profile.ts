// "My details". All of them are in memory, and if the user wishes, those that are no secret on disk.

import { signal } from "@preact/signals";
import { createGuard } from "maskagent";
import type { Detail } from "./records.js";
import { settings } from "./settings.js";
import { read, remove, watch, write } from "./storage.js";

export const profile = signal<Detail[]>([]);

export async function loadProfile(): Promise<void> {
  const [memory, disk] = await Promise.all([read("session", "profile"), read("local", "profile")]);
  profile.value = memory ?? disk ?? [];
  watch<Detail[]>("session", "profile", (details = []) => {
    profile.value = details;
  });
}

export function profileData(): Record<string, string> {
  return Object.fromEntries(profile.value.map(({ key, value }) => [key, value]));
}

/** The keys of the passwords, codes, keys and cards. */
export async function secretKeys(details: Detail[]): Promise<string[]> {
  const secret: Detail[] = [];
  // Each detail is checked alone: beside a card's code "123", "123 Main Street" would count as secret.
  for (const detail of details) {
    const guard = await createGuard(null, { data: { [detail.key]: detail.value } });
    if (guard.hidden()[0]?.value !== detail.value) secret.push(detail);
    await guard.close();
  }
  const holdsOne = (detail: Detail) =>
    secret.some(
      (one) => one === detail || (one.value.length > 5 && detail.value.includes(one.value)),
    );
  return details.filter(holdsOne).map(({ key }) => key);
}

export async function saveProfile(details = profile.value): Promise<void> {
  profile.value = details;
  await write("session", "profile", details);
  const secret = await secretKeys(details);
  if (profile.value !== details) return;
  const kept = details.filter(({ key }) => !secret.includes(key));
  await (settings.value.keepProfile ? write("local", "profile", kept) : remove("local", "profile"));
}

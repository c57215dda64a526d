// A run keeps the rules and details that it began with, so it is stopped when they no longer hold.

import { effect } from "@preact/signals";
import { chatById } from "../state/chats.js";
import { hasLostDetail, profile } from "../state/profile.js";
import type { Settings } from "../state/records.js";
import { settings } from "../state/settings.js";
import { t } from "../ui/language.js";
import type { Running } from "./running.js";

/** Whether `all` has an item that `others` lacks. */
function hasMore(all: unknown[], others: unknown[]): boolean {
  const known = new Set(others.map((item) => JSON.stringify(item)));
  return all.some((item) => !known.has(JSON.stringify(item)));
}

/** Whether the settings now hide or forbid anything that they did not before. */
function areStricter(before: Settings, now: Settings): boolean {
  return [
    hasMore(now.terms, before.terms),
    hasMore(Object.entries(now.patterns), Object.entries(before.patterns)),
    hasMore(now.off, before.off),
    hasMore(before.exclude, now.exclude),
    hasMore(before.keep, now.keep),
    hasMore(before.allow, now.allow),
    hasMore(before.mcp, now.mcp),
    now.readOnly && !before.readOnly,
    now.confirmSubmits && !before.confirmSubmits,
    before.vision && !now.vision,
    before.allowCloud && !now.allowCloud,
    before.searchUrl !== "" && now.searchUrl !== before.searchUrl,
    now.maxTabs < before.maxTabs,
  ].includes(true);
}

/** It sees the changes of every window. Returns how to stop watching. */
export function watchOver(run: Running): () => void {
  const details = profile.value;
  let rules = settings.value;
  return effect(() => {
    if (!chatById(run.chat)) run.stop();
    else if (hasLostDetail(details, profile.value))
      run.stop(t("Stopped, because one of your details was changed."));
    else if (areStricter(rules, settings.value) || hasMore(profile.value, details))
      run.stop(t("Stopped, so that the change to your settings holds at once."));
    rules = settings.value;
  });
}

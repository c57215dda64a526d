// The settings, kept in step with the storage.

import { effect, signal } from "@preact/signals";
import { DEFAULT_SETTINGS, type Server, type Settings } from "./records.js";
import { read, watch, write } from "./storage.js";

export const settings = signal(DEFAULT_SETTINGS);

export async function loadSettings(): Promise<void> {
  const adopt = (stored?: Partial<Settings>) => {
    const servers = { ...DEFAULT_SETTINGS.servers, ...stored?.servers };
    settings.value = { ...DEFAULT_SETTINGS, ...stored, servers };
  };
  adopt(await read("local", "settings"));
  watch("local", "settings", adopt);
  effect(() => {
    document.documentElement.dataset.theme = settings.value.theme;
  });
}

export function changeSettings(change: Partial<Settings>): Promise<boolean> {
  settings.value = { ...settings.value, ...change };
  return write("local", "settings", settings.value);
}

export function changeServer(change: Partial<Server>): Promise<boolean> {
  const { provider, servers } = settings.value;
  return changeSettings({
    servers: { ...servers, [provider]: { ...servers[provider], ...change } },
  });
}

type List = "exclude" | "terms" | "keep" | "allow" | "off";

/** The change that puts these items into a list, or takes them out. */
export function listed(list: List, isIn: boolean, ...items: string[]): Partial<Settings> {
  const others = settings.value[list].filter((item) => !items.includes(item));
  return { [list]: isIn ? [...others, ...items] : others };
}

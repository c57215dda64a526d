// The settings.

import { effect } from "@preact/signals";
import { Mirror } from "./mirror.js";
import { DEFAULT_SETTINGS, type Server, type Settings } from "./records.js";
import { read, watch, write } from "./storage.js";

/** One that depends on the old settings is a function, since another window may have changed them. */
export type Change = Partial<Settings> | ((old: Settings) => Partial<Settings>);

export async function storedSettings(): Promise<Settings> {
  const stored = await read("local", "settings");
  const servers = { ...DEFAULT_SETTINGS.servers, ...stored?.servers };
  return { ...DEFAULT_SETTINGS, ...stored, servers };
}

const mirror = new Mirror(DEFAULT_SETTINGS, {
  load: storedSettings,
  save: (changed) => write("local", "settings", changed),
});

export const settings = mirror.shown;

export async function loadSettings(): Promise<void> {
  watch("settings", () => void mirror.refresh());
  await mirror.refresh();
  effect(() => {
    document.documentElement.dataset.theme = settings.value.theme;
  });
}

export function withChange(old: Settings, change: Change): Settings {
  return { ...old, ...(typeof change === "function" ? change(old) : change) };
}

export function changeSettings(change: Change): Promise<void> {
  return mirror.change((old) => withChange(old, change));
}

/** Changes the server of the provider that is shown. */
export function changeServer(change: (old: Server) => Partial<Server>): Promise<void> {
  const { provider } = settings.value;
  return changeSettings(({ servers }) => ({
    servers: { ...servers, [provider]: { ...servers[provider], ...change(servers[provider]) } },
  }));
}

type List = "exclude" | "terms" | "keep" | "allow" | "off";

/** The change that puts an item into a list, or takes it out. */
export function listed(
  list: List,
  isIn: boolean,
  item: string,
): (old: Settings) => Partial<Settings> {
  return (old) => {
    const others = old[list].filter((other) => other !== item);
    return { [list]: isIn ? [...others, item] : others };
  };
}

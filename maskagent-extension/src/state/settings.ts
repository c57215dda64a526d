import { effect, signal } from "@preact/signals";
import { read, watch, write } from "./storage.js";

export type Provider = "ollama" | "openai" | "anthropic";

/** What is empty has its default. */
export interface Server {
  baseUrl: string;
  apiKey: string;
  model: string;
}

export interface McpSettings {
  name: string;
  url: string;
  headers: Record<string, string>;
}

const NO_SERVER: Server = { baseUrl: "", apiKey: "", model: "" };

const DEFAULTS = {
  provider: "ollama" as Provider,
  servers: { ollama: NO_SERVER, openai: NO_SERVER, anthropic: NO_SERVER },
  allowCloud: false,
  exclude: [] as string[],
  patterns: {} as Record<string, string>,
  terms: [] as string[],
  keep: [] as string[],
  /** The sites that may have the user's details. */
  allow: [] as string[],
  readOnly: false,
  confirmSubmits: false,
  vision: false,
  maxSteps: 15,
  maxTabs: 1,
  /** The actions and tools that are switched off. */
  off: ["fetch"],
  searchUrl: "",
  mcp: [] as McpSettings[],
  saveChats: false,
  keepProfile: false,
  theme: "system" as "system" | "light" | "dark",
};

export type Settings = typeof DEFAULTS;

export const settings = signal(DEFAULTS);

export async function loadSettings(): Promise<void> {
  const adopt = (stored?: Partial<Settings>) => {
    settings.value = { ...DEFAULTS, ...stored };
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
  const others = settings.value[list].filter((own) => !items.includes(own));
  return { [list]: isIn ? [...others, ...items] : others };
}

// The shape of everything that the extension stores.

import type { AuditEntry, Recording } from "maskagent";

/** One step in plain words, with placeholders. */
export interface StepLine {
  text: string;
  /** "unknown" is for an action that has begun and not ended, and "asking" for one that waits for a yes. */
  state: "ok" | "failed" | "unknown" | "asking";
}

export interface Message {
  id: string;
  from: "user" | "agent";
  /** With the real values. */
  text: string;
  /** The answer as the model wrote it. */
  masked?: string;
  /** What was attached, by name. */
  attached?: string[];
  steps?: StepLine[];
  notes?: string[];
  /** Why it did not end well. */
  problem?: string;
  /** Its run has not ended, or its panel was closed first. */
  open?: boolean;
  recording?: Recording;
}

export interface Chat {
  id: string;
  /** Without one, it goes by its first message. A cut copy of that could hold half a secret. */
  title?: string;
  updated: number;
  /** The name of its agent. */
  agent?: string;
  messages: Message[];
  /** The tabs that the agent has opened. */
  tabs: number[];
  /** The model's memory and the vault. */
  saved?: Record<string, unknown>;
  /** How many values of each kind have been masked. */
  masked: Record<string, number>;
}

export interface Detail {
  key: string;
  value: string;
}

export type Provider = "ollama" | "openai" | "anthropic";

/** What is empty has its default. */
export interface Server {
  baseUrl: string;
  apiKey: string;
  model: string;
  /** By origin, the keys of the addresses that were used before. */
  earlierKeys?: Record<string, string>;
}

export interface McpSettings {
  name: string;
  url: string;
  headers: Record<string, string>;
}

const NO_SERVER: Server = { baseUrl: "", apiKey: "", model: "" };

export const DEFAULT_SETTINGS = {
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
  maxSteps: 30,
  maxTabs: 1,
  /** The actions and tools that are switched off. */
  off: ["fetch"],
  searchUrl: "",
  mcp: [] as McpSettings[],
  saveChats: false,
  keepProfile: false,
  theme: "system" as "system" | "light" | "dark",
};

export type Settings = typeof DEFAULT_SETTINGS;

export type Entry = AuditEntry & { time: number };

export interface Preview {
  chat: string;
  /** With placeholders. */
  source: string;
  /** The block of a reply that the source began as. */
  block?: string;
  /** While the model is writing, its text so far. */
  live?: string;
  /** The user's last edited source that another block replaced. */
  edits?: string;
}

export interface Records {
  settings: Partial<Settings>;
  profile: Detail[];
  /** As they were stored. Each is checked before it is used. */
  agents: unknown[];
  recordings: { id: string; name: string; recording: Recording }[];
  preview: Preview;
  [key: `chat:${string}`]: Chat;
  /** By a reply's id. These make room when the storage is full. */
  [key: `audit:${string}`]: Entry[];
  /** By a window's id. */
  [key: `panel:${string}`]: { chat: string; draft: string };
}

// What belongs to this panel alone.

import { effect, signal } from "@preact/signals";
import type { Attachment } from "maskagent";
import type { Tab } from "../page/tabs.js";
import { messageOf } from "../ui/errors.js";
import { currentId, keepChatOpen } from "./chats.js";
import { read, write } from "./storage.js";

export type View =
  | {
      name:
        | "chat"
        | "chats"
        | "menu"
        | "privacy"
        | "profile"
        | "agents"
        | "recordings"
        | "mcp"
        | "settings";
    }
  | { name: "seen"; reply: string };

export interface Attached {
  label: string;
  attachment: Attachment;
  /** What the user should know of it. */
  note?: string;
  /** A masked picture, as a `data:` address. */
  picture?: string;
  /** The page that it is of. */
  from?: Tab;
}

export const view = signal<View>({ name: "chat" });
export const draft = signal("");
export const attached = signal<Attached[]>([]);
/** A failure outside any run. */
export const problem = signal("");

export function show(name: Exclude<View["name"], "seen">): void {
  view.value = { name };
}

export function attach(item: Attached): void {
  attached.value = [...attached.value, item];
}

/** For work that a click starts and that has no other place to fail in. */
export function attempt(work: Promise<unknown>): void {
  work.catch((error) => {
    if (error?.kind !== "cancelled") problem.value = messageOf(error);
  });
}

/** The open chat and the draft outlive the panel. */
export async function loadPanel(windowId: Promise<number>, chats: Promise<void>): Promise<void> {
  const key = `panel:${await windowId}` as const;
  const [stored] = await Promise.all([read("session", key), chats]);
  keepChatOpen(stored?.chat ?? "");
  draft.value = stored?.draft ?? "";
  effect(() => void write("session", key, { chat: currentId.value, draft: draft.value }));
}

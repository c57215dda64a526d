// The run that is under way in this panel.

import { signal } from "@preact/signals";
import type { Tab } from "../page/tabs.js";
import type { Message } from "../state/records.js";

export interface Running {
  chat: string;
  reply: string;
  tab?: Tab;
  /** The details that it may type. */
  data: Record<string, string>;
  /** `why` goes into the reply, if it is not the user who stops it. */
  stop(why?: string): void;
}

export type Answer = Required<Pick<Message, "text" | "masked">>;

export const NO_ANSWER: Answer = { text: "", masked: "" };

export const running = signal<Running | null>(null);
export const status = signal({ text: "", since: 0 });
/** The reply so far. */
export const liveAnswer = signal(NO_ANSWER);

export function say(text: string): void {
  if (status.value.text !== text) status.value = { text, since: Date.now() };
}

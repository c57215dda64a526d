// What waits in the chat for the user's answer.

import { signal } from "@preact/signals";
import type { Confirmation, Question } from "maskagent";

/** What a yes gives away, with the real values. */
export interface Released {
  now: { value: string; place: string }[];
  /** The user's other details, which the site may then get without a further question. */
  later: string[];
}

export type Prompt =
  | { type: "access"; pattern: string; why: string }
  | { type: "confirm"; confirmation: Confirmation; values: Released }
  | { type: "question"; question: Question };

export type Open = Prompt & { id: string; answer(value: unknown): void };

export const prompts = signal<Open[]>([]);

/** Resolves to the answer, or to nothing once the signal is aborted. */
export function prompt<T>(asked: Prompt, stop?: AbortSignal): Promise<T | undefined> {
  return new Promise((resolve) => {
    const id = crypto.randomUUID();
    const answer = (value?: unknown) => {
      prompts.value = prompts.value.filter((other) => other.id !== id);
      resolve(value as T | undefined);
    };
    prompts.value = [...prompts.value, { ...asked, id, answer }];
    stop?.addEventListener("abort", () => answer());
    if (stop?.aborted) answer();
  });
}

// How the core calls a detector that is written in JavaScript.

import type { Finding } from "./generated.js";

/** A value that a detector of your own has found. Offsets index the string. */
export type Span = Pick<Finding, "kind" | "start" | "end">;

/** Sees each text before it is masked, and gives further findings at once. If it throws, nothing is sent. */
export type Detector = (text: string) => Iterable<Span>;

const ACTIVE = Symbol.for("maskagent.detector");
/** A program may load several copies of this file, and they share one addon. */
const shared = globalThis as { [ACTIVE]?: Detector };

/** Calls into the core are synchronous, so the detector that it asks for is that of the call under way. */
export function withDetector<T>(detector: Detector | undefined, work: () => T): T {
  if (!detector) return work();
  const outer = shared[ACTIVE];
  shared[ACTIVE] = detector;
  try {
    return work();
  } finally {
    shared[ACTIVE] = outer;
  }
}

/** An exception's message is left out, since it may quote the text. */
export function callDetector(text: string): string {
  try {
    const spans = (shared[ACTIVE] as Detector)(text);
    if (spans instanceof Promise) {
      spans.catch(() => {});
      return JSON.stringify({ Err: "a promise in place of its findings" });
    }
    return JSON.stringify({ Ok: [...spans].map(({ kind, start, end }) => [kind, start, end]) });
  } catch (error) {
    return JSON.stringify({ Err: error instanceof Error ? error.name : "an exception" });
  }
}

// Steps the core's state machine: it names an effect, the host carries it out and replies.

import type { Core } from "./core.js";
import type { Effect } from "./effects.js";
import { cancelled, MaskAgentError } from "./errors.js";
import { Http } from "./http.js";
import { toJson, wellFormed } from "./json.js";
import { untilAborted } from "./waiting.js";

/** Carries out any effect but HTTP. */
export type Perform = (effect: Effect) => Promise<unknown>;

/** An error other than a `MaskAgentError` ends the request, and is the caller's. */
export async function drive<T>(
  core: Core,
  request: object,
  perform: Perform,
  signal: AbortSignal,
): Promise<T> {
  let effect = JSON.parse(core.call("start", toJson(request)));
  const http = new Http();
  try {
    while (effect.effect !== "finished") {
      let reply: object;
      try {
        // The log must also tell of a cancellation.
        const stop = effect.effect === "audit" ? new AbortController().signal : signal;
        if (stop.aborted) throw cancelled();
        const work = effect.effect.startsWith("http") ? http.handle(effect) : perform(effect);
        reply = { Ok: (await untilAborted(work, stop)) ?? null };
      } catch (error) {
        if (!(error instanceof MaskAgentError)) throw error;
        reply = { Err: { kind: error.kind, message: error.message } };
      }
      effect = JSON.parse(core.call("resume", wellFormed(JSON.stringify(reply))));
    }
    return effect.result;
  } finally {
    http.close();
    if (core.isUsable) core.call("abandon");
  }
}

/** For a request that the core answers by itself. */
export function answer<T>(core: Core, request: object): T {
  return JSON.parse(core.call("start", toJson(request))).result;
}

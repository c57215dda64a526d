// Races a promise against a timer, an abort signal or another failure.

import { cancelled, type MaskAgentError } from "./errors.js";

export function pause(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** The outcome of `work`, unless `watch` calls `fail` first. `watch` returns how to stop watching. */
export function unless<T>(
  work: Promise<T>,
  watch: (fail: (error: MaskAgentError) => void) => () => void,
): Promise<T> {
  let stop: () => void;
  return new Promise<T>((resolve, reject) => {
    stop = watch(reject);
    work.then(resolve, reject);
  }).finally(() => stop());
}

export function within<T>(
  work: Promise<T>,
  seconds: number,
  late: () => MaskAgentError,
): Promise<T> {
  return unless(work, (fail) => {
    const timer = setTimeout(() => fail(late()), seconds * 1000);
    // Work that was given up on must not keep Node alive.
    timer.unref?.();
    return () => clearTimeout(timer);
  });
}

export function untilAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return unless(work, (fail) => {
    const abort = () => fail(cancelled());
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    return () => signal.removeEventListener("abort", abort);
  });
}

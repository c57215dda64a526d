// `Run`: a promise of a result that can also be iterated for events and text.

import { MaskAgentError } from "./errors.js";
import type { Event, RunResult } from "./generated.js";
import { camelKeys, withOwnNames } from "./json.js";
import type { Listeners } from "./user.js";

/** The outcome of a run. Only `answer` and `data` hold real values. */
export interface Result extends Omit<RunResult, "error"> {
  /** Why it ended, if it was cancelled or failed. */
  error: MaskAgentError | null;
}

/**
 * A run that is under way. Await it for the result, or iterate over it for its events, which are
 * masked. Leaving a loop early cancels the run.
 */
export interface Run extends Promise<Result>, AsyncIterable<Event> {
  /** The answer as it streams, with the real values restored. */
  readonly text: AsyncIterable<string>;
}

/** Keeps the real values out of `console.log`. */
function inspect(this: Result): object {
  const hidden = (value: unknown) => (value === null ? null : "(hidden)");
  return { ...this, answer: hidden(this.answer), data: hidden(this.data) };
}

function ownResult(json: object): Result {
  const { error, ...rest } = camelKeys<RunResult>(json);
  const result = {
    ...rest,
    error: error && new MaskAgentError(withOwnNames(error.message), error.kind),
  };
  return Object.defineProperty(result, Symbol.for("nodejs.util.inspect.custom"), {
    value: inspect,
  });
}

/** Keeps what is pushed until it is taken. */
class Channel<T> {
  readonly #items: T[] = [];
  #wake: (() => void)[] = [];
  #ended = false;

  push(item: T): void {
    this.#items.push(item);
    for (const wake of this.#wake.splice(0)) wake();
  }

  async *drain(outcome: Promise<unknown>, stop: AbortController): AsyncGenerator<T> {
    const end = () => {
      this.#ended = true;
      for (const wake of this.#wake.splice(0)) wake();
    };
    outcome.then(end, end);
    try {
      while (this.#items.length > 0 || !this.#ended) {
        if (this.#items.length > 0) yield this.#items.shift() as T;
        else await new Promise<void>((wake) => this.#wake.push(wake));
      }
    } finally {
      stop.abort();
      await outcome;
    }
  }
}

/** `start` gets the listeners to call, and a signal for the end of a loop. */
export function startRun(
  userListeners: Listeners,
  start: (listeners: Listeners, left: AbortSignal) => Promise<object>,
): Run {
  const events = new Channel<Event>();
  const texts = new Channel<string>();
  const stop = new AbortController();
  const listeners: Listeners = {
    onEvent(event) {
      events.push(event);
      return userListeners.onEvent?.(event);
    },
    onText(text) {
      texts.push(text);
      return userListeners.onText?.(text);
    },
  };
  const result = start(listeners, stop.signal).then(ownResult);
  return Object.assign(result, {
    [Symbol.asyncIterator]: () => events.drain(result, stop),
    text: { [Symbol.asyncIterator]: () => texts.drain(result, stop) },
  });
}

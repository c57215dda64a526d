// Carries out the core's HTTP effects. Redirects are never followed, and cookies never sent.

import { platform } from "#platform";
import type { HttpEffect } from "./effects.js";
import type { Reply } from "./engine.js";
import { MaskAgentError, messageOf } from "./errors.js";
import type { HttpRequest } from "./generated.js";
import { within } from "./waiting.js";

const silent = () => new MaskAgentError("the server did not answer in time", "timeout");

/** `fetch` wraps the error that says what happened. */
function causeOf(error: unknown): string {
  const cause = (error as Error).cause ?? error;
  return (cause as { code?: string }).code ?? messageOf(cause);
}

export class Http {
  #stop = new AbortController();
  #body: ReadableStreamDefaultReader<Uint8Array> | undefined;
  #decoder = new TextDecoder();
  #timeout = 0;
  #deadline = 0;
  /** When the core last had a use for what the server sent. Blank lines and pings do not count. */
  #lastHeard = 0;

  handle(effect: HttpEffect): Promise<unknown> {
    if (effect.effect === "http") return this.#send(effect.request);
    if (effect.heard) this.#lastHeard = Date.now();
    return this.#read();
  }

  /** Drops the request that is under way, so that a model stops working on it. */
  close(): void {
    this.#stop.abort();
  }

  #patiently<T>(work: Promise<T>, failure: (cause: string) => MaskAgentError): Promise<T> {
    const end = Math.min(this.#lastHeard + this.#timeout * 1000, this.#deadline);
    const seconds = (end - Date.now()) / 1000;
    const explained = work.catch((error) => Promise.reject(failure(causeOf(error))));
    if (seconds > 0) return within(explained, seconds, silent);
    // A server that never pauses would win each race against a timer.
    explained.catch(() => {});
    return Promise.reject(silent());
  }

  async #send(request: HttpRequest): Promise<unknown> {
    this.close();
    this.#stop = new AbortController();
    const { signal } = this.#stop;
    if (request.delay > 0) await delay(request.delay, signal);
    this.#timeout = request.timeout;
    this.#lastHeard = Date.now();
    this.#deadline = Date.now() + (request.deadline ?? Number.POSITIVE_INFINITY) * 1000;
    const { method, body, headers, loopback, url } = request;
    const init = {
      method,
      body,
      headers,
      signal,
      redirect: "manual",
      credentials: "omit",
    } as const;
    const response = await this.#patiently<Reply>(
      loopback ? platform.fetchDirect(url, init) : fetch(url, init),
      (cause) => new MaskAgentError(`cannot connect: ${cause}`, "model_unreachable"),
    );
    this.#lastHeard = Date.now();
    this.#body = response.body?.getReader();
    this.#decoder = new TextDecoder();
    // A browser tells nothing of a redirect but that there was one.
    const status = response.type === "opaqueredirect" ? 307 : response.status;
    return { status, headers: [...response.headers] };
  }

  async #read(): Promise<string | null> {
    if (!this.#body) return null;
    const { done, value } = await this.#patiently(
      this.#body.read(),
      (cause) => new MaskAgentError(`the connection broke: ${cause}`, "model"),
    );
    return done ? null : this.#decoder.decode(value, { stream: true });
  }
}

/** A timer that does not outlive the request. */
function delay(seconds: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, seconds * 1000);
    signal.addEventListener("abort", () => clearTimeout(timer));
  });
}

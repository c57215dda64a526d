// A WebDriver BiDi session over Puppeteer. The core's `Bidi` trait says what it must do.

import type { Page } from "puppeteer-core";
import type { Connection, TabEffect } from "../effects.js";
import { MaskAgentError, messageOf } from "../errors.js";
import { BIDI_EVENTS } from "../generated.js";
import { pause, unless, within } from "../waiting.js";
import { blocked, COURTESY } from "./dialogs.js";

const PAGE_TIMEOUT = 30;
const MAX_EVENTS = 10_000;
const TAB_TRIES = 100;
const CAN_BLOCK = /^(script|input)\.|navigate|reload|traverseHistory|captureScreenshot/;

interface Prompt {
  context: string;
  type: string;
}

type Listener = (params: Prompt) => void;

interface Wire {
  readonly closed: boolean;
  send(method: string, params: object): Promise<{ result: unknown }>;
  on(event: string, listener: Listener): unknown;
  off(event: string, listener: Listener): unknown;
}

/** Puppeteer's types leave out the session and the frames' ids. Only a BiDi session has `pipeTo`. */
const wireOf = (page: Page) => (page.browser() as unknown as { connection: Wire }).connection;
const idOf = (frame: object) => (frame as { _id: string })._id;

export function speaksBidi(page: unknown): page is Page {
  const wire: object | undefined = wireOf(page as Page);
  return wire !== undefined && "pipeTo" in wire;
}

export class Bidi implements Connection<Page> {
  readonly protocol = "bidi";
  page: Page;
  readonly #wire: Wire;
  readonly #listeners = new Map<string, Listener>();
  #events: object[] = [];
  #subscription: Promise<{ result: unknown }> | undefined;
  /** The dialog that is open in the tab. */
  #prompt: Prompt | undefined;
  /** For each command under way that a dialog would block, the way to fail it. */
  readonly #waiting = new Set<(error: MaskAgentError) => void>();

  constructor(page: Page) {
    this.page = page;
    this.#wire = wireOf(page);
  }

  async url(): Promise<string> {
    return this.page.url();
  }

  async handle(effect: TabEffect): Promise<unknown> {
    const late = () =>
      new MaskAgentError(
        `the page did not answer for ${PAGE_TIMEOUT} s: it may be frozen`,
        "timeout",
      );
    try {
      this.#subscription ??= this.#subscribe();
      await this.#subscription;
      if (effect.effect === "bidi") return await within(this.#send(effect), PAGE_TIMEOUT, late);
      if (effect.effect === "bidi_switch") return await this.#switch(effect.tab);
      return effect.effect === "bidi_tab" ? idOf(this.page.mainFrame()) : this.#events.splice(0);
    } catch (error) {
      if (error instanceof MaskAgentError) throw error;
      if (this.#wire.closed) throw new MaskAgentError("the page was closed", "page_closed");
      // The rest is the browser's own stack.
      throw new MaskAgentError(messageOf(error).split(/\n| \S*@chrome:/)[0] ?? "", "browser");
    }
  }

  #subscribe(): Promise<{ result: unknown }> {
    for (const method of BIDI_EVENTS) {
      const listener: Listener = (params) => {
        if (this.#events.push({ method, params }) > MAX_EVENTS) this.#events.shift();
        if (method.includes("userPrompt")) this.#hear(params, method.endsWith("Opened"));
      };
      this.#listeners.set(method, listener);
      this.#wire.on(method, listener);
    }
    return this.#wire.send("session.subscribe", { events: BIDI_EVENTS });
  }

  #hear(prompt: Prompt, isOpen: boolean): void {
    if (!this.page.frames().some((frame) => idOf(frame) === prompt.context)) return;
    this.#prompt = isOpen ? prompt : undefined;
    // Between the guard's calls, the page's dialogs are its owner's.
    if (this.#waiting.size > 0) this.#meetPrompt();
  }

  #meetPrompt(): void {
    const prompt = this.#prompt;
    if (prompt?.type === "confirm" || prompt?.type === "prompt") {
      for (const fail of this.#waiting) fail(blocked());
    } else if (prompt) {
      const accept = () => this.#prompt === prompt && this.#answer(true);
      setTimeout(accept, this.page.listenerCount("dialog") > 0 ? COURTESY : 0);
    }
  }

  async #answer(accept: boolean): Promise<void> {
    const context = this.#prompt?.context;
    this.#prompt = undefined;
    // Someone else may have answered it.
    await this.#wire.send("browsingContext.handleUserPrompt", { context, accept }).catch(() => {});
  }

  async #send({ method, params }: { method: string; params: object }): Promise<unknown> {
    if (!CAN_BLOCK.test(method)) return (await this.#wire.send(method, params)).result;
    if (this.#prompt?.type === "confirm" || this.#prompt?.type === "prompt") throw blocked();
    if (this.#prompt) await this.#answer(true);
    const reply = await unless(this.#wire.send(method, params), (fail) => {
      this.#waiting.add(fail);
      return () => this.#waiting.delete(fail);
    });
    return reply.result;
  }

  async #switch(tab: string): Promise<void> {
    for (let tries = 0; tries < TAB_TRIES; tries++) {
      const pages = await this.page.browserContext().pages();
      const page = pages.find((candidate) => idOf(candidate.mainFrame()) === tab);
      if (page) {
        this.page = page;
        this.#prompt = undefined;
        return;
      }
      await pause(50);
    }
    throw new MaskAgentError("the tab has gone", "browser");
  }

  /** An open dialog would block the page's owner. */
  async release(): Promise<void> {
    if (this.#prompt) await this.#answer(false);
  }

  async close(): Promise<void> {
    await this.release();
    for (const [method, listener] of this.#listeners) this.#wire.off(method, listener);
    const unsubscribe = async () => {
      const result = (await this.#subscription)?.result as { subscription: string } | undefined;
      if (result)
        await this.#wire.send("session.unsubscribe", { subscriptions: [result.subscription] });
    };
    // The browser may have closed.
    await unsubscribe().catch(() => {});
  }
}

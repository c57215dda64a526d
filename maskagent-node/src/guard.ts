import type { Page, TabOf } from "./adapters/pages.js";
import { fromBase64 } from "./base64.js";
import { string } from "./core.js";
import type { Action, GuardOptions as CoreOptions, Tool as Described } from "./generated.js";
import { answer } from "./lockstep.js";
import type { Abortable } from "./models.js";
import { optionsObject, type RedactorOptions } from "./redactor.js";
import { Session } from "./session.js";
import type { Callbacks } from "./user.js";

/** What to look for, and where values may go. */
export interface GuardOptions
  extends RedactorOptions,
    Omit<CoreOptions, "detection" | "startUrl" | "tools">,
    Callbacks {}

export interface ObserveOptions extends Abortable {
  /** Also takes a masked picture. */
  screenshot?: boolean;
  /** Tags each control in it with its ref. */
  markRefs?: boolean;
}

/** A page as a model may see it. */
export interface View {
  text: string;
  /** A PNG, unless none was asked for or the text says that it is withheld. */
  screenshot: Uint8Array | null;
}

/** Stands between a model and a page: masks what the model sees, and checks what it does. */
export class Guard<P = unknown> {
  readonly #session: Session<P>;

  /** @internal */
  constructor(session: Session<P>) {
    this.#session = session;
  }

  /** The tab that is being worked on. */
  get page(): P {
    return this.#session.tab.page;
  }

  /** How many distinct values of each kind have been kept from the model. */
  get masked(): Record<string, number> {
    return JSON.parse(this.#session.core.call("counts"));
  }

  /** Reads the page and masks it. */
  async observe({ screenshot, markRefs = false, signal }: ObserveOptions = {}): Promise<View> {
    const request = { request: "observe", screenshot: screenshot ? { mark_refs: markRefs } : null };
    const view = await this.#session.request<{ text: string; screenshot: string | null }>(
      request,
      signal,
    );
    return { text: view.text, screenshot: view.screenshot ? fromBase64(view.screenshot) : null };
  }

  /**
   * Checks an action, or a model's reply that holds one, puts the real values in and carries it
   * out. Resolves to what happened, masked, and rejects if it is refused.
   */
  act(action: Action | string, { signal }: Abortable = {}): Promise<string> {
    return this.#session.request({ request: "act", action }, signal);
  }

  /** Masks something that the user says to the model. Its values count as the user's own. */
  mask(text: string): string {
    return this.#session.core.call("mask", string(text));
  }

  /** Puts the real values back into a model's words, for the user's eyes. */
  restore(text: string): string {
    return this.#session.core.call("restore", string(text));
  }

  /** The user's data as a model may see it: a line for each key, with its placeholders. */
  describeData(): string {
    return this.#session.core.call("describe_data");
  }

  /** The actions that are on and your own tools, to offer to a model of your own. */
  tools(): Required<Described>[] {
    return answer(this.#session.core, { request: "tools" });
  }

  /** Ends any call, lets go of the page, which stays open, and wipes the values. */
  close(): Promise<void> {
    return this.#session.close();
  }
}

/** A guard for a Puppeteer page, a Playwright page, or a tab from `maskagent/chrome`. */
export async function createGuard<P extends Page>(
  page: P,
  options: GuardOptions = {},
): Promise<Guard<TabOf<P>>> {
  return new Guard(await Session.open(page, optionsObject(options)));
}

// `Guard`: masks what a model sees of a page, and checks what it does there.

import type { Page, TabOf } from "./adapters/pages.js";
import { fromBase64 } from "./base64.js";
import { string } from "./core.js";
import { asJson } from "./formats.js";
import type {
  Action,
  GuardOptions as CoreOptions,
  Tool as Described,
  Hidden,
  Recording,
  RunResult,
} from "./generated.js";
import { answer } from "./lockstep.js";
import type { Abortable } from "./models.js";
import { optionsObject, type Redactor, type RedactorOptions } from "./redactor.js";
import { type Reported, reporting } from "./report.js";
import { type Run, startRun } from "./run.js";
import { Session } from "./session.js";
import type { Callbacks, User } from "./user.js";

/** What to look for, and where values may go. */
export interface GuardOptions
  extends RedactorOptions,
    Omit<CoreOptions, "detection" | "startUrl" | "tools" | "toolServers" | "echoTools" | "tabs">,
    Callbacks {
  /** Further tabs that the agent may use and close: Chrome's ids in an extension, or DevTools'. */
  tabs?: (number | string)[];
  /** A redactor whose vault and detection options the guard uses. */
  redactor?: Redactor;
}

export interface ReplayOptions extends Abortable, Reported {}

export interface ObserveOptions extends Abortable {
  /** Also takes a masked picture. */
  screenshot?: boolean;
  /** Tags each control in it with its ref. */
  markRefs?: boolean;
  /** Scrolls through up to ten screens for the picture, and back. */
  fullPage?: boolean;
}

/** A page as a model may see it. */
export interface View {
  text: string;
  /** A PNG, unless none was asked for or the text says that it is withheld. */
  screenshot: Uint8Array | null;
}

type RawView = { text: string; screenshot: string | null };

function ownView({ text, screenshot }: RawView): View {
  return { text, screenshot: screenshot ? fromBase64(screenshot) : null };
}

/** Starts a run, a turn or a replay. */
export function begin(
  session: Session<unknown>,
  request: { options: object },
  user: User,
  { signal, report }: ReplayOptions,
): Run {
  const { onPiece, onProgress, model } = user;
  return startRun(user, (listeners, left) =>
    reporting(report, user.onAudit, (onAudit) => {
      const options = { ...request.options, audit: onAudit !== undefined };
      return session.request<RunResult>(
        { ...request, options, can_answer: session.canAnswer, keeps_progress: Boolean(onProgress) },
        signal ? AbortSignal.any([signal, left]) : left,
        { ...listeners, onAudit, onPiece, onProgress, model },
      );
    }),
  );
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

  /** What is behind the placeholders, for the user's eyes. Passwords, keys and cards have no value. */
  hidden(): Hidden[] {
    return JSON.parse(this.#session.core.call("hidden"));
  }

  /** Reads the page and masks it. */
  async observe(options: ObserveOptions = {}): Promise<View> {
    const { screenshot, markRefs = false, fullPage = false, signal } = options;
    const capture = screenshot ? { mark_refs: markRefs, full_page: fullPage } : null;
    return ownView(
      await this.#session.request({ request: "observe", screenshot: capture }, signal),
    );
  }

  /** Tints the masked values on the page for the user to see, or takes the tint away. */
  async showMasked(on = true, { signal }: Abortable = {}): Promise<void> {
    await this.#session.request({ request: "show_masked", on }, signal);
  }

  /**
   * Checks an action, or a model's reply that holds one, puts the real values in and carries it
   * out. Resolves to what happened, masked, and rejects if it is refused.
   */
  act(action: Action | string, { signal }: Abortable = {}): Promise<string> {
    return this.#session.request({ request: "act", action }, signal);
  }

  /** Like `act`, for a call to one of `tools`. Unless it only read, the new view follows. */
  async call(
    name: string,
    input: object = {},
    { signal }: Abortable = {},
  ): Promise<{ result: string; view: View | null }> {
    const request = { request: "call", name, arguments: input };
    const [result, view] = await this.#session.request<[string, RawView | null]>(request, signal);
    return { result, view: view && ownView(view) };
  }

  /**
   * Repeats a recording with this data. If a step no longer matches, an agent's model takes over
   * if one was given. Otherwise the result's error names the step.
   */
  replay(recording: Recording | string, options: ReplayOptions = {}): Run {
    const request = { request: "replay", recording: asJson(recording), ask: false, options: {} };
    return begin(this.#session, request, {}, options);
  }

  /** The last run, which must have been complete, or the actions since, for `replay`. It has no values. */
  recording(): Recording {
    return answer(this.#session.core, { request: "recording" });
  }

  /**
   * The chat and its real values, as JSON for the option `saved`. Without `secrets`, passwords,
   * codes, keys and cards are left out.
   */
  save({ secrets = true } = {}): Record<string, unknown> {
    return answer(this.#session.core, { request: "save", secrets });
  }

  /** The text with a label such as `[CARD]` for each password, code, key and card, and each value that a stored profile has lost. */
  withoutSecrets(text: string): string {
    return this.#session.core.call("without_secrets", string(text));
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
export async function createGuard<P extends Page | null>(
  page: P,
  options: GuardOptions = {},
): Promise<Guard<TabOf<P>>> {
  return new Guard(await Session.open(page, optionsObject(options)));
}

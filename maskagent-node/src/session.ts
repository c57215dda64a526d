// What a guard and an agent share: the core, the tab, and one request at a time.

import { platform } from "#platform";
import { connect } from "./adapters/connect.js";
import { Core, engine } from "./core.js";
import type { Detector } from "./detector.js";
import type { Connection, Effect, TabEffect } from "./effects.js";
import { invalid, MaskAgentError } from "./errors.js";
import { OPTION_NAMES } from "./generated.js";
import { camelKeys, snakeKeys, toJson } from "./json.js";
import { drive } from "./lockstep.js";
import { checkedReader } from "./pictures.js";
import { Redactor } from "./redactor.js";
import { type Callbacks, callUser, describe, serversOf, type User } from "./user.js";

/** Moves the options with these names out of `options`. */
export function take(
  options: Record<string, unknown>,
  names: readonly string[],
): Record<string, unknown> {
  const taken = Object.fromEntries(names.map((name) => [name, options[name]]));
  for (const name of names) delete options[name];
  return snakeKeys(taken);
}

async function locateAll(files: unknown): Promise<unknown> {
  if (typeof files !== "object" || files === null) return files;
  const entries = Object.entries(files).map(async ([key, path]) => {
    const found = await platform.locate(String(path));
    if (!found) throw invalid(`the path of the file ${JSON.stringify(key)} is not a file`);
    return [key, found];
  });
  return Object.fromEntries(await Promise.all(entries));
}

async function makeFolder(path: unknown): Promise<unknown> {
  if (typeof path !== "string") return path;
  if (!platform.files)
    throw invalid("downloads: in a browser, they go to the browser's own folder");
  return platform.files.makeFolder(path).catch(() => {
    throw invalid("downloads: that folder cannot be made");
  });
}

const isForTab = (effect: Effect): effect is TabEffect => /^(cdp|bidi|browser)/.test(effect.effect);

export class Session<P> {
  readonly core: Core;
  readonly tab: Connection<P>;
  readonly #callbacks: Callbacks;
  #current: { stop: AbortController; ended: Promise<unknown> } | undefined;

  private constructor(core: Core, tab: Connection<P>, callbacks: Callbacks) {
    this.core = core;
    this.tab = tab;
    this.#callbacks = callbacks;
  }

  static async open<P>(
    page: unknown,
    {
      confirm,
      ask,
      tools,
      pictureReader,
      redactor,
      detector,
      ...rest
    }: Callbacks & { redactor?: Redactor; detector?: Detector },
  ): Promise<Session<P>> {
    const tab = connect(page) as Connection<P>;
    const options = camelKeys<Record<string, unknown>>(rest);
    const detection = take(options, OPTION_NAMES.Options);
    const json = snakeKeys({
      ...options,
      detection,
      tools: describe(tools),
      toolServers: serversOf(tools),
      echoTools: tools?.filter(({ echoes }) => echoes).map(({ name }) => name),
      tabs: Array.isArray(options.tabs) ? options.tabs.map(String) : options.tabs,
      files: await locateAll(options.files),
      downloads: await makeFolder(options.downloads),
      search: options.search ? snakeKeys(options.search) : undefined,
      hostReadsPictures: pictureReader !== undefined && Boolean(checkedReader(pictureReader)),
      startUrl: await tab.url(),
    });
    const lender = redactor === undefined ? undefined : Redactor.coreOf(redactor);
    const core = new Core(await engine(), tab.protocol, toJson(json, "days"), lender, detector);
    return new Session(core, tab, { confirm, ask, tools, pictureReader });
  }

  get hasPage(): boolean {
    return this.tab.page !== null;
  }

  get canAnswer(): boolean {
    return this.#callbacks.ask !== undefined;
  }

  /** `more` has the callbacks of a run, after which the page is given back to its owner. */
  async request<T>(request: object, outer: AbortSignal | undefined, more?: User): Promise<T> {
    if (this.#current) {
      throw new MaskAgentError(
        "this guard or agent is busy with another call: wait for that one to end",
        "protocol",
      );
    }
    const stop = new AbortController();
    const signal = outer ? AbortSignal.any([outer, stop.signal]) : stop.signal;
    const user = { ...this.#callbacks, ...more };
    const perform = (effect: Effect) =>
      isForTab(effect) ? this.tab.handle(effect) : callUser(user, effect, signal);
    // A callback may call `cancel`, so none runs before this request is the current one.
    const ended = Promise.resolve()
      .then(() => drive<T>(this.core, request, perform, signal))
      .finally(() => more && this.tab.release());
    this.#current = { stop, ended };
    try {
      return await ended;
    } finally {
      this.#current = undefined;
    }
  }

  cancel(): void {
    this.#current?.stop.abort();
  }

  async close(): Promise<void> {
    this.cancel();
    await Promise.allSettled([this.#current?.ended]);
    await this.tab.close();
    this.core.close();
  }
}

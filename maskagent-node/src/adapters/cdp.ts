// A DevTools connection over Puppeteer or Playwright. The core's `Cdp` trait says what it must do.
// Their own `evaluate` runs among the page's scripts, which could tamper with it.

import type { Command, Connection, TabEffect } from "../effects.js";
import { invalid, MaskAgentError, messageOf } from "../errors.js";
import { CDP_EVENTS } from "../generated.js";
import { pause, within } from "../waiting.js";
import { Crashes } from "./crashes.js";
import { Dialogs } from "./dialogs.js";

const PAGE_TIMEOUT = 30;
const FRAME_TIMEOUT = 5;
/** Playwright's `detach` waits for the page, which may have frozen. */
const DETACH_TIMEOUT = 1;
const MAX_EVENTS = 10_000;
/** The libraries report a new tab only once it has begun to load. */
const TAB_TRIES = 100;

export interface Session {
  send(method: string, params?: object): Promise<unknown>;
  on(event: string, listener: (params: { type?: string }) => void): unknown;
  detach(): Promise<void>;
}

/** What the pages of both libraries have. */
export interface Tab {
  url(): string;
  isClosed(): boolean;
  on(event: "dialog", listener: () => void): unknown;
  off(event: "dialog", listener: () => void): unknown;
  listenerCount?(event: "dialog"): number;
}

export interface Library<P> {
  attach(page: P): Promise<Session>;
  attachFrame(page: P, session: Session, target: string): Promise<Session | undefined>;
  /** The tabs of the page's context, without touching any. */
  tabs(page: P): { key: object; page(): Promise<P | null> }[];
}

export async function targetOf(session: Session): Promise<string> {
  const info = (await session.send("Target.getTargetInfo")) as { targetInfo: { targetId: string } };
  return info.targetInfo.targetId;
}

export class Cdp<P extends Tab> implements Connection<P> {
  readonly protocol = "cdp";
  page: P;
  readonly #library: Library<P>;
  #session: Session | undefined;
  /** By target id. */
  readonly #tabs = new Map<string, { page: P; session: Session }>();
  readonly #frames = new Map<string, Session>();
  /** A tab that the user had open beside the first is never looked into. */
  readonly #seen: WeakSet<object>;
  readonly #dialogs = new Dialogs();
  readonly #crashes = new Crashes();
  #events: object[] = [];
  /** Counts the effects, so that one that was given up on stops at its next step. */
  #turn = 0;

  constructor(page: P, library: Library<P>) {
    this.page = page;
    this.#library = library;
    this.#seen = new WeakSet(library.tabs(page).map((tab) => tab.key));
  }

  async url(): Promise<string> {
    return this.page.url();
  }

  async handle(effect: TabEffect): Promise<unknown> {
    if (effect.effect === "cdp_events") return this.#events.splice(0);
    this.#turn++;
    const inFrame = effect.effect === "cdp" && effect.target !== null;
    const seconds = inFrame ? FRAME_TIMEOUT : PAGE_TIMEOUT;
    const cause = "it may be frozen, or waiting for an answer to a dialog";
    const late = () =>
      new MaskAgentError(`the page did not answer for ${seconds} s: ${cause}`, "timeout");
    try {
      const work =
        effect.effect === "cdp_switch" ? this.#switch(effect.tab) : this.#send(effect as Command);
      return await within(work, seconds, late);
    } catch (error) {
      if (error instanceof MaskAgentError) throw error;
      const message = messageOf(error);
      const gone = /has been closed|(Target|Session|Connection) closed|crashed/.test(message);
      if (this.page.isClosed() || (gone && !inFrame))
        throw new MaskAgentError("the page was closed", "page_closed");
      if (/only available in Chromium|CDP support is required/.test(message))
        throw invalid(
          "Playwright's Firefox and WebKit have no isolated world: use Chromium, or Firefox through Puppeteer",
        );
      if (gone && inFrame) this.#frames.delete(effect.target ?? "");
      throw new MaskAgentError(message, "browser");
    }
  }

  async #adopt(page: P): Promise<Session> {
    const session = await this.#library.attach(page);
    for (const method of CDP_EVENTS) {
      session.on(method, (params) => {
        if (session !== this.#session) return;
        if (this.#events.push({ method, params }) > MAX_EVENTS) this.#events.shift();
        this.#dialogs.hear(method, params.type, session);
      });
    }
    await this.#crashes.watch(session);
    this.#tabs.set(await targetOf(session), { page, session });
    return session;
  }

  async #frame(tabSession: Session, target: string): Promise<Session> {
    const session =
      this.#frames.get(target) ?? (await this.#library.attachFrame(this.page, tabSession, target));
    if (!session) throw new MaskAgentError("the frame has gone", "browser");
    this.#frames.set(target, session);
    return session;
  }

  async #send({ target, method, params }: Command): Promise<unknown> {
    const turn = this.#turn;
    const tabSession = this.#session ?? (await this.#adopt(this.page));
    if (turn !== this.#turn) return tabSession.detach();
    this.#session = tabSession;
    const send = async () =>
      (target === null ? tabSession : await this.#frame(tabSession, target)).send(method, params);
    if (method === "Page.enable") this.#dialogs.hold(this.page);
    const canBlock = !/^(Target\.|Page\.handleJavaScriptDialog)/.test(method);
    const result = canBlock
      ? await this.#crashes.unlessCrashed(tabSession, () => this.#dialogs.unlessBlocked(send))
      : await send();
    if (method === "Page.disable") this.#dialogs.letGo();
    return result;
  }

  async #switch(target: string): Promise<void> {
    const turn = this.#turn;
    for (
      let tries = 0;
      !this.#tabs.has(target) && tries < TAB_TRIES && turn === this.#turn;
      tries++
    ) {
      if (tries > 0) await pause(100);
      for (const tab of this.#library
        .tabs(this.page)
        .filter((candidate) => !this.#seen.has(candidate.key))) {
        this.#seen.add(tab.key);
        // It may have closed already.
        await tab
          .page()
          .then((page) => page && this.#adopt(page))
          .catch(() => {});
      }
    }
    const tab = turn === this.#turn && this.#tabs.get(target);
    if (!tab || tab.page.isClosed()) throw new MaskAgentError("the tab has gone", "browser");
    this.#dialogs.letGo();
    this.page = tab.page;
    this.#session = tab.session;
  }

  async release(): Promise<void> {
    this.#turn++;
    if (this.#session) await this.#dialogs.dismiss(this.#session);
  }

  async close(): Promise<void> {
    await this.release();
    const sessions = [
      ...this.#frames.values(),
      ...[...this.#tabs.values()].map((tab) => tab.session),
    ];
    this.#session = undefined;
    this.#frames.clear();
    this.#tabs.clear();
    const detach = (session: Session) =>
      this.#crashes.unlessCrashed(session, () => session.detach());
    const frozen = () => new MaskAgentError("the page did not answer", "timeout");
    await Promise.allSettled(
      sessions.map((session) => within(detach(session), DETACH_TIMEOUT, frozen)),
    );
  }
}

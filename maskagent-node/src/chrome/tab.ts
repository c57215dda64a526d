// The core's `Browser` trait over an extension's APIs, without the `debugger` permission.

import type { Connection, TabEffect } from "../effects.js";
import { MaskAgentError, messageOf } from "../errors.js";
import type { BrowserCall } from "../generated.js";
import { pause, unless, within } from "../waiting.js";
import { IS_PDF, restrictionOf, sitePattern } from "./access.js";
import { screenshot, waitForCamera } from "./camera.js";
import type { ChromeTabOptions } from "./index.js";
import * as injected from "./injected.js";
import { challengeAt, downloadsSince } from "./notices.js";

const PAGE_TIMEOUT = 30;
const FRAME_TIMEOUT = 5;
/** In milliseconds. */
const LOAD_TIME = 10_000;
/** In milliseconds, from a click to the tab that it opens. */
const OPENING_TIME = 1000;
const SETTLE = JSON.stringify({ op: "settle", quiet: 40, most: 1200 });

/** How Chrome and Firefox say that the extension may not touch a page. */
const BARRED = /^Cannot access|cannot be scripted|^Missing host permission/;

const ERROR_PAGE = /showing error page/;

type Frame = string | null;

const failed = (message: string) => new MaskAgentError(message, "browser");

const isLoading = async (tabId: number) => (await chrome.tabs.get(tabId)).status === "loading";

async function loaded(tabId: number, end: number): Promise<void> {
  while ((await isLoading(tabId)) && Date.now() < end) await pause(25);
}

export class TabConnection implements Connection<number> {
  readonly protocol = "browser";
  page: number;
  readonly #script: string;
  /** The tabs that were open before the action. */
  #before = new Set<number | undefined>();

  /** The address for which the user has just refused access, so that they are not asked twice. */
  #refused: string | undefined;

  /** When the action began, and whether its page has asked for a download since. */
  #began = Date.now();
  #expectsDownload = false;

  readonly #hooks: ChromeTabOptions;

  constructor(tabId: number, script: string, hooks: ChromeTabOptions) {
    this.#hooks = hooks;
    this.page = tabId;
    this.#script = script;
  }

  url(): Promise<string | undefined> {
    return this.#withMaskAgentErrors(chrome.tabs.get(this.page)).then((tab) => tab.url);
  }

  async handle(effect: TabEffect): Promise<unknown> {
    const { call } = effect as { call: BrowserCall };
    try {
      return await this.#attempt(call);
    } catch (error) {
      // Chrome refuses before anything runs, so trying again repeats nothing.
      if (!BARRED.test(messageOf(error)) || ("frame" in call && call.frame !== null)) throw error;
      await this.#gainAccess();
      return this.#attempt(call);
    }
  }

  async #gainAccess(): Promise<void> {
    const url = await this.url();
    const restriction = url && restrictionOf(url);
    if (restriction) throw new MaskAgentError(restriction, "unsupported");
    if (url && /^(blob:)?http/.test(url)) {
      const has = () => chrome.permissions.contains({ origins: [sitePattern(url)] });
      if (!(await has()) && url !== this.#refused) await this.#hooks.requestAccess?.(url);
      if (await has()) return;
      this.#refused = url;
    }
    throw new MaskAgentError("the extension has no access to this page", "unsupported");
  }

  #attempt(call: BrowserCall): Promise<unknown> {
    const seconds = "frame" in call && call.frame !== null ? FRAME_TIMEOUT : PAGE_TIMEOUT;
    const cause = "it may be frozen, or waiting for an answer to a dialog";
    const late = () =>
      new MaskAgentError(`the page did not answer for ${seconds} s: ${cause}`, "timeout");
    return this.#withMaskAgentErrors(within(this.#call(call), seconds, late));
  }

  async release(): Promise<void> {
    this.#refused = undefined;
  }

  async close(): Promise<void> {}

  async #withMaskAgentErrors<T>(work: Promise<T>): Promise<T> {
    try {
      return await work;
    } catch (error) {
      const isOpen = await chrome.tabs.get(this.page).then(Boolean, () => false);
      if (!isOpen) throw new MaskAgentError("the tab was closed", "page_closed");
      throw error instanceof MaskAgentError ? error : failed(messageOf(error));
    }
  }

  async #call(call: BrowserCall): Promise<unknown> {
    switch (call.call) {
      case "script":
        return this.#ask(call.frame, call.request);
      case "child_frame":
        return this.#childFrame(call.frame, call.element);
      case "survey":
        if (!call.closed_roots) return null;
        // A wait between the measurements around a picture would give the page time to move.
        await waitForCamera();
        if (!(await this.#inject(call.frame, injected.isInstalled)))
          await this.#install(call.frame);
        return this.#inject(call.frame, injected.noteClosedRoots);
      case "screenshot":
        return screenshot(this.page);
      case "hover":
      case "click":
      case "double_click":
      case "right_click":
      case "drag":
      case "press":
        throw new MaskAgentError("an extension has no mouse or keyboard", "unsupported");
      case "set_file":
      case "evaluate":
        throw new MaskAgentError(
          "an extension can neither upload files nor run scripts",
          "refused",
        );
      case "navigate":
        return chrome.tabs.update(this.page, { url: call.url }).then(() => null);
      case "neighbour":
        return (await this.#inject(null, injected.neighbour, call.step)) || null;
      case "go":
        return this.#inject(null, injected.go, call.step);
      case "tabs":
        return (await chrome.tabs.query({})).map(({ id, title = "", url = "" }) => ({
          id: String(id),
          title,
          url,
          current: id === this.page,
        }));
      case "open_tab": {
        const { windowId } = await chrome.tabs.get(this.page);
        const { id = -1 } = await chrome.tabs.create({ url: "about:blank", windowId });
        this.#hooks.onOpen?.(id);
        // Chrome can drop a navigation that starts before the blank page has arrived.
        await loaded(id, Date.now() + LOAD_TIME);
        return String(id);
      }
      case "switch_tab":
        await chrome.tabs.update(Number(call.id), { active: true });
        this.page = Number(call.id);
        return null;
      case "close_tab":
        return chrome.tabs.remove(Number(call.id));
      case "begin":
        this.#began = Date.now();
        this.#expectsDownload = false;
        this.#before = new Set((await chrome.tabs.query({})).map((tab) => tab.id));
        return null;
      case "settle":
        await this.#settle();
        return this.#notices();
      // Only DevTools can list a page's listeners.
      case "hears_change":
        return null;
      // The person at the browser answers its dialogs.
      case "dialog":
      case "answer_dialog":
      case "run":
      case "downloads":
        return null;
    }
  }

  #target(frame: Frame): chrome.scripting.InjectionTarget {
    return { tabId: this.page, frameIds: [Number(frame ?? 0)] };
  }

  async #inject<A extends unknown[], R>(
    frame: Frame,
    func: (...args: A) => R,
    ...args: A
  ): Promise<Awaited<R>> {
    const running = chrome.scripting.executeScript({
      target: this.#target(frame),
      func,
      args,
      injectImmediately: true,
    });
    const result = (await running)[0]?.result;
    if (result === undefined || result === null) throw failed("the page went away");
    return result as Awaited<R>;
  }

  async #install(frame: Frame): Promise<void> {
    const files = [this.#script];
    if (await this.#inject(frame, injected.isPdf)) {
      throw new MaskAgentError(IS_PDF, frame === null ? "unsupported" : "browser");
    }
    await chrome.scripting.executeScript({
      target: this.#target(frame),
      files,
      injectImmediately: true,
    });
  }

  async #ask(frame: Frame, request: string): Promise<string> {
    let answer = await this.#inject(frame, injected.handle, request);
    if (answer === false) {
      await this.#install(frame);
      answer = await this.#inject(frame, injected.handle, request);
    }
    if (typeof answer === "string") return answer;
    throw failed(
      `the page script failed: ${answer ? answer.failure : `${this.#script} does not hold it`}`,
    );
  }

  /** Chrome does not say which frame an element holds, so both are asked for their place. */
  async #childFrame(frame: Frame, element: number): Promise<string | null> {
    const path = await this.#inject(frame, injected.pathOf, element);
    if (!path) return null;
    const target = { tabId: this.page, allFrames: true };
    const asking = chrome.scripting.executeScript({
      target,
      func: injected.pathOf,
      args: [null],
      injectImmediately: true,
    });
    const all = await within(asking, FRAME_TIMEOUT, () => failed("a frame did not answer"));
    const [only, other] = all.filter((answer) => answer.result === path);
    const stayed = (await this.#inject(frame, injected.pathOf, element)) === path;
    return only && !other && stayed ? String(only.frameId) : null;
  }

  /** Resolves to whether the document stayed. One that goes into the back-forward cache never answers. */
  #watchDocument(): Promise<boolean> {
    const watching = unless(this.#ask(null, SETTLE), (fail) => {
      const onUpdated = (id: number, change: { status?: string }) => {
        if (id === this.page && change.status === "loading") fail(failed("the page went away"));
      };
      chrome.tabs.onUpdated.addListener(onUpdated);
      return () => chrome.tabs.onUpdated.removeListener(onUpdated);
    });
    // A page that cannot be read will not become readable by waiting.
    return watching.then(
      (answer) => {
        this.#expectsDownload ||= JSON.parse(answer).downloading;
        return true;
      },
      (error) =>
        BARRED.test(messageOf(error)) ||
        ERROR_PAGE.test(messageOf(error)) ||
        messageOf(error) === IS_PDF,
    );
  }

  async #settle(): Promise<void> {
    const end = Date.now() + LOAD_TIME;
    for (let round = 0; round < 5 && Date.now() < end; round++) {
      if ((await this.#watchDocument()) && !(await isLoading(this.page))) return;
      await loaded(this.page, end);
    }
  }

  async #notices(): Promise<object[]> {
    const isFailure = (error: unknown) => ERROR_PAGE.test(messageOf(error));
    const hasFailed = await this.#inject(null, injected.isInstalled).then(() => false, isFailure);
    const url = hasFailed ? await this.url() : undefined;
    const began = this.#began;
    const downloads = await downloadsSince(began, this.#expectsDownload);
    this.#began = Date.now();
    const challenges = url?.startsWith("http") ? await challengeAt(url) : [];
    return [...challenges, ...downloads, ...(await this.#openedTabs(began))];
  }

  /** Whether the person at the browser may have used the page since then. In doubt, they have. */
  async #wasUsedSince(time: number): Promise<boolean> {
    const target = { tabId: this.page, allFrames: true };
    const asking = chrome.scripting.executeScript({
      target,
      func: injected.lastInput,
      injectImmediately: true,
    });
    return within(asking, FRAME_TIMEOUT, () => failed("a frame did not answer")).then(
      (frames) => frames.some(({ result = 0 }) => result >= time),
      () => true,
    );
  }

  async #openedTabs(began: number): Promise<object[]> {
    const all = await chrome.tabs.query({});
    // The user's own new tabs have this one as their opener too. But they have no web address, or
    // open in the background, or follow the user's input.
    const opened = all
      .filter((tab) => tab.openerTabId === this.page && tab.active && !this.#before.has(tab.id))
      .filter((tab) => /^http/.test(tab.pendingUrl || tab.url || ""));
    this.#before = new Set(all.map((tab) => tab.id));
    const last = opened.at(-1);
    if (!last || (await this.#wasUsedSince(began - OPENING_TIME))) return [];
    for (const tab of opened) this.#hooks.onOpen?.(tab.id ?? -1);
    return [
      {
        source: "tab",
        text: last.pendingUrl || last.url || "",
        ids: opened.map((tab) => String(tab.id)),
        // A link's tab is kept from opening, so this one comes from a script.
        opener: true,
      },
    ];
  }
}

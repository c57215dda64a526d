// While the core listens to a page, alerts are accepted and questions are left open for it.

import { MaskAgentError } from "../errors.js";
import { unless, within } from "../waiting.js";
import type { Session, Tab } from "./cdp.js";

/**
 * Milliseconds to wait before accepting an alert, so that the user's listener, which would fail
 * if it answered second, goes first.
 */
export const COURTESY = 250;

export const blocked = () =>
  new MaskAgentError("a dialog of the page is waiting for an answer", "dialog");

function answer(session: Session, accept: boolean): Promise<unknown> {
  // Someone else may have answered it.
  return session.send("Page.handleJavaScriptDialog", { accept }).catch(() => {});
}

export class Dialogs {
  #held: Tab | undefined;
  #isBlocked = false;
  #accepting: ReturnType<typeof setTimeout> | undefined;
  readonly #waiting = new Set<(error: MaskAgentError) => void>();
  /** Playwright dismisses the dialogs of a page that has no listener for them. */
  readonly #listener = () => {};

  hold(page: Tab): void {
    if (!this.#held) page.on("dialog", this.#listener);
    this.#held = page;
  }

  letGo(): void {
    this.#held?.off("dialog", this.#listener);
    this.#held = undefined;
    this.#isBlocked = false;
  }

  hear(event: string, type: string | undefined, session: Session): void {
    if (!event.startsWith("Page.javascriptDialog")) return;
    clearTimeout(this.#accepting);
    this.#isBlocked = this.#held !== undefined && (type === "confirm" || type === "prompt");
    if (this.#isBlocked) {
      for (const fail of this.#waiting) fail(blocked());
    } else if (this.#held && type !== undefined) {
      const isShared = (this.#held.listenerCount?.("dialog") ?? 2) > 1;
      this.#accepting = setTimeout(() => answer(session, true), isShared ? COURTESY : 0);
    }
  }

  unlessBlocked<T>(send: () => Promise<T>): Promise<T> {
    if (this.#isBlocked) return Promise.reject(blocked());
    return unless(send(), (fail) => {
      this.#waiting.add(fail);
      return () => this.#waiting.delete(fail);
    });
  }

  /** An open dialog would block the page's owner. */
  async dismiss(session: Session): Promise<void> {
    if (this.#isBlocked) await within(answer(session, false), 5, blocked).catch(() => {});
    this.letGo();
  }
}

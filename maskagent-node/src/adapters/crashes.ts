// A page that has crashed never answers, so its commands are failed from here.

import { MaskAgentError } from "../errors.js";
import { unless } from "../waiting.js";
import type { Session } from "./cdp.js";

const crashed = () => new MaskAgentError("the page has crashed", "page_closed");

export class Crashes {
  readonly #crashed = new WeakSet<Session>();
  readonly #waiting = new Map<(error: MaskAgentError) => void, Session>();

  async watch(session: Session): Promise<void> {
    session.on("Inspector.targetCrashed", () => {
      this.#crashed.add(session);
      for (const [fail, awaited] of this.#waiting) if (awaited === session) fail(crashed());
    });
    session.on("Inspector.targetReloadedAfterCrash", () => this.#crashed.delete(session));
    // This has Chromium tell of an earlier crash too.
    await session.send("Inspector.enable");
  }

  unlessCrashed<T>(session: Session, send: () => Promise<T>): Promise<T> {
    if (this.#crashed.has(session)) return Promise.reject(crashed());
    return unless(send(), (fail) => {
      this.#waiting.set(fail, session);
      return () => this.#waiting.delete(fail);
    });
  }
}

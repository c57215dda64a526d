// Opens DevTools sessions and lists tabs through Puppeteer.

import type { CDPSession, Page, Protocol } from "puppeteer-core";
import type { Library, Session } from "./cdp.js";

export const puppeteer: Library<Page> = {
  attach: (page) => page.createCDPSession() as Promise<Session>,

  async attachFrame(_, session, targetId) {
    const connection = (session as CDPSession).connection();
    return connection?.createSession({
      targetId,
    } as Protocol.Target.TargetInfo) as Promise<Session>;
  },

  tabs(page) {
    const targets = page
      .browserContext()
      .targets()
      .filter((target) => target.type() === "page");
    return targets.map((target) => ({ key: target, page: () => target.page() }));
  },
};

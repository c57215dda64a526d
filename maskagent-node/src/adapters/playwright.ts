// Opens DevTools sessions and lists tabs through Playwright.

import type { Page } from "playwright-core";
import { type Library, type Session, targetOf } from "./cdp.js";

export const playwright: Library<Page> = {
  attach: (page) => page.context().newCDPSession(page) as Promise<Session>,

  async attachFrame(page, _, target) {
    for (const frame of page.frames().slice(1)) {
      // Only a frame in a process of its own has a session.
      const session = (await page
        .context()
        .newCDPSession(frame)
        .catch(() => undefined)) as Session | undefined;
      if (session && (await targetOf(session)) === target) return session;
      await session?.detach().catch(() => {});
    }
    return undefined;
  },

  tabs: (page) =>
    page
      .context()
      .pages()
      .map((tab) => ({ key: tab, page: async () => tab })),
};

// These name only what tells the libraries apart, so that the types need neither of them.

import type { Connection } from "../effects.js";

interface PlaywrightPage {
  context(): unknown;
  url(): string;
}

interface PuppeteerPage {
  createCDPSession(): unknown;
  url(): string;
}

/** A tab of the browser that an extension runs in, from `maskagent/chrome`. */
export interface ChromeTab {
  connect(): Connection<number>;
}

/** What a guard or an agent works on. */
export type Page = PlaywrightPage | PuppeteerPage | ChromeTab;

/** What `guard.page` is: the library's page, or the id of a Chrome tab. */
export type TabOf<P> = P extends ChromeTab ? number : P;

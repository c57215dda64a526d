// Picks the adapter that fits the page that the user passed in.

import type { Connection } from "../effects.js";
import { invalid } from "../errors.js";
import { Bidi, speaksBidi } from "./bidi.js";
import { Cdp, type Tab } from "./cdp.js";
import type { ChromeTab } from "./pages.js";
import { playwright } from "./playwright.js";
import { puppeteer } from "./puppeteer.js";

const NO_PAGE: Connection<null> = {
  protocol: "browser",
  page: null,
  url: async () => undefined,
  handle: () => Promise.reject(invalid("there is no page")),
  release: async () => {},
  close: async () => {},
};

export function connect(page: unknown): Connection<unknown> {
  if (page === null) return NO_PAGE;
  const has = (method: string) => typeof (page as Record<string, unknown>)?.[method] === "function";
  if (has("createCDPSession") && speaksBidi(page)) return new Bidi(page);
  if (has("createCDPSession")) return new Cdp(page as Tab, puppeteer);
  if (has("context") && has("frames")) return new Cdp(page as Tab, playwright);
  if (has("connect")) return (page as ChromeTab).connect();
  throw invalid("the first argument must be a Puppeteer page, a Playwright page or a chromeTab()");
}

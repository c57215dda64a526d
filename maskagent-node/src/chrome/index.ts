// `maskagent/chrome`: lets a guard or an agent work on a tab from inside an extension.

import type { ChromeTab } from "../adapters/pages.js";
import { invalid } from "../errors.js";
import { TabConnection } from "./tab.js";

export { restrictionOf, sitePattern } from "./access.js";
export type { ChromeTab };

export interface ChromeTabOptions {
  /** Where the extension has its copy of `maskagent/page-script.js`. By default, `page-script.js`. */
  script?: string;
  /**
   * Called when the tab is on a site that the extension may not read, to ask the user for access.
   * Afterwards the call is tried once more.
   */
  requestAccess?(url: string): Promise<unknown>;
  /** Hears of each tab that the agent opens. */
  onOpen?(tabId: number): void;
}

/**
 * A tab for `createGuard` and `createAgent`, from inside an extension. It works through a content
 * script, and needs the permission `scripting` and access to the tab's site.
 */
export function chromeTab(
  tabId: number,
  { script = "page-script.js", ...hooks }: ChromeTabOptions = {},
): ChromeTab {
  if (!Number.isInteger(tabId)) throw invalid("chromeTab needs the id of a tab");
  if (!globalThis.chrome?.scripting) {
    throw invalid('chromeTab works only in an extension that has the permission "scripting"');
  }
  return { connect: () => new TabConnection(tabId, script, hooks) };
}

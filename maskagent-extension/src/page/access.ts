// Access to sites and servers, asked for when it is needed.

import { sitePattern } from "maskagent/chrome";
import { prompt } from "../agent/prompts.js";
import { t } from "../ui/language.js";
import { hostOf } from "./tabs.js";

export const EVERYWHERE = "<all_urls>";

/** Firefox's patterns have no port. */
export const serverPattern = (url: string) =>
  location.protocol === "moz-extension:" ? sitePattern(url) : `${new URL(url).origin}/*`;

export function has(pattern: string): Promise<boolean> {
  return chrome.permissions.contains({ origins: [pattern] });
}

/** Chrome shows its own prompt, and only right after a click. */
export function request(pattern: string): Promise<boolean> {
  return chrome.permissions.request({ origins: [pattern] });
}

/** Asks in the chat, because Chrome's own prompt needs a click and a run has none. */
export async function obtain(pattern: string, why: string, signal?: AbortSignal): Promise<boolean> {
  return (
    (await has(pattern)) ||
    (await prompt<boolean>({ type: "access", pattern, why }, signal)) === true
  );
}

export function obtainSite(url: string, signal?: AbortSignal): Promise<boolean> {
  return obtain(
    sitePattern(url),
    t("MaskAgent needs access to $1 to work on this page.", hostOf(url)),
    signal,
  );
}

/**
 * Asks for all sites. A click on the icon also allows pictures, but only until the tab changes
 * site.
 */
export async function obtainCamera(signal?: AbortSignal): Promise<boolean> {
  const why = t("Chrome lets an extension take pictures only if it has access to all sites.");
  return obtain(EVERYWHERE, why, signal);
}

/** Ollama refuses any extension's origin, so the extension's own requests go without one. */
export function dropOrigin(): Promise<void> {
  return chrome.declarativeNetRequest.updateSessionRules({
    removeRuleIds: [1],
    addRules: [
      {
        id: 1,
        condition: { initiatorDomains: [location.hostname], resourceTypes: ["xmlhttprequest"] },
        action: {
          type: "modifyHeaders",
          requestHeaders: [{ header: "origin", operation: "remove" }],
        },
      },
    ],
  });
}

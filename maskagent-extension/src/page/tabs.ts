// The tabs of the browser, kept current.

import { computed, signal } from "@preact/signals";
import { restrictionOf } from "maskagent/chrome";
import { t, translated } from "../ui/language.js";

export interface Tab {
  id: number;
  url: string;
  title: string;
}

export const tabs = signal<(Tab & { isCurrent: boolean })[]>([]);
/** The tab beside this panel. */
export const currentTab = computed(() => tabs.value.find((tab) => tab.isCurrent));

let windowId = -1;

export async function refreshTabs(): Promise<void> {
  tabs.value = (await chrome.tabs.query({})).map(
    ({ id = -1, url = "", pendingUrl = "", title = "", ...rest }) => ({
      id,
      url: url || pendingUrl,
      title,
      isCurrent: rest.active && rest.windowId === windowId,
    }),
  );
}

export function followTabs(ownWindow: number): Promise<void> {
  windowId = ownWindow;
  const { onActivated, onUpdated, onRemoved, onCreated, onAttached } = chrome.tabs;
  for (const event of [onActivated, onUpdated, onRemoved, onCreated, onAttached]) {
    event.addListener(() => void refreshTabs());
  }
  return refreshTabs();
}

export function hostOf(url: string): string {
  return URL.parse(url)?.host || url;
}

export const isOwnPage = (tab: Tab) => tab.url.startsWith(chrome.runtime.getURL(""));

/** The current tab, for something that cannot do without a page. */
export function readableTab(): Tab {
  const tab = currentTab.value;
  const why = tab ? restrictionOf(tab.url) : t("There is no tab");
  if (!tab || why) throw new Error(translated(why ?? ""));
  return tab;
}

/** Waits for up to ten seconds while a tab loads. */
async function loaded(tabId: number, signal: AbortSignal): Promise<void> {
  for (let round = 0; round < 200 && !signal.aborted; round++) {
    const { status, pendingUrl } = await chrome.tabs.get(tabId);
    if (status === "complete" && !pendingUrl) return;
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
}

/** Opens an address as a new page, even if the tab is there already. */
export async function loadAfresh(tabId: number, url: string, signal: AbortSignal): Promise<void> {
  const [page = url, fragment] = url.split("#");
  // An address that differs only after the `#` loads nothing. A reload alone could send a form again.
  for (const address of new Set([page, url])) {
    await chrome.tabs.update(tabId, { url: address });
    await loaded(tabId, signal);
  }
  if (fragment === undefined) return;
  await chrome.tabs.reload(tabId);
  await loaded(tabId, signal);
}

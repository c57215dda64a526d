// Takes screenshots from an extension, within Chrome's rate limit.

import { MaskAgentError } from "../errors.js";
import { pause } from "../waiting.js";

/** In milliseconds. Chrome allows an extension two pictures a second. */
const PACE = 520;

let nextTurn = 0;

/** Waits until a picture may be taken. */
export async function waitForCamera(): Promise<void> {
  await pause(Math.max(nextTurn - Date.now(), 0));
}

/** Chrome pictures whichever tab is in front, so this one must be, from start to end. */
export async function screenshot(tabId: number): Promise<string> {
  await waitForCamera();
  let switched = false;
  const notice = () => {
    switched = true;
  };
  chrome.tabs.onActivated.addListener(notice);
  try {
    const before = await chrome.tabs.get(tabId);
    if (before.active) {
      const address = await chrome.tabs.captureVisibleTab(before.windowId, { format: "png" });
      const after = await chrome.tabs.get(tabId);
      if (!switched && after.active && after.windowId === before.windowId) {
        return address.slice(address.indexOf(",") + 1);
      }
    }
    throw new MaskAgentError("the tab is not in front", "browser");
  } finally {
    nextTurn = Date.now() + PACE;
    chrome.tabs.onActivated.removeListener(notice);
  }
}

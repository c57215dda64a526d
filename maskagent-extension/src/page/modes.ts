// What the user does in the page by hand: picking an element, editing text, selecting text.

import { signal } from "@preact/signals";
import { attach } from "../state/panel.js";
import { t } from "../ui/language.js";
import { obtainSite } from "./access.js";
import * as injected from "./injected.js";
import { readableTab, type Tab } from "./tabs.js";

export const mode = signal<{ name: "pick" | "edit"; tabId: number } | null>(null);

/** Runs a function in each frame that may be read, and asks for access to the site if need be. */
async function inFrames<T>(
  { id, url }: Tab,
  func: () => T,
): Promise<chrome.scripting.InjectionResult<Awaited<T>>[]> {
  const run = (allFrames: boolean) =>
    chrome.scripting.executeScript({
      target: { tabId: id, allFrames },
      func,
      injectImmediately: true,
    });
  if (!(await run(false).catch(() => obtainSite(url))))
    throw new Error(t("MaskAgent has no access to this page"));
  return (await run(true)) as chrome.scripting.InjectionResult<Awaited<T>>[];
}

/** Runs a function in the frames of a tab, unless that has gone or may no longer be read. */
export async function tellFrames(tabId: number, func: () => void): Promise<void> {
  const target = { tabId, allFrames: true };
  await chrome.scripting.executeScript({ target, func, injectImmediately: true }).catch(() => {});
}

/** Makes what this panel starts in a page end with the panel. The port closes when the page goes. */
export async function tieToPanel(tabId: number): Promise<chrome.runtime.Port> {
  await tellFrames(tabId, injected.leaveWithPanel);
  const port = chrome.tabs.connect(tabId);
  // Chrome logs the reason of a closed port as an error unless it is read.
  port.onDisconnect.addListener(() => void chrome.runtime.lastError);
  return port;
}

export async function endMode(): Promise<void> {
  const tabId = mode.value?.tabId;
  mode.value = null;
  if (tabId !== undefined) await tellFrames(tabId, injected.endMode);
}

export async function toggleMode(name: "pick" | "edit"): Promise<void> {
  const wasOn = mode.value?.name === name;
  await endMode();
  if (wasOn) return;
  const tab = readableTab();
  const frames = await inFrames(tab, injected.hasPageScript);
  await tieToPanel(tab.id);
  const started = { name, tabId: tab.id };
  mode.value = started;
  const play = async ({ frameId, result: hasScript }: (typeof frames)[number]) => {
    const where = { target: { tabId: tab.id, frameIds: [frameId] }, injectImmediately: true };
    try {
      if (!hasScript) await chrome.scripting.executeScript({ ...where, files: ["page-script.js"] });
      const result = (
        await chrome.scripting.executeScript({
          ...where,
          func: name === "pick" ? injected.pick : injected.edit,
        })
      )[0]?.result;
      if (result !== null && result !== undefined) return result;
    } catch {
      // The frame went away.
    }
    return frameId === 0 ? false : new Promise<never>(() => {});
  };
  const picked = await Promise.race(frames.map(play));
  if (mode.value === started) await endMode();
  if (picked)
    attach({
      label: `<${picked.tag}>`,
      from: tab,
      attachment: { type: "element", target: picked.target },
    });
}

export async function selectedText(): Promise<string> {
  const frames = await inFrames(readableTab(), injected.selection);
  return frames.find(({ result }) => result)?.result ?? "";
}

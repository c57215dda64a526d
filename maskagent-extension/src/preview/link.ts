// The panel's side of the preview. Its source has placeholders, as the model wrote it: a short
// value that was restored into it could not be masked again when the model reads it back.

import type { Tool } from "maskagent";
import { htmlBlocks } from "../chat/markdown.js";
import { currentTab } from "../page/tabs.js";
import type { Message, Preview } from "../state/records.js";
import { settings } from "../state/settings.js";
import { read, write } from "../state/storage.js";

export const READ_PREVIEW = {
  name: "read_preview",
  description: "Read the source of the HTML preview, with the user's edits.",
  echoes: true,
};
/** In milliseconds. */
const PACE = 250;

const ADDRESS = chrome.runtime.getURL("preview.html");
let shown = 0;

async function openTab(): Promise<number | undefined> {
  const [context] = await chrome.runtime.getContexts({ documentUrls: [ADDRESS] });
  return context?.tabId;
}

/** The HTML blocks of a reply, with placeholders. */
export const sourcesOf = (message: Message) => htmlBlocks(message.masked ?? "");

/** The preview with another block in it, and a way back to what the user had edited. */
function showing(block: string, { chat, source, block: oldBlock = "", edits }: Preview): Preview {
  return { chat, source: block, block, edits: source === oldBlock ? edits : source };
}

/** The user's edits stay in view unless another block is opened. */
export async function openPreview(
  chat: string,
  block: string | undefined,
  live?: string,
): Promise<void> {
  const stored = await read("session", "preview");
  const old = stored?.chat === chat ? stored : { chat, source: "" };
  const isKept = block === undefined || block === old.block;
  await write("session", "preview", { ...(isKept ? old : showing(block, old)), live });
  const tabId = await openTab();
  if (tabId === undefined)
    await chrome.tabs.create({ url: ADDRESS, openerTabId: currentTab.value?.id });
  else await chrome.tabs.update(tabId, { active: true });
}

/** Passes a reply on to a preview of its chat, while it arrives and at its end. */
export async function followReply(
  chat: string,
  reply: { live: string } | { masked?: string },
): Promise<void> {
  if ("live" in reply && Date.now() - shown < PACE) return;
  shown = Date.now();
  await navigator.locks.request("preview", async () => {
    const old = (await openTab()) === undefined ? undefined : await read("session", "preview");
    if (old?.chat !== chat) return;
    const html = htmlBlocks("live" in reply ? reply.live : (reply.masked ?? "")).at(-1);
    const ended = html === undefined ? { ...old, live: undefined } : showing(html, old);
    const updated = "live" in reply ? { ...old, live: html } : ended;
    if (html !== undefined || old.live !== undefined) await write("session", "preview", updated);
  });
}

export async function previewTool(chat: string): Promise<Tool[]> {
  const source = async () => {
    const stored = await read("session", "preview");
    return stored?.chat === chat ? stored.source : undefined;
  };
  const isOn = !settings.value.off.includes(READ_PREVIEW.name) && (await openTab()) !== undefined;
  if (!isOn || (await source()) === undefined) return [];
  return [{ ...READ_PREVIEW, execute: async () => (await source()) || "(It is empty.)" }];
}

// Looks at the current page with a chat's vault, outside any run.

import { signal } from "@preact/signals";
import { createGuard, type Guard } from "maskagent";
import { chromeTab } from "maskagent/chrome";
import { guardOptions, holding, remember } from "../agent/options.js";
import { chat } from "../state/chats.js";
import { attach } from "../state/panel.js";
import { obtainCamera, obtainSite } from "./access.js";
import { endMode } from "./modes.js";
import { readableTab, type Tab } from "./tabs.js";

/** The page on which the masked values are tinted. */
export const tinted = signal<Tab | null>(null);

async function looking<T>(tab: Tab, work: (guard: Guard) => Promise<T>): Promise<T> {
  await endMode();
  return holding(chat.value.id, async (heldChat) => {
    const guard = await createGuard(
      chromeTab(tab.id, { requestAccess: obtainSite }),
      guardOptions(heldChat),
    );
    try {
      return await work(guard);
    } finally {
      await remember(heldChat.id, guard);
    }
  });
}

export async function tint(on: boolean): Promise<void> {
  const tab = readableTab();
  await looking(tab, (guard) => guard.showMasked(on));
  tinted.value = on ? tab : null;
}

function asAddress(png: Uint8Array): Promise<string> {
  const reader = new FileReader();
  reader.readAsDataURL(new Blob([png as Uint8Array<ArrayBuffer>], { type: "image/png" }));
  return new Promise((resolve) =>
    reader.addEventListener("load", () => resolve(String(reader.result))),
  );
}

/** Shows the user a masked picture. The one that is sent is taken anew with the message. */
export async function capture(fullPage: boolean): Promise<void> {
  const tab = readableTab();
  if (!(await obtainCamera())) return;
  const { screenshot, text } = await looking(tab, (guard) =>
    guard.observe({ screenshot: true, fullPage }),
  );
  if (!screenshot)
    throw new Error(
      /^\((The screenshot is withheld.*)\)$/m.exec(text)?.[1] ?? "The screenshot is withheld",
    );
  attach({
    label: fullPage ? "Full page" : "Viewport",
    attachment: { type: fullPage ? "full_page" : "viewport" },
    from: tab,
    picture: await asAddress(screenshot),
  });
}

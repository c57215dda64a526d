// Looks at the current page with a chat's vault, outside any run.

import { computed, effect, signal } from "@preact/signals";
import { createGuard, type Guard } from "maskagent";
import { chromeTab } from "maskagent/chrome";
import { guardOptions, holding, remember } from "../agent/options.js";
import { chat } from "../state/chats.js";
import { attach } from "../state/panel.js";
import { profile } from "../state/profile.js";
import { settings } from "../state/settings.js";
import { t, translated } from "../ui/language.js";
import { obtainCamera, obtainSite } from "./access.js";
import { leave } from "./injected.js";
import { endMode, tellFrames, tieToPanel } from "./modes.js";
import { readableTab, type Tab, tabs } from "./tabs.js";

/** The page on which the masked values are tinted. */
export const tinted = signal<Tab | null>(null);
let lastChange = Promise.resolve();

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

async function untint(): Promise<void> {
  const tab = tinted.value;
  tinted.value = null;
  if (tab) await tellFrames(tab.id, leave);
}

async function paint(tab: Tab): Promise<void> {
  await looking(tab, (guard) => guard.showMasked(true));
  if (tinted.value === tab) return;
  const port = await tieToPanel(tab.id);
  tinted.value = tab;
  port.onDisconnect.addListener(() => {
    if (tinted.value === tab) tinted.value = null;
  });
}

/** Changes of the tint take turns, since each needs the chat's vault. */
function inTurn(change: () => Promise<void>): Promise<void> {
  lastChange = lastChange.then(change, change);
  return lastChange;
}

export function tint(on: boolean): Promise<void> {
  return inTurn(async () => {
    await untint();
    if (on) await paint(readableTab());
  });
}

/** A tint that outlived its rules or its address would mark values that are sent in clear. */
export function followTint(): void {
  const rules = computed(() => {
    const { exclude, patterns, terms, keep } = settings.value;
    return JSON.stringify([exclude, patterns, terms, keep, profile.value]);
  });
  rules.subscribe(() => {
    void inTurn(async () => {
      if (tinted.value) await paint(tinted.value).catch(untint);
    });
  });
  effect(() => {
    const page = tinted.value;
    if (page && !tabs.value.some(({ id, url }) => id === page.id && url === page.url))
      void inTurn(untint);
  });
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
  if (!screenshot) {
    const why = /^\(The screenshot is withheld: (.*)\.\)$/m.exec(text)?.[1] ?? "";
    throw new Error(t("The screenshot is withheld: $1", translated(why)));
  }
  const gap = /^\(The screenshot has only a part of the page: (.*)\.\)$/m.exec(text)?.[1];
  const label = fullPage ? t("Full page") : t("Viewport");
  attach({
    label: gap ? t("Part of the page") : label,
    note: gap && t("The picture has only a part of the page: $1.", translated(gap)),
    attachment: { type: fullPage ? "full_page" : "viewport" },
    from: tab,
    picture: await asAddress(screenshot),
  });
}

// The preview's tab: the source beside its rendering.

import { effect, signal } from "@preact/signals";
import type { Guard } from "maskagent";
import { render } from "preact";
import { storedChat, storedProfile } from "../state/disk.js";
import type { Preview } from "../state/records.js";
import { withVault } from "../state/secrets.js";
import { loadSettings, settings } from "../state/settings.js";
import { exclusively, read, watch, write } from "../state/storage.js";
import { Switch } from "../ui/controls.js";
import { LANGUAGE, t } from "../ui/language.js";
import { inert } from "./inert.js";

/** In milliseconds, after the last key. */
const DELAY = 150;
/** Firefox has no sandbox pages, in which alone an extension may run a script that it did not bring. */
const CAN_RUN_SCRIPTS = "sandbox" in chrome.runtime.getManifest();

const preview = signal<Preview>({ chat: "", source: "" });
const scripts = signal(false);
const sandbox = signal<Window | null>(null);

function restored(source: string, guard: Guard): string {
  // Values go in after parsing, so that `<` or `"` in one stays text.
  const parsed = new DOMParser().parseFromString(source, "text/html");
  const nodes = parsed.createTreeWalker(parsed, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
  while (nodes.nextNode()) {
    const node = nodes.currentNode;
    for (const holder of node instanceof Element ? node.attributes : [node])
      holder.nodeValue = guard.restore(holder.nodeValue ?? "");
  }
  return parsed.documentElement.outerHTML;
}

/** A script can find ways out that no policy closes, so it never runs beside real values. */
async function rendering(
  current: Preview,
  withScripts: boolean,
): Promise<{ html: string; scripts: boolean }> {
  if (withScripts && current.live === undefined) return { html: current.source, scripts: true };
  const [chat, details] = await exclusively(() =>
    Promise.all([storedChat(current.chat), storedProfile()]),
  );
  const html = await withVault(chat ?? {}, details, settings.value, (guard) =>
    restored(current.live ?? current.source, guard),
  );
  return { html: inert(html), scripts: false };
}

effect(() => {
  const current = preview.value;
  const withScripts = scripts.value;
  const target = sandbox.value;
  let isStale = false;
  const timer = setTimeout(
    async () => {
      const message = await rendering(current, withScripts);
      if (!isStale) target?.postMessage(message, "*");
    },
    current.live === undefined ? DELAY : 0,
  );
  return () => {
    isStale = true;
    clearTimeout(timer);
  };
});

function edit(change: Partial<Preview>): void {
  preview.value = { ...preview.value, ...change };
  void write("session", "preview", preview.value);
}

function statusText(): string {
  if (preview.value.live !== undefined) return t("The model is writing");
  return scripts.value ? t("Scripts could reach the network, so they get placeholders") : "";
}

function Page() {
  const { source, live, edits } = preview.value;
  return (
    <>
      <header class="bar">
        <img src="icons/icon.svg" alt="" width="22" height="22" />
        <h1>{t("HTML preview")}</h1>
        <span class="muted" role="status">
          {statusText()}
        </span>
        {edits !== undefined && live === undefined && (
          <button type="button" onClick={() => edit({ source: edits, edits: undefined })}>
            {t("Back to my edits")}
          </button>
        )}
        {CAN_RUN_SCRIPTS && (
          <Switch
            label={t("Run scripts")}
            on={scripts.value}
            change={(on) => (scripts.value = on)}
          />
        )}
      </header>
      <main>
        <textarea
          aria-label={t("HTML source")}
          spellcheck={false}
          readOnly={live !== undefined}
          value={live ?? source}
          placeholder={t("Ask for some HTML in the panel, or write it here.")}
          onInput={({ currentTarget }) => edit({ source: currentTarget.value })}
        />
        <iframe
          title={t("Rendering")}
          src="sandbox.html"
          onLoad={({ currentTarget }) => (sandbox.value = currentTarget.contentWindow)}
        />
      </main>
    </>
  );
}

function adopt(stored?: Preview): void {
  if (!stored) return;
  // The user allowed only the scripts of the old source, so a new source switches them off.
  if (stored.source !== preview.value.source) scripts.value = false;
  preview.value = stored;
}

document.documentElement.lang = LANGUAGE;
document.title = t("HTML preview");
watch("preview", (_, isOwn) => void (isOwn || read("session", "preview").then(adopt)));
// Chrome may restore this tab at its start, while the disk is still locked.
await loadSettings().catch(() => {});
adopt(await read("session", "preview"));
render(<Page />, document.body);

// The preview's tab: the source beside its rendering.

import { effect, signal } from "@preact/signals";
import { createGuard } from "maskagent";
import { render } from "preact";
import type { Preview } from "../state/records.js";
import { loadSettings } from "../state/settings.js";
import { read, watch, write } from "../state/storage.js";
import { Switch } from "../ui/controls.js";
import { inert } from "./inert.js";

/** In milliseconds, after the last key. */
const DELAY = 150;

const preview = signal<Preview>({ chat: "", source: "" });
const scripts = signal(false);
const sandbox = signal<Window | null>(null);

async function restored({ chat, source }: Preview): Promise<string> {
  const storedChat =
    (await read("session", `chat:${chat}`)) ?? (await read("local", `chat:${chat}`));
  const guard = await createGuard(null, { saved: storedChat?.saved });
  // Values go in after parsing, so that `<` or `"` in one stays text.
  const parsed = new DOMParser().parseFromString(source, "text/html");
  const nodes = parsed.createTreeWalker(parsed, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
  while (nodes.nextNode()) {
    const node = nodes.currentNode;
    for (const holder of node instanceof Element ? node.attributes : [node])
      holder.nodeValue = guard.restore(holder.nodeValue ?? "");
  }
  await guard.close();
  return parsed.documentElement.outerHTML;
}

/** A script can find ways out that no policy closes, so it never runs beside real values. */
async function rendering(
  current: Preview,
  withScripts: boolean,
): Promise<{ html: string; scripts: boolean }> {
  if (withScripts && current.live === undefined) return { html: current.source, scripts: true };
  return { html: inert(current.live ?? (await restored(current))), scripts: false };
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
  if (preview.value.live !== undefined) return "The model is writing";
  return scripts.value ? "Scripts could reach the network, so they get placeholders" : "";
}

function Page() {
  const { source, live, edits } = preview.value;
  return (
    <>
      <header class="bar">
        <img src="icons/icon.svg" alt="" width="22" height="22" />
        <h1>HTML preview</h1>
        <span class="muted" role="status">
          {statusText()}
        </span>
        {edits !== undefined && live === undefined && (
          <button type="button" onClick={() => edit({ source: edits, edits: undefined })}>
            Back to my edits
          </button>
        )}
        <Switch label="Run scripts" on={scripts.value} change={(on) => (scripts.value = on)} />
      </header>
      <main>
        <textarea
          aria-label="HTML source"
          spellcheck={false}
          readOnly={live !== undefined}
          value={live ?? source}
          placeholder="Ask for some HTML in the panel, or write it here."
          onInput={({ currentTarget }) => edit({ source: currentTarget.value })}
        />
        <iframe
          title="Rendering"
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

watch("session", "preview", adopt);
adopt((await Promise.all([read("session", "preview"), loadSettings()]))[0]);
render(<Page />, document.body);

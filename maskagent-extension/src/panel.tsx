// The side panel. Runs happen here, since Chrome stops a service worker that waits for a slow model.

import { render } from "preact";
import { followServers } from "./agent/mcp.js";
import { followModel } from "./agent/model.js";
import { running } from "./agent/running.js";
import { dropOrigin } from "./page/access.js";
import { followTint } from "./page/masks.js";
import { endMode } from "./page/modes.js";
import { followTabs } from "./page/tabs.js";
import { loadAgents } from "./state/agents.js";
import { loadChats } from "./state/chats.js";
import { removeLeftovers } from "./state/disk.js";
import { followPassphrase, openDisk } from "./state/encryption.js";
import { attempt, loadPanel, problem, show, view } from "./state/panel.js";
import { loadProfile } from "./state/profile.js";
import { loadRecordings } from "./state/recordings.js";
import { loadSettings } from "./state/settings.js";
import { exclusively, keepFromPages, onProblem } from "./state/storage.js";
import { Problem } from "./ui/controls.js";
import { messageOf, sentence } from "./ui/errors.js";
import { LANGUAGE } from "./ui/language.js";
import { App } from "./views/App.js";
import { Unlock } from "./views/Unlock.js";

onProblem((text) => {
  problem.value = text;
});
document.documentElement.lang = LANGUAGE;

/** Resolves once the disk can be read, whichever window has unlocked it. */
function diskIsOpen(): Promise<void> {
  return new Promise((resolve) => {
    async function check(): Promise<void> {
      try {
        const state = await openDisk();
        if (state !== "open") return render(<Unlock state={state} />, document.body);
        chrome.storage.onChanged.removeListener(check);
        resolve();
      } catch (error) {
        render(<Problem text={sentence(messageOf(error))} />, document.body);
      }
    }
    chrome.storage.onChanged.addListener(check);
    void check();
  });
}

await diskIsOpen();
const ownWindow = chrome.windows.getCurrent().then(({ id = -1 }) => id);
await Promise.all([
  loadSettings(),
  loadPanel(ownWindow, loadChats()),
  ownWindow.then(followTabs),
  loadProfile(),
  loadRecordings(),
]);
render(<App />, document.body);
performance.mark("ready");

addEventListener("keydown", ({ key, defaultPrevented, isComposing, target }) => {
  if (key !== "Escape" || defaultPrevented || isComposing) return;
  running.value?.stop();
  void endMode();
  // Leaving a form would lose what is typed in it.
  const fields = document.querySelectorAll<HTMLInputElement>(
    "form :is(textarea, input:not([type=checkbox]))",
  );
  const isEditing =
    (target as Element).closest("form, input") || [...fields].some(({ value }) => value);
  if (view.value.name !== "chat" && !isEditing) show("chat");
});

// These load the wasm module, so they wait until the panel has been drawn once.
await Promise.allSettled([dropOrigin(), keepFromPages()]);
followModel();
followServers();
followTint();
followPassphrase();
attempt(loadAgents());
attempt(exclusively(removeLeftovers));

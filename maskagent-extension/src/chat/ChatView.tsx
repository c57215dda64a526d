// The chat page: the agent's tabs, the transcript, the status line and the message box.

import { useSignal } from "@preact/signals";
import { Globe, LoaderCircle, Lock, X } from "lucide";
import { restrictionOf } from "maskagent/chrome";
import { useEffect } from "preact/hooks";
import { prompts } from "../agent/prompts.js";
import { running, status } from "../agent/running.js";
import { mode } from "../page/modes.js";
import { currentTab, hostOf, isOwnPage, tabs } from "../page/tabs.js";
import { chat } from "../state/chats.js";
import { attempt } from "../state/panel.js";
import { Icon, IconButton } from "../ui/controls.js";
import { t } from "../ui/language.js";
import { Composer } from "./Composer.js";
import { Transcript } from "./Transcript.js";

function TabsBar() {
  const agentTabs = tabs.value.filter(({ id }) => chat.value.tabs.includes(id));
  if (agentTabs.length === 0) return null;
  const close = (...ids: number[]) => attempt(chrome.tabs.remove(ids));
  return (
    <section class="tabs" aria-label={t("Tabs that the agent opened")}>
      <ul class="chips">
        {agentTabs.map(({ id, title, url, isCurrent }) => (
          <li key={id} class="chip">
            <button
              type="button"
              class="link"
              aria-current={isCurrent}
              title={url}
              onClick={() => chrome.tabs.update(id, { active: true })}
            >
              {title || hostOf(url)}
            </button>
            <IconButton
              icon={X}
              label={t("Close $1", title || hostOf(url))}
              onClick={() => close(id)}
            />
          </li>
        ))}
      </ul>
      <button type="button" class="small" onClick={() => close(...agentTabs.map(({ id }) => id))}>
        {t("Close all")}
      </button>
    </section>
  );
}

/** Outside the live region, so that a screen reader does not count along. */
function Seconds({ since }: { since: number }) {
  const now = useSignal(Date.now());
  useEffect(() => {
    const timer = setInterval(() => (now.value = Date.now()), 1000);
    return () => clearInterval(timer);
  }, [now]);
  const seconds = Math.floor((now.value - since) / 1000);
  return seconds >= 3 ? <span aria-hidden="true">{t("$1 s", seconds)}</span> : null;
}

function idleText(): string {
  const tab = currentTab.value;
  if (mode.value?.name === "pick") return t("Click an element in the page. Esc cancels.");
  if (mode.value) return t("Type in the page. Esc ends editing.");
  if (!tab || isOwnPage(tab)) return t("No page is shared");
  return restrictionOf(tab.url)
    ? t("This page cannot be read. You can still chat.")
    : hostOf(tab.url);
}

function Status() {
  const run = running.value;
  const { text, since } = status.value;
  const tab = currentTab.value;
  const isAway = run?.tab && run.tab.id !== tab?.id && !chat.value.tabs.includes(tab?.id ?? -1);
  let doing = text;
  if (run && run.chat !== chat.value.id) doing = t("$1 in another chat", text);
  else if (isAway) doing = t("$1 in its own tab", text);
  let icon = Lock;
  if (run) icon = LoaderCircle;
  else if (tab && !restrictionOf(tab.url)) icon = Globe;
  const runText = prompts.value.length > 0 ? t("Waiting for you") : doing;
  return (
    <div class={`status ${run && prompts.value.length === 0 ? "busy" : ""}`}>
      <Icon of={icon} />
      <span role="status">{run ? runText : idleText()}</span>
      {run && prompts.value.length === 0 && <Seconds since={since} />}
    </div>
  );
}

/** A stream would be read out in scraps, so a screen reader gets each reply once it is whole. */
function Announcer() {
  const heard = useSignal("");
  const run = running.value;
  useEffect(
    () => () => {
      const reply = chat.value.messages.find(({ id }) => id === run?.reply);
      if (reply) heard.value = `${reply.text.slice(0, 1000)} ${reply.problem ?? ""}`;
    },
    [run, heard],
  );
  return (
    <p class="unseen" aria-live="polite">
      {heard.value}
    </p>
  );
}

export function ChatView() {
  return (
    <main class="chat">
      <TabsBar />
      <Transcript key={chat.value.id} chat={chat.value} />
      <Announcer />
      <Status />
      <Composer />
    </main>
  );
}

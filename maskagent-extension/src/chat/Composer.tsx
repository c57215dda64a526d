// The message box, with its attachments and the list of agents that `@` opens.

import { useSignal } from "@preact/signals";
import { ArrowUp, Bot, Paperclip, Square } from "lucide";
import { h } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { send } from "../agent/jobs.js";
import { running } from "../agent/running.js";
import { type Agent, agents, shownName } from "../state/agents.js";
import { changeChat, chat, saveToDisk } from "../state/chats.js";
import { attached, attempt, draft } from "../state/panel.js";
import { Chip, Icon, singleClick } from "../ui/controls.js";
import { t, translated } from "../ui/language.js";
import { ModelPicker } from "./ModelPicker.js";
import { Toolbar } from "./Toolbar.js";

/** An `@` that begins a word at the end of the text, and what follows it. */
const MENTION = /(^|\s)@([^@\n]{0,40})$/;

export function setAgent(agent: string | undefined): void {
  const { id } = chat.value;
  attempt(changeChat(id, () => ({ agent })).then(() => saveToDisk(id)));
}

function Attachments() {
  const { agent } = chat.value;
  if (!agent && attached.value.length === 0) return null;
  const pictures = attached.value.filter(({ picture }) => picture);
  return (
    <>
      {pictures.length > 0 && (
        <div class="row wrap">
          {pictures.map(({ picture, label }) => (
            <a
              key={picture}
              class="picture"
              href={picture}
              download="masked.png"
              title={t("Save this picture")}
            >
              <img src={picture} alt={t("$1, masked. Save it", label)} />
            </a>
          ))}
        </div>
      )}
      {attached.value.map(({ note }) => note && h("small", { role: "status" }, note))}
      <ul class="chips" aria-label={t("With this message")}>
        {agent && <Chip icon={Bot} label={shownName(agent)} remove={() => setAgent(undefined)} />}
        {attached.value.map((item, index) => (
          <Chip
            key={index}
            icon={Paperclip}
            label={item.label}
            remove={() => (attached.value = attached.value.filter((other) => other !== item))}
          />
        ))}
      </ul>
    </>
  );
}

export function Composer() {
  const active = useSignal(0);
  const hasUsedArrows = useSignal(false);
  const dismissed = useSignal<string | null>(null);
  const box = useRef<HTMLTextAreaElement>(null);
  const wanted =
    dismissed.value === draft.value ? undefined : MENTION.exec(draft.value)?.[2]?.toLowerCase();
  const matches =
    wanted === undefined
      ? []
      : agents.value.filter(({ name }) =>
          ` ${name} ${shownName(name)}`.toLowerCase().includes(` ${wanted}`),
        );
  const at = Math.min(active.value, matches.length - 1);

  useEffect(() => box.current?.focus(), []);
  useEffect(
    () => document.getElementById(`agent-${at}`)?.scrollIntoView({ block: "nearest" }),
    [at],
  );

  function choose({ name }: Agent): void {
    draft.value = draft.value.replace(MENTION, "$1");
    active.value = 0;
    hasUsedArrows.value = false;
    setAgent(name);
    box.current?.focus();
  }

  function onKeyDown(event: KeyboardEvent): void {
    const { key } = event;
    const match = matches[at];
    // After other words, "@api" is more often a handle than an agent, so Enter sends it as it is.
    const isChoosing = hasUsedArrows.value || draft.value.trimStart().lastIndexOf("@") === 0;
    if (event.isComposing || event.shiftKey) return;
    if (match && (key === "ArrowDown" || key === "ArrowUp")) {
      active.value = (at + (key === "ArrowDown" ? 1 : matches.length - 1)) % matches.length;
      hasUsedArrows.value = true;
    } else if (match && (key === "Tab" || (key === "Enter" && isChoosing))) choose(match);
    else if (match && key === "Escape") dismissed.value = draft.value;
    else if (key !== "Enter") return;
    else if (!running.value) attempt(send());
    event.preventDefault();
  }

  return (
    <div class="composer">
      {matches.length > 0 && (
        <div class="picker" id="agents" role="listbox" aria-label={t("Agents")} tabIndex={0}>
          {matches.map((agent, index) => (
            // biome-ignore lint/a11y/useKeyWithClickEvents: the keys are those of the message box
            <div
              key={agent.name}
              id={`agent-${index}`}
              role="option"
              tabIndex={-1}
              aria-selected={index === at}
              onClick={() => choose(agent)}
            >
              <b>{shownName(agent.name)}</b>
              <small>{translated(agent.description)}</small>
            </div>
          ))}
        </div>
      )}
      <Attachments />
      <textarea
        id="message"
        ref={box}
        aria-label={t("Goal or message")}
        aria-autocomplete="list"
        aria-controls={matches.length > 0 ? "agents" : undefined}
        aria-activedescendant={matches.length > 0 ? `agent-${at}` : undefined}
        placeholder={t("Ask, or say what to do. @ picks an agent.")}
        spellcheck={false}
        value={draft.value}
        onInput={({ currentTarget }) => {
          draft.value = currentTarget.value;
          hasUsedArrows.value = false;
        }}
        onKeyDown={onKeyDown}
      />
      <Toolbar />
      <div class="row">
        <ModelPicker />
        <button
          type="button"
          class={running.value ? "danger" : "primary"}
          aria-disabled={!running.value && !draft.value.trim()}
          onClick={singleClick(() => (running.value ? running.value.stop() : attempt(send())))}
        >
          <Icon of={running.value ? Square : ArrowUp} />
          {running.value ? t("Stop") : t("Run")}
        </button>
      </div>
    </div>
  );
}

// One message of a chat: the user's text, or a reply with its steps.

import { Check, CircleHelp, Eye, LoaderCircle, Pencil, Save, X } from "lucide";
import type { Recording } from "maskagent";
import { h } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { canTakeBack, takeBack } from "../agent/jobs.js";
import { liveAnswer } from "../agent/running.js";
import { openPreview, sourcesOf } from "../preview/link.js";
import { chat } from "../state/chats.js";
import { attempt, view } from "../state/panel.js";
import { addRecording, recordings } from "../state/recordings.js";
import type { StepLine, Message as Stored } from "../state/records.js";
import { Icon, Masked } from "../ui/controls.js";
import { asList, t } from "../ui/language.js";
import { htmlBlocks, type Rendering, rendered } from "./markdown.js";

/** "elsewhere" is for a run in another window's panel. */
export type Progress = "here" | "elsewhere" | "ended";

function Markdown({ text, ...rendering }: Rendering & { text: string }) {
  const holder = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    // Blocks that are as they were stay, with any selection or click that is under way in them.
    const container = holder.current as HTMLElement;
    const fresh = [...rendered(text, rendering).children];
    const changed = fresh.findIndex(
      (block, index) => !block.isEqualNode(container.children[index] ?? null),
    );
    const kept = changed < 0 ? fresh.length : changed;
    while (container.children.length > kept) container.lastElementChild?.remove();
    container.append(...fresh.slice(kept));
  }, [text, rendering.masked]);
  return <div class="markdown" ref={holder} />;
}

function LiveText() {
  const preview = () =>
    attempt(openPreview(chat.value.id, undefined, htmlBlocks(liveAnswer.value.masked).at(-1)));
  return <Markdown {...liveAnswer.value} preview={preview} />;
}

function asEnded({ text, state }: StepLine): StepLine {
  if (state === "asking")
    return { state: "failed", text: t("$1 was not done: the question got no answer.", text) };
  if (state === "unknown")
    return {
      state,
      text: t("$1 was interrupted. It may have happened, so check before you repeat it.", text),
    };
  return { state, text };
}

function Step({ isOver, ...line }: StepLine & { isOver: boolean }) {
  const { text, state } = isOver ? asEnded(line) : line;
  const isBusy = !isOver && (state === "unknown" || state === "asking");
  const icon = { ok: Check, failed: X, unknown: CircleHelp, asking: CircleHelp }[state];
  return (
    <li class={isBusy ? "busy" : state}>
      <Icon of={isBusy ? LoaderCircle : icon} />
      <span>
        <Masked text={text} />
      </span>
    </li>
  );
}

function SaveRecording({ id, recording }: { id: string; recording: Recording }) {
  const isSaved = recordings.value.some((saved) => saved.id === id);
  return (
    <button
      type="button"
      class="link"
      disabled={isSaved}
      onClick={() => attempt(addRecording(recording, id))}
    >
      <Icon of={isSaved ? Check : Save} />
      {isSaved ? t("Saved to recordings") : t("Save as recording")}
    </button>
  );
}

export function Message({
  message,
  progress,
  isLast,
}: {
  message: Stored;
  progress: Progress;
  isLast: boolean;
}) {
  const { id, text, steps = [], notes = [], attached = [], open } = message;
  if (message.from === "user") {
    return (
      <article class="said" aria-label={t("You")}>
        {text}
        {attached.length > 0 && <small>{t("Attached: $1", asList(attached))}</small>}
      </article>
    );
  }
  const isOver = !open || progress === "ended";
  const problem =
    open && isOver
      ? t("The panel or the browser was closed, which interrupted this run.")
      : message.problem;
  const preview = (index: number) => attempt(openPreview(chat.value.id, sourcesOf(message)[index]));
  return (
    <article class="reply" aria-label="MaskAgent" aria-busy={!isOver}>
      {notes.map((note) => h("p", { class: "muted" }, note))}
      {steps.length > 0 && (
        <ol class="steps">{steps.map((step) => h(Step, { ...step, isOver }))}</ol>
      )}
      {open && progress === "here" && <LiveText />}
      {open && progress === "elsewhere" && (
        <p class="muted">{t("This is running in another window.")}</p>
      )}
      {text && !(open && progress === "here") && (
        <Markdown
          text={text}
          masked={message.masked}
          preview={message.masked ? preview : undefined}
        />
      )}
      {problem && <p class={problem === t("Stopped.") ? "muted" : "problem"}>{problem}</p>}
      <div class="row wrap">
        <button
          type="button"
          class="link"
          onClick={() => (view.value = { name: "seen", reply: id })}
        >
          <Icon of={Eye} />
          {t("What the model saw")}
        </button>
        {message.recording && <SaveRecording id={id} recording={message.recording} />}
        {problem && isLast && steps.length === 0 && canTakeBack(id) && (
          <button type="button" class="link" onClick={() => attempt(takeBack())}>
            <Icon of={Pencil} />
            {t("Edit and send again")}
          </button>
        )}
      </div>
    </article>
  );
}

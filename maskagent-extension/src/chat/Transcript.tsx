// The scrolling list of a chat's messages and open prompts.

import { useSignal } from "@preact/signals";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { lockName } from "../agent/options.js";
import { prompts } from "../agent/prompts.js";
import { running } from "../agent/running.js";
import { draft } from "../state/panel.js";
import type { Chat, Message as Stored } from "../state/records.js";
import { Masked } from "../ui/controls.js";
import { t } from "../ui/language.js";
import { Message, type Progress } from "./Message.js";
import { PromptCard } from "./Prompts.js";
import { Setup } from "./Setup.js";

/** A long chat appears from its end, this many messages at a time. */
const BATCH = 8;
const EXAMPLES = [
  t("Summarise this page"),
  t("Fill out this contact form"),
  t("Extract the main article text"),
];

function Kept(props: { message: Stored; progress: Progress; isLast: boolean }) {
  // Each reading of the storage gives new objects, so they are compared by their content.
  return useMemo(() => <Message {...props} />, [JSON.stringify(props)]);
}

function Welcome() {
  const use = (text: string) => {
    draft.value = text;
    document.getElementById("message")?.focus();
  };
  return (
    <div class="welcome">
      <img src="icons/icon.svg" alt="" width="48" height="48" />
      <h2>{t("What shall we do on this page?")}</h2>
      <p class="muted">
        <Masked
          text={t(
            "The model sees [EMAIL_1] where you see your address. Real values are put back here, on your side.",
          )}
        />
      </p>
      {EXAMPLES.map((text) => (
        <button type="button" key={text} onClick={() => use(text)}>
          {text}
        </button>
      ))}
    </div>
  );
}

export function Transcript({ chat: { id, messages } }: { chat: Chat }) {
  const first = useSignal(Math.max(messages.length - BATCH, 0));
  const isHeld = useSignal(false);
  const scroller = useRef<HTMLDivElement>(null);
  const last = messages.at(-1);
  const reply = running.value?.reply;

  useEffect(() => {
    if (first.value === 0) return;
    const idle = requestIdleCallback(() => (first.value = Math.max(first.value - BATCH, 0)), {
      timeout: 200,
    });
    return () => cancelIdleCallback(idle);
  }, [first, first.value]);
  useEffect(() => scroller.current?.scrollTo({ top: 0 }), [last?.id, prompts.value.length]);
  useEffect(() => {
    if (!last?.open || last.id === reply) return;
    // The other window's panel may close, which leaves no word in the storage.
    async function check(): Promise<void> {
      const { held = [] } = await navigator.locks.query();
      isHeld.value = held.some(({ name }) => name === lockName(id));
    }
    const timer = setInterval(check, 1000);
    void check();
    return () => clearInterval(timer);
  }, [id, last, reply, isHeld]);

  const progressOf = (message: Stored): Progress => {
    if (message.id === reply) return "here";
    return message === last && isHeld.value ? "elsewhere" : "ended";
  };
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
    <section class="transcript" ref={scroller} tabIndex={0} aria-label={t("Messages")}>
      <div>
        {messages.length === 0 && <Welcome />}
        {messages.slice(first.value).map((message) => (
          <Kept
            key={message.id}
            message={message}
            progress={progressOf(message)}
            isLast={message === last}
          />
        ))}
        {prompts.value.map((prompt) => (
          <PromptCard key={prompt.id} prompt={prompt} />
        ))}
        {!running.value && <Setup />}
      </div>
    </section>
  );
}

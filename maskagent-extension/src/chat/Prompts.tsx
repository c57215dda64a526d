// Questions, confirmations and requests for access, in the chat.

import type { Confirmation, Question } from "maskagent";
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Open } from "../agent/prompts.js";
import { isAboutDetails, type Verdict } from "../agent/turn.js";
import { request } from "../page/access.js";
import { Field, Form, Masked } from "../ui/controls.js";

type Answer = Open["answer"];

function Card({ title, children }: { title: string; children: ComponentChildren }) {
  const card = useRef<HTMLDivElement>(null);
  // The card takes the focus, not one of its buttons, so that a key meant for the message cannot answer.
  useEffect(() => {
    const typed =
      document.activeElement instanceof HTMLTextAreaElement && document.activeElement.value;
    if (!typed) card.current?.focus();
  }, []);
  return (
    <div class="card asking stack" role="alertdialog" aria-label={title} tabIndex={-1} ref={card}>
      <h2>{title}</h2>
      {children}
    </div>
  );
}

function Choices({ of, answer }: { of: [label: string, value: unknown][]; answer: Answer }) {
  return (
    <div class="row wrap">
      {of.map(([label, value]) => (
        <button type="button" key={label} onClick={() => answer(value)}>
          {label}
        </button>
      ))}
    </div>
  );
}

function wordingOf(
  confirmation: Confirmation,
): [title: string, once: string, always: string, deny: string] {
  const { reason, site } = confirmation;
  if (isAboutDetails(confirmation)) {
    return [
      `Give your details to ${site}?`,
      "Allow for this task",
      "Always on this site",
      "Don't allow",
    ];
  }
  if (reason === "tool") {
    return [`Send real values to ${site}?`, "Allow once", "Always in this chat", "Don't send them"];
  }
  return ["Allow this?", "Allow once", "Always here, in this chat", "Don't allow"];
}

function Confirm({ confirmation, answer }: { confirmation: Confirmation; answer: Answer }) {
  const { reason, site, action, concern, canRemember } = confirmation;
  const [title, once, always, deny] = wordingOf(confirmation);
  const verdicts: [string, Verdict][] = [
    [deny, "deny"],
    [once, "once"],
  ];
  if (canRemember) verdicts.push([always, "always"]);
  const place = reason === "tool" ? "" : ` on ${site}`;
  const warning = isAboutDetails(confirmation) ? "" : ` ${concern}`;
  return (
    <Card title={title}>
      <p>
        <Masked text={`The agent wants to ${action}${place}.${warning}`} />
      </p>
      <Choices of={verdicts} answer={answer} />
    </Card>
  );
}

function Ask({
  question: { text, kind, choices },
  answer,
}: {
  question: Question;
  answer: Answer;
}) {
  const submit = (values: Record<string, string>) =>
    answer(kind === "text" ? values.answer : Object.values(values));
  const single: [string, unknown][] =
    kind === "one"
      ? choices.map((choice) => [choice, choice])
      : [
          ["Yes", true],
          ["No", false],
        ];
  return (
    <Card title="The model asks">
      <p>{text}</p>
      {kind === "one" || kind === "yes_no" ? (
        <Choices of={[...single, ["Skip", null]]} answer={answer} />
      ) : (
        <Form submit={submit}>
          {kind === "text" && (
            <Field label="Your answer" name="answer" hint="It is masked like the page." required />
          )}
          {choices.map((choice, index) => (
            <label key={choice} class="row">
              <input type="checkbox" name={`choice ${index}`} value={choice} /> {choice}
            </label>
          ))}
          <div class="row">
            <button type="submit" class="primary">
              Answer
            </button>
            <button type="button" onClick={() => answer(null)}>
              Skip
            </button>
          </div>
        </Form>
      )}
    </Card>
  );
}

export function PromptCard({ prompt }: { prompt: Open }) {
  const answer: Answer = (value) => {
    prompt.answer(value);
    document.getElementById("message")?.focus();
  };
  if (prompt.type === "confirm")
    return <Confirm confirmation={prompt.confirmation} answer={answer} />;
  if (prompt.type === "question") return <Ask question={prompt.question} answer={answer} />;
  return (
    <Card title="Access needed">
      <p>{prompt.why}</p>
      <div class="row">
        <button
          type="button"
          class="primary"
          onClick={() => request(prompt.pattern).then(answer, () => answer(false))}
        >
          Give access
        </button>
        <button type="button" onClick={() => answer(false)}>
          Not now
        </button>
      </div>
    </Card>
  );
}

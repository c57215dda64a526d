// Questions, confirmations and requests for access, in the chat.

import type { Confirmation, Question } from "maskagent";
import { type ComponentChildren, h } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { type Choice, isAboutDetails } from "../agent/confirming.js";
import type { Open, Released } from "../agent/prompts.js";
import { request } from "../page/access.js";
import { Field, Form, Masked } from "../ui/controls.js";
import { t, translated } from "../ui/language.js";

type Answer = Open["answer"];

function Card({ title, children }: { title: string; children: ComponentChildren }) {
  const card = useRef<HTMLDivElement>(null);
  // The card takes the focus, not one of its buttons, so that a key meant for the message cannot answer.
  useEffect(() => {
    const typed =
      document.activeElement instanceof HTMLTextAreaElement && document.activeElement.value;
    if (!typed) card.current?.focus();
    return () => {
      if (document.activeElement === document.body) document.getElementById("message")?.focus();
    };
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

type Wording = [title: string, once: string, always: string, deny: string];

function wordingOf(confirmation: Confirmation): Wording {
  const { reason, site } = confirmation;
  if (isAboutDetails(confirmation))
    return [
      t("Give your details to $1?", site),
      t("Allow for this task"),
      t("Always on this site"),
      t("Don't allow"),
    ];
  if (reason === "tool")
    return [
      t("Send real values to $1?", site),
      t("Allow once"),
      t("Always in this chat"),
      t("Don't send them"),
    ];
  return [
    t("Allow this on $1?", site),
    t("Allow once"),
    t("Always here, in this chat"),
    t("Don't allow"),
  ];
}

/** The library says what would be done in English, beginning with a verb. */
function intention(action: string): string {
  const [, verb = "", rest = ""] = /^(\w+) (.*?),?$/s.exec(action) ?? [];
  return t("The agent wants to $1 $2.", translated(verb), rest);
}

function Values({ lead, lines }: { lead: string; lines: string[] }) {
  if (lines.length === 0) return null;
  return (
    <div>
      {lead}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls */}
      <ul class="released" tabIndex={0}>
        {lines.map((line) => h("li", null, line))}
      </ul>
    </div>
  );
}

function Confirm({
  confirmation,
  values,
  answer,
}: {
  confirmation: Confirmation;
  values: Released;
  answer: Answer;
}) {
  const { action, concern, canRemember } = confirmation;
  const [title, once, always, deny] = wordingOf(confirmation);
  const choices: [string, Choice][] = [
    [deny, "deny"],
    [once, "once"],
  ];
  if (canRemember) choices.push([always, "always"]);
  const entries = values.now.map(({ value, place }) => t("$1 into $2", value, translated(place)));
  return (
    <Card title={title}>
      {entries.length === 0 && (
        <p>
          <Masked text={intention(action)} />
        </p>
      )}
      <Values lead={t("The agent wants to put:")} lines={entries} />
      <Values lead={t("A yes also lets the site have:")} lines={values.later} />
      {!isAboutDetails(confirmation) && <p>{translated(concern)}</p>}
      <Choices of={choices} answer={answer} />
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
          [t("Yes"), true],
          [t("No"), false],
        ];
  return (
    <Card title={t("The model asks")}>
      <p>{text}</p>
      {kind === "one" || kind === "yes_no" ? (
        <Choices of={[...single, [t("Skip"), null]]} answer={answer} />
      ) : (
        <Form submit={submit}>
          {kind === "text" && (
            <Field
              label={t("Your answer")}
              name="answer"
              hint={t("It is masked like the page.")}
              required
            />
          )}
          {choices.map((choice, index) => (
            <label key={choice} class="row">
              <input type="checkbox" name={`choice ${index}`} value={choice} /> {choice}
            </label>
          ))}
          <div class="row">
            <button type="submit" class="primary">
              {t("Answer")}
            </button>
            <button type="button" onClick={() => answer(null)}>
              {t("Skip")}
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
    return <Confirm confirmation={prompt.confirmation} values={prompt.values} answer={answer} />;
  if (prompt.type === "question") return <Ask question={prompt.question} answer={answer} />;
  return (
    <Card title={t("Access needed")}>
      <p>{prompt.why}</p>
      <div class="row">
        <button
          type="button"
          class="primary"
          onClick={() => request(prompt.pattern).then(answer, () => answer(false))}
        >
          {t("Give access")}
        </button>
        <button type="button" onClick={() => answer(false)}>
          {t("Not now")}
        </button>
      </div>
    </Card>
  );
}

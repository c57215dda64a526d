// "What the model saw": each request exactly as it was sent.

import { useSignal } from "@preact/signals";
import { type ModelRequest, renderReport } from "maskagent";
import { h } from "preact";
import { useEffect } from "preact/hooks";
import { auditOf, audits } from "../agent/audits.js";
import { attempt } from "../state/panel.js";
import type { Entry } from "../state/records.js";
import { settings } from "../state/settings.js";
import { Masked } from "../ui/controls.js";
import { download } from "../ui/files.js";
import { t } from "../ui/language.js";
import { rule } from "./Privacy.js";

const ROLES = {
  system: t("Instructions"),
  user: t("Earlier message"),
  assistant: t("Earlier reply"),
};

function Text({ title, text, open }: { title: string; text: string; open?: boolean }) {
  return (
    <details open={open}>
      <summary>{title}</summary>
      <pre>
        <Masked text={text} />
      </pre>
    </details>
  );
}

function Request({ messages, schema, tools }: ModelRequest) {
  const last = messages.at(-1);
  return (
    <>
      {messages
        .slice(0, -1)
        .map(({ role, content }) => h(Text, { title: ROLES[role], text: content }))}
      <Text
        title={tools ? t("Tools") : t("Form of the reply")}
        text={JSON.stringify(tools ?? schema)}
      />
      <Text title={t("Sent")} text={last?.content ?? ""} open />
      {last?.images?.map((png) =>
        h("img", { src: `data:image/png;base64,${png}`, alt: t("The masked picture") }),
      )}
    </>
  );
}

function stepsOf(entries: Entry[]): Entry[][] {
  const steps: Entry[][] = [[]];
  for (const entry of entries) {
    if (["request", "reply", "step"].includes(entry.type)) steps.at(-1)?.push(entry);
    if (entry.type === "step") steps.push([]);
  }
  return steps.filter((step) => step.length > 0);
}

async function saveReport(entries: Entry[]): Promise<void> {
  const html = await renderReport(entries.map((entry) => JSON.stringify(entry)).join("\n"));
  download("maskagent-report.html", html, "text/html");
}

export function Seen({ reply }: { reply: string }) {
  const entries = useSignal<Entry[] | null>(null);
  const selected = useSignal("");
  useEffect(() => void auditOf(reply).then((log) => (entries.value = log)), [reply, audits.value]);
  useEffect(() => {
    const note = () => (selected.value = String(getSelection()).trim());
    document.addEventListener("selectionchange", note);
    return () => document.removeEventListener("selectionchange", note);
  }, [selected]);
  const loaded = entries.value;
  const text = selected.value;
  if (!loaded) return null;
  const steps = stepsOf(loaded);
  if (steps.length === 0) {
    const isKnown = loaded.length > 0;
    return (
      <p class="muted">
        {isKnown
          ? t("Nothing was sent to the model.")
          : t(
              "There is no record for this reply. Records stay in memory, and only while there is room.",
            )}
      </p>
    );
  }
  return (
    <>
      <p class="muted">
        {t(
          "This is all that was sent. If something should have been hidden, select it. What you always hide is kept on this computer.",
        )}
      </p>
      {steps.map((step, index) => (
        <section key={index} class="seen">
          <h2>{t("Step $1", index + 1)}</h2>
          {step.length === 1 && step[0]?.type === "step" && (
            <p class="muted">{t("The model was not asked.")}</p>
          )}
          {step.map((entry) =>
            entry.type === "request"
              ? h(Request, entry.request)
              : entry.type === "reply" &&
                h(Text, { title: t("Reply"), text: entry.text, open: true }),
          )}
        </section>
      ))}
      <button type="button" onClick={() => attempt(saveReport(loaded))}>
        {t("Save as a report")}
      </button>
      {text && text.length <= 500 && (
        <button
          type="button"
          class="primary floating"
          disabled={settings.value.terms.includes(text)}
          onClick={() => attempt(rule("terms", text))}
        >
          <span>
            {settings.value.terms.includes(text)
              ? t("Hidden from now on")
              : t("Always hide “$1”", text)}
          </span>
        </button>
      )}
    </>
  );
}

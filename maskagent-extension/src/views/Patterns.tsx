// The part of the settings in which patterns are added, edited and tried.

import { useSignal } from "@preact/signals";
import { Pencil } from "lucide";
import { createRedactor } from "maskagent";
import { changeChecked } from "../agent/options.js";
import { attempt } from "../state/panel.js";
import type { Settings } from "../state/records.js";
import { changeSettings, settings } from "../state/settings.js";
import { DeleteButton, Field, Form, IconButton, Masked, Section } from "../ui/controls.js";
import { messageOf } from "../ui/errors.js";
import { t } from "../ui/language.js";

type Patterns = Settings["patterns"];

/** A kind has one pattern, so a further one for CUSTOMER_ID becomes CUSTOMER_ID2. */
function unusedKind(name: string, patterns: Patterns): string {
  const wanted = name.trim().toUpperCase().replace(/[ -]+/g, "_");
  let kind = wanted;
  for (let number = 2; Object.hasOwn(patterns, kind); number++) kind = `${wanted}${number}`;
  return kind;
}

function without(patterns: Patterns, kind: string | undefined): Patterns {
  return Object.fromEntries(Object.entries(patterns).filter(([other]) => other !== kind));
}

/** The sample as the model would get it, if only this pattern applied. */
async function tried(name: string, pattern: string, sample: string): Promise<string> {
  const kind = unusedKind(name, {}) || "PATTERN";
  const redactor = await createRedactor({ kinds: [kind], patterns: { [kind]: pattern } });
  const masked = redactor.mask(sample);
  redactor.close();
  return masked === sample ? t("The pattern finds nothing in the sample.") : masked;
}

function Editor({ kind, close }: { kind?: string; close(): void }) {
  const outcome = useSignal("");
  async function save({ name = "", pattern = "" }: Record<string, string>): Promise<void> {
    await changeChecked(({ patterns }) => {
      const others = without(patterns, kind);
      return { patterns: { ...others, [unusedKind(name, others)]: pattern } };
    });
    outcome.value = "";
    close();
  }
  async function trySample({
    name = "",
    pattern = "",
    sample = "",
  }: Record<string, string>): Promise<void> {
    outcome.value = pattern && sample ? await tried(name, pattern, sample).catch(messageOf) : "";
  }
  return (
    <Form submit={save} input={trySample}>
      <Field
        label={t("Kind")}
        name="name"
        value={kind}
        placeholder="CUSTOMER_ID"
        required
        focused={kind !== undefined}
      />
      <Field
        label={t("Regular expression")}
        name="pattern"
        value={kind && settings.value.patterns[kind]}
        placeholder="CUST-\d{4}"
        required
      />
      <Field
        label={t("Sample text")}
        name="sample"
        rows={2}
        hint={t("To try the pattern on. It is neither kept nor sent.")}
      />
      <p class="sample" role="status">
        <Masked text={outcome.value} />
      </p>
      <div class="row">
        <button type="submit">{kind ? t("Save") : t("Add pattern")}</button>
        {kind && (
          <button type="button" onClick={close}>
            {t("Cancel")}
          </button>
        )}
      </div>
    </Form>
  );
}

export function Patterns() {
  const editing = useSignal<string | undefined>(undefined);
  const remove = (kind: string) =>
    attempt(changeSettings(({ patterns }) => ({ patterns: without(patterns, kind) })));
  return (
    <Section title={t("Custom patterns")}>
      <ul class="stack">
        {Object.entries(settings.value.patterns).map(([kind, pattern]) => (
          <li key={kind} class="card row">
            <code class="grow">{`${kind}: ${pattern}`}</code>
            <IconButton
              icon={Pencil}
              label={t("Edit $1", kind)}
              onClick={() => (editing.value = kind)}
            />
            <DeleteButton name={kind} remove={() => remove(kind)} />
          </li>
        ))}
      </ul>
      <Editor key={editing.value} kind={editing.value} close={() => (editing.value = undefined)} />
    </Section>
  );
}

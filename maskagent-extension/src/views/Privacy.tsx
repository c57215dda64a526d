// The page that shows what a chat has masked, and what is always or never hidden.

import { useSignal } from "@preact/signals";
import type { Hidden } from "maskagent";
import { useEffect } from "preact/hooks";
import { changeChecked, lookInto } from "../agent/options.js";
import { running } from "../agent/running.js";
import { tint, tinted } from "../page/masks.js";
import { selectedText } from "../page/modes.js";
import { currentTab } from "../page/tabs.js";
import { chat } from "../state/chats.js";
import { attempt } from "../state/panel.js";
import { listed, settings } from "../state/settings.js";
import { Chip, Field, Form, Section, Switch } from "../ui/controls.js";
import { t } from "../ui/language.js";
import { kindLabel } from "./kinds.js";

const MAX_ROWS = 200;

/** Moves a text to one of the two lists, and out of the other. */
export async function rule(list: "terms" | "keep", text: string): Promise<void> {
  if (text.trim().length < 2 || text.length > 500)
    throw new Error(t("Select or type 2 to 500 characters first"));
  const isSecret = await lookInto(chat.value, (guard) => guard.withoutSecrets(text) !== text);
  if (isSecret)
    throw new Error(
      t("That holds a password, card or key, which is hidden anyway and is not written to disk"),
    );
  await changeChecked((old) => ({
    ...listed(list === "terms" ? "keep" : "terms", false, text)(old),
    ...listed(list, true, text)(old),
  }));
}

function Rules({ list, title, label }: { list: "terms" | "keep"; title: string; label: string }) {
  return (
    <Section title={title} hint={t("This list is kept on this computer.")}>
      <ul class="chips">
        {settings.value[list].map((text) => (
          <Chip
            key={text}
            label={text}
            remove={() => attempt(changeChecked(listed(list, false, text)))}
          />
        ))}
      </ul>
      <Form class="row end wrap" submit={({ text = "" }) => rule(list, text.trim())}>
        <Field label={label} name="text" required />
        <button type="submit">{t("Add")}</button>
      </Form>
    </Section>
  );
}

function Value({ placeholder, value, own: isUsersOwn }: Hidden) {
  const isKept = value !== null && settings.value.keep.includes(value);
  return (
    <li class="value">
      <div>
        <mark>{placeholder}</mark> {value ?? <span class="muted">{t("not shown here")}</span>}
      </div>
      {value !== null && !isUsersOwn && (
        <button
          type="button"
          class="small"
          aria-label={t(isKept ? "Always hide $1" : "Never hide $1", value)}
          onClick={() => attempt(rule(isKept ? "terms" : "keep", value))}
        >
          {isKept ? t("Always hide") : t("Never hide")}
        </button>
      )}
    </li>
  );
}

export function Privacy() {
  const { saved, masked } = chat.value;
  const values = useSignal<Hidden[]>([]);
  useEffect(() => {
    if (saved) attempt(lookInto({ saved }, (guard) => (values.value = guard.hidden())));
  }, [saved, values]);
  return (
    <>
      <Switch
        label={t("Highlight masked values on the page")}
        hint={t("Only you see this. Nothing is sent.")}
        on={tinted.value !== null && tinted.value.id === currentTab.value?.id}
        disabled={running.value !== null}
        change={(on) => attempt(tint(on))}
      />
      <button
        type="button"
        onClick={() => attempt(selectedText().then((text) => rule("terms", text)))}
      >
        {t("Always hide the text selected in the page")}
      </button>
      <Section
        title={t("Masked in this chat")}
        hint={values.value.length === 0 ? t("Nothing yet.") : undefined}
      >
        <ul class="chips">
          {Object.entries(masked).map(([kind, count]) => (
            <li key={kind} class="badge">
              {kindLabel(kind)} <b>{count}</b>
            </li>
          ))}
        </ul>
        <ul>
          {values.value.slice(-MAX_ROWS).map((hidden, index) => (
            <Value key={index} {...hidden} />
          ))}
        </ul>
        {values.value.length > MAX_ROWS && (
          <p class="muted">{t("These are the latest $1.", MAX_ROWS)}</p>
        )}
      </Section>
      <Rules list="terms" title={t("Always hide")} label={t("Text to always hide")} />
      <Rules list="keep" title={t("Never hide")} label={t("Text to never hide")} />
    </>
  );
}

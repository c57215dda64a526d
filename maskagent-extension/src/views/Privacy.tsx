// The page that shows what a chat has masked, and what is always or never hidden.

import { useSignal } from "@preact/signals";
import { createGuard, type Hidden } from "maskagent";
import { useEffect } from "preact/hooks";
import { changeChecked } from "../agent/options.js";
import { running } from "../agent/turn.js";
import { tint, tinted } from "../page/masks.js";
import { selectedText } from "../page/modes.js";
import { currentTab } from "../page/tabs.js";
import { chat } from "../state/chats.js";
import { attempt } from "../state/panel.js";
import { profileData } from "../state/profile.js";
import { listed, settings } from "../state/settings.js";
import { Chip, Field, Form, Section, Switch } from "../ui/controls.js";
import { kindLabel } from "./kinds.js";

const MAX_ROWS = 200;

/** Moves a text to one of the two lists, and out of the other. */
export async function rule(list: "terms" | "keep", text: string): Promise<void> {
  if (text.trim().length < 2 || text.length > 500)
    throw new Error("Select or type 2 to 500 characters first");
  const guard = await createGuard(null, { saved: chat.value.saved, data: profileData() });
  const isSecret = guard.withoutSecrets(text) !== text;
  await guard.close();
  if (isSecret)
    throw new Error(
      "That holds a password, card or key, which is hidden anyway and is not written to disk",
    );
  await changeChecked({
    ...listed(list === "terms" ? "keep" : "terms", false, text),
    ...listed(list, true, text),
  });
}

function Rules({ list, title }: { list: "terms" | "keep"; title: string }) {
  return (
    <Section title={title} hint="This list is kept on this computer.">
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
        <Field label={`Text to ${title.toLowerCase()}`} name="text" required />
        <button type="submit">Add</button>
      </Form>
    </Section>
  );
}

function Value({ placeholder, value, own: isUsersOwn }: Hidden) {
  const isKept = value !== null && settings.value.keep.includes(value);
  return (
    <li class="value">
      <div>
        <mark>{placeholder}</mark> {value ?? <span class="muted">not shown here</span>}
      </div>
      {value !== null && !isUsersOwn && (
        <button
          type="button"
          class="small"
          aria-label={`${isKept ? "Always" : "Never"} hide ${value}`}
          onClick={() => attempt(rule(isKept ? "terms" : "keep", value))}
        >
          {isKept ? "Always hide" : "Never hide"}
        </button>
      )}
    </li>
  );
}

export function Privacy() {
  const { saved, masked } = chat.value;
  const values = useSignal<Hidden[]>([]);
  useEffect(() => {
    const reading = createGuard(null, { saved }).then((guard) => {
      values.value = guard.hidden();
      return guard.close();
    });
    attempt(reading);
  }, [saved, values]);
  return (
    <>
      <Switch
        label="Highlight masked values on the page"
        hint="Only you see this. Nothing is sent."
        on={tinted.value !== null && tinted.value.id === currentTab.value?.id}
        disabled={running.value !== null}
        change={(on) => attempt(tint(on))}
      />
      <button
        type="button"
        onClick={() => attempt(selectedText().then((text) => rule("terms", text)))}
      >
        Always hide the text selected in the page
      </button>
      <Section
        title="Masked in this chat"
        hint={values.value.length === 0 ? "Nothing yet." : undefined}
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
        {values.value.length > MAX_ROWS && <p class="muted">These are the latest {MAX_ROWS}.</p>}
      </Section>
      <Rules list="terms" title="Always hide" />
      <Rules list="keep" title="Never hide" />
    </>
  );
}

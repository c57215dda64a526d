// The page "My details", which holds the values that the agent fills in.

import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { attempt } from "../state/panel.js";
import { profile, saveProfile, secretKeys } from "../state/profile.js";
import { changeSettings, settings } from "../state/settings.js";
import { Field, Form, Section, Switch } from "../ui/controls.js";

const USUAL: Record<string, [label: string, example?: string]> = {
  name: ["Full name"],
  email: ["Email"],
  phone: ["Phone", "With the country's code"],
  address: ["Address", "Street, city, postcode, country"],
  birthday: ["Date of birth", "YYYY-MM-DD"],
};

/** An empty value takes the detail out. */
function set(key: string, value: string): Promise<void> {
  const all = new Map(profile.value.map((detail) => [detail.key, detail.value])).set(key, value);
  return saveProfile(
    [...all].map(([key, value]) => ({ key, value })).filter((detail) => detail.value),
  );
}

export function Profile() {
  const details = profile.value;
  const secret = useSignal<string[] | null>(null);
  useEffect(
    () => attempt(secretKeys(details).then((keys) => (secret.value = keys))),
    [details, secret],
  );
  const keys = new Set([...Object.keys(USUAL), ...details.map(({ key }) => key)]);
  return (
    <>
      <p class="muted">
        The agent fills in forms with these. The model gets only placeholders, and you confirm each
        site once.
      </p>
      {[...keys].map((key) => {
        const [label, example] = Object.hasOwn(USUAL, key) ? (USUAL[key] ?? []) : [];
        const isSecret = secret.value?.includes(key);
        return (
          <Field
            key={key}
            label={label ?? key}
            placeholder={example}
            type={(isSecret ?? !label) ? "password" : "text"}
            hint={isSecret ? "Forgotten when the browser closes." : undefined}
            value={details.find((detail) => detail.key === key)?.value}
            change={(value) => attempt(set(key, value))}
          />
        );
      })}
      <Section title="Add a detail" hint="To remove one, empty its field.">
        <Form submit={({ key = "", value = "" }) => set(key.trim().toLowerCase(), value.trim())}>
          <Field
            label="What it is"
            name="key"
            placeholder="Username, password, card number…"
            required
          />
          <Field label="Value" name="value" required />
          <button type="submit">Add</button>
        </Form>
      </Section>
      <Switch
        label="Keep my details on this computer"
        hint="Passwords, cards and keys are never written to disk. If off, all last until the browser closes."
        on={settings.value.keepProfile}
        change={(keepProfile) => attempt(changeSettings({ keepProfile }).then(() => saveProfile()))}
      />
    </>
  );
}

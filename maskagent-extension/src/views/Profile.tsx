// The page "My details", which holds the values that the agent fills in.

import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { changeWhatIsKept } from "../state/chats.js";
import { attempt } from "../state/panel.js";
import { profile, setDetail } from "../state/profile.js";
import { secretKeys } from "../state/secrets.js";
import { settings } from "../state/settings.js";
import { Field, Form, Section, Switch } from "../ui/controls.js";
import { t } from "../ui/language.js";

const USUAL: Record<string, [label: string, example?: string]> = {
  name: [t("Full name")],
  email: [t("Email")],
  phone: [t("Phone"), t("With the country's code")],
  address: [t("Address"), t("Street, city, postcode, country")],
  birthday: [t("Date of birth"), "YYYY-MM-DD"],
};

export function detailLabel(key: string): string {
  return (Object.hasOwn(USUAL, key) && USUAL[key]?.[0]) || key;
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
        {t(
          "The agent fills in forms with these. The model gets only placeholders, and you confirm each site once.",
        )}
      </p>
      {[...keys].map((key) => {
        const [label, example] = Object.hasOwn(USUAL, key) ? (USUAL[key] ?? []) : [];
        const isSecret = secret.value?.includes(key);
        return (
          <Field
            key={key}
            label={detailLabel(key)}
            placeholder={example}
            type={(isSecret ?? !label) ? "password" : "text"}
            hint={isSecret ? t("Forgotten when the browser closes.") : undefined}
            value={details.find((detail) => detail.key === key)?.value}
            change={(value) => attempt(setDetail(key, value))}
          />
        );
      })}
      <Section title={t("Add a detail")} hint={t("To remove one, empty its field.")}>
        <Form
          submit={({ key = "", value = "" }) => setDetail(key.trim().toLowerCase(), value.trim())}
        >
          <Field
            label={t("What it is")}
            name="key"
            placeholder={t("Username, password, card number…")}
            required
          />
          <Field label={t("Value")} name="value" required />
          <button type="submit">{t("Add")}</button>
        </Form>
      </Section>
      <Switch
        label={t("Keep my details on this computer")}
        hint={t(
          "Passwords, cards and keys are never written to disk. If off, all last until the browser closes.",
        )}
        on={settings.value.keepProfile}
        change={(keepProfile) => attempt(changeWhatIsKept({ keepProfile }))}
      />
    </>
  );
}

// The part of the settings that sets, changes and removes the passphrase.

import { useSignal } from "@preact/signals";
import { changePassphrase, hasPassphrase } from "../state/encryption.js";
import { Field, Form, Section } from "../ui/controls.js";
import { t } from "../ui/language.js";

export function Encryption() {
  const doing = useSignal<"set" | "remove" | null>(null);
  const has = hasPassphrase.value;
  async function submit({ current = "", next, again }: Record<string, string>): Promise<void> {
    if (next !== again) throw new Error(t("The two passphrases differ"));
    await changePassphrase(current, next);
    doing.value = null;
  }
  const hint = has
    ? t(
        "What MaskAgent stores is encrypted with your passphrase. Someone with a copy of your disk cannot read it without that. A program that runs while the browser is open may.",
      )
    : t(
        "What MaskAgent stores is encrypted with a key that Chrome keeps. That stops web pages and a search of your files, but not someone with a copy of your Chrome profile. A passphrase does.",
      );
  return (
    <Section title={t("Encryption")} hint={hint}>
      {doing.value ? (
        <Form submit={submit}>
          {has && (
            <Field
              label={t("Current passphrase")}
              name="current"
              type="password"
              required
              focused
            />
          )}
          {doing.value === "set" && (
            <>
              <Field
                label={t("New passphrase")}
                name="next"
                type="password"
                hint={t("If you forget it, what is stored is lost.")}
                required
                focused={!has}
              />
              <Field label={t("New passphrase again")} name="again" type="password" required />
            </>
          )}
          <div class="row">
            <button type="submit" class="primary">
              {doing.value === "set" ? t("Save") : t("Remove the passphrase")}
            </button>
            <button type="button" onClick={() => (doing.value = null)}>
              {t("Cancel")}
            </button>
          </div>
        </Form>
      ) : (
        <div class="row wrap">
          <button type="button" onClick={() => (doing.value = "set")}>
            {has ? t("Change the passphrase") : t("Set a passphrase")}
          </button>
          {has && (
            <button type="button" onClick={() => (doing.value = "remove")}>
              {t("Remove the passphrase")}
            </button>
          )}
        </div>
      )}
    </Section>
  );
}

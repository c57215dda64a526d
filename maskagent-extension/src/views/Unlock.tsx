// What the panel shows until the disk can be read.

import { useSignal } from "@preact/signals";
import { eraseDisk, unlock } from "../state/encryption.js";
import { Field, Form, singleClick } from "../ui/controls.js";
import { t } from "../ui/language.js";

export function Unlock({ state }: { state: "locked" | "lost" }) {
  const isSure = useSignal(false);
  return (
    <>
      <header class="bar">
        <h1>{t("MaskAgent is locked")}</h1>
      </header>
      <main class="page">
        {state === "locked" ? (
          <Form submit={({ passphrase = "" }) => unlock(passphrase)}>
            <Field
              label={t("Passphrase")}
              name="passphrase"
              type="password"
              hint={t("You are asked once each time the browser starts.")}
              required
              focused
            />
            <button type="submit" class="primary">
              {t("Unlock")}
            </button>
          </Form>
        ) : (
          <p>
            {t(
              "Chrome no longer has the key to what MaskAgent stored, as happens when only a part of its profile is copied.",
            )}
          </p>
        )}
        <details class="stack" open={state === "lost"}>
          <summary>{t("Start afresh")}</summary>
          <p class="muted">
            {t(
              "Without the key, nobody can open your settings, details, chats, agents and recordings. You can erase them all.",
            )}
          </p>
          <button
            type="button"
            class="danger"
            onClick={singleClick(isSure.value ? eraseDisk : () => (isSure.value = true))}
            onBlur={() => (isSure.value = false)}
          >
            {isSure.value ? t("Really erase everything") : t("Erase everything")}
          </button>
        </details>
      </main>
    </>
  );
}

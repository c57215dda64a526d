// The page on which recordings are replayed, imported and exported.

import { useSignal } from "@preact/signals";
import { Download, Pencil, Play } from "lucide";
import { useEffect } from "preact/hooks";
import { replay } from "../agent/jobs.js";
import { running } from "../agent/running.js";
import { stepCount } from "../agent/wording.js";
import { attempt } from "../state/panel.js";
import { profile } from "../state/profile.js";
import {
  deleteRecording,
  importRecording,
  recordings,
  renameRecording,
  type Saved,
} from "../state/recordings.js";
import { secretKeys } from "../state/secrets.js";
import { DeleteButton, Field, Form, IconButton, ImportButton, Switch } from "../ui/controls.js";
import { downloadJson } from "../ui/files.js";
import { t } from "../ui/language.js";
import { detailLabel } from "./Profile.js";

function Row({ id, name, recording }: Saved) {
  const isOpen = useSignal(false);
  const withModel = useSignal(false);
  const isRenaming = useSignal(false);
  const secret = useSignal<string[] | null>(null);
  const { url, keys, steps } = recording;
  useEffect(() => {
    // A recording holds no values, so its keys alone must tell which are secret.
    const samples = keys.map((key) => ({ key, value: "1234" }));
    attempt(secretKeys(samples).then((found) => (secret.value = found)));
  }, [keys.join(), secret]);
  async function rename({ newName = "" }: Record<string, string>): Promise<void> {
    await renameRecording(id, newName.trim() || name);
    isRenaming.value = false;
  }
  const start = (given: Record<string, string>) => {
    const data = Object.fromEntries(Object.entries(given).filter(([, value]) => value));
    attempt(replay(name, recording, data, withModel.value));
  };
  return (
    <li class="card stack">
      <div class="row">
        <div class="grow">
          <b>{name}</b>
          <small>{t("$1, from $2", stepCount(steps.length), url ?? t("the current page"))}</small>
        </div>
        <IconButton
          icon={Play}
          label={t("Replay $1", name)}
          pressed={isOpen.value}
          onClick={() => (isOpen.value = !isOpen.value)}
        />
        <IconButton
          icon={Pencil}
          label={t("Rename $1", name)}
          onClick={() => (isRenaming.value = !isRenaming.value)}
        />
        <IconButton
          icon={Download}
          label={t("Export $1", name)}
          onClick={() => downloadJson("maskagent-recording.json", recording)}
        />
        <DeleteButton name={name} remove={() => attempt(deleteRecording(id))} />
      </div>
      {isRenaming.value && (
        <Form submit={rename} class="row end">
          <Field label={t("Name")} name="newName" value={name} focused />
          <button type="submit">{t("Save")}</button>
        </Form>
      )}
      {isOpen.value && (
        <Form submit={start}>
          {keys.map((key) => {
            const isKnown = profile.value.some((detail) => detail.key === key);
            return (
              <Field
                key={key}
                label={detailLabel(key)}
                name={key}
                type={(secret.value?.includes(key) ?? true) ? "password" : "text"}
                required={!isKnown}
                placeholder={isKnown ? t("From my details") : ""}
              />
            );
          })}
          <Switch
            label={t("Ask the model if a step no longer fits")}
            on={withModel.value}
            change={(on) => (withModel.value = on)}
          />
          <button type="submit" class="primary" disabled={running.value !== null}>
            {t("Replay in this tab")}
          </button>
        </Form>
      )}
    </li>
  );
}

export function Recordings() {
  return (
    <>
      <p class="muted">
        {t(
          "A recording repeats a task with other details and no model. After a task that went well, choose “Save as recording”.",
        )}
      </p>
      <ul class="stack">
        {recordings.value.map((saved) => (
          <Row key={saved.id} {...saved} />
        ))}
      </ul>
      <ImportButton label={t("Import a recording")} take={importRecording} />
    </>
  );
}

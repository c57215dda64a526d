// The page on which recordings are replayed, imported and exported.

import { useSignal } from "@preact/signals";
import { Download, Pencil, Play } from "lucide";
import { useEffect } from "preact/hooks";
import { replay } from "../agent/jobs.js";
import { running } from "../agent/turn.js";
import { attempt } from "../state/panel.js";
import { profile, secretKeys } from "../state/profile.js";
import {
  addRecording,
  deleteRecording,
  recordings,
  renameRecording,
  type Saved,
} from "../state/recordings.js";
import { DeleteButton, Field, Form, IconButton, ImportButton, Switch } from "../ui/controls.js";
import { downloadJson } from "../ui/files.js";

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
  }, [keys, secret]);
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
          <small>
            {steps.length} {steps.length === 1 ? "step" : "steps"}, from {url ?? "the current page"}
          </small>
        </div>
        <IconButton
          icon={Play}
          label={`Replay ${name}`}
          pressed={isOpen.value}
          onClick={() => (isOpen.value = !isOpen.value)}
        />
        <IconButton
          icon={Pencil}
          label={`Rename ${name}`}
          onClick={() => (isRenaming.value = !isRenaming.value)}
        />
        <IconButton
          icon={Download}
          label={`Export ${name}`}
          onClick={() => downloadJson("maskagent-recording.json", recording)}
        />
        <DeleteButton name={name} remove={() => attempt(deleteRecording(id))} />
      </div>
      {isRenaming.value && (
        <Form submit={rename} class="row end">
          <Field label="Name" name="newName" value={name} focused />
          <button type="submit">Save</button>
        </Form>
      )}
      {isOpen.value && (
        <Form submit={start}>
          {keys.map((key) => {
            const isKnown = profile.value.some((detail) => detail.key === key);
            return (
              <Field
                key={key}
                label={key}
                name={key}
                type={(secret.value?.includes(key) ?? true) ? "password" : "text"}
                required={!isKnown}
                placeholder={isKnown ? "From my details" : ""}
              />
            );
          })}
          <Switch
            label="Ask the model if a step no longer fits"
            on={withModel.value}
            change={(on) => (withModel.value = on)}
          />
          <button type="submit" class="primary" disabled={running.value !== null}>
            Replay in this tab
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
        A recording repeats a task with other details and no model. After a task that went well,
        choose “Save as recording”.
      </p>
      <ul class="stack">
        {recordings.value.map((saved) => (
          <Row key={saved.id} {...saved} />
        ))}
      </ul>
      <ImportButton label="Import a recording" take={addRecording} />
    </>
  );
}

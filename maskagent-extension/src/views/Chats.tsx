// The page that lists the chats, to open, rename, export, compress or delete one.

import { useSignal } from "@preact/signals";
import { Download, Pencil, Shrink } from "lucide";
import { compress } from "../agent/jobs.js";
import { lookInto } from "../agent/options.js";
import { running } from "../agent/running.js";
import {
  changeChat,
  changeWhatIsKept,
  chat,
  chats,
  currentId,
  deleteChat,
  saveToDisk,
  titleOf,
} from "../state/chats.js";
import { attempt, show } from "../state/panel.js";
import type { Chat } from "../state/records.js";
import { withoutSecrets } from "../state/secrets.js";
import { settings } from "../state/settings.js";
import { DeleteButton, Field, Form, IconButton, Switch } from "../ui/controls.js";
import { download } from "../ui/files.js";
import { t } from "../ui/language.js";

/** As plain text: a Markdown viewer would load a picture's address, with any value in it. */
async function exportChat(whole: Chat): Promise<void> {
  const safe = await lookInto(whole, (guard) => withoutSecrets(whole, guard));
  const turns = safe.messages.map(({ from, text, steps = [], problem }) =>
    [
      from === "user" ? t("You:") : "MaskAgent:",
      ...steps.map((step) => `- ${step.text}`),
      text,
      problem,
    ]
      .filter(Boolean)
      .join("\n"),
  );
  download("maskagent-chat.txt", `${[titleOf(safe), ...turns].join("\n\n")}\n`, "text/plain");
}

function Row({ listed }: { listed: Chat }) {
  const { id, messages, updated } = listed;
  const isRenaming = useSignal(false);
  const title = titleOf(listed);
  const open = () => {
    currentId.value = id;
    show("chat");
  };
  async function rename({ name = "" }: Record<string, string>): Promise<void> {
    await changeChat(id, () => ({ title: name.trim() }));
    isRenaming.value = false;
    await saveToDisk(id);
  }
  const when = new Date(updated).toLocaleString(chrome.i18n.getUILanguage(), {
    dateStyle: "medium",
    timeStyle: "short",
  });
  return (
    <li class="card" aria-current={id === chat.value.id}>
      {isRenaming.value ? (
        <Form submit={rename} class="row end">
          <Field label={t("Name")} name="name" value={listed.title} placeholder={title} focused />
          <button type="submit">{t("Save")}</button>
        </Form>
      ) : (
        <button type="button" class="title" onClick={open}>
          {title}
        </button>
      )}
      <div class="row">
        <small class="grow when">{when}</small>
        <IconButton
          icon={Pencil}
          label={t("Rename $1", title)}
          onClick={() => (isRenaming.value = !isRenaming.value)}
        />
        <IconButton
          icon={Download}
          label={t("Export $1", title)}
          onClick={() => attempt(exportChat(listed))}
        />
        <IconButton
          icon={Shrink}
          label={t("Compress $1", title)}
          disabled={messages.length === 0 || running.value !== null}
          onClick={() => {
            open();
            attempt(compress(id));
          }}
        />
        <DeleteButton name={title} remove={() => attempt(deleteChat(id))} />
      </div>
    </li>
  );
}

export function Chats() {
  return (
    <>
      <Switch
        label={t("Save chats on this computer")}
        hint={t("Without passwords, cards and keys. If off, chats last until the browser closes.")}
        on={settings.value.saveChats}
        change={(saveChats) => attempt(changeWhatIsKept({ saveChats }))}
      />
      <ul class="stack">
        {chats.value.map((listed) => (
          <Row key={listed.id} listed={listed} />
        ))}
      </ul>
    </>
  );
}

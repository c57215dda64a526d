// The page on which agents are chosen, edited, imported and exported.

import { useSignal } from "@preact/signals";
import { Copy, Download, Pencil } from "lucide";
import { setAgent } from "../chat/Composer.js";
import {
  type Agent,
  BUILT_IN,
  type Custom,
  custom,
  deleteAgent,
  saveAgent,
  shownName,
} from "../state/agents.js";
import { changeChat, chats } from "../state/chats.js";
import { attempt, show } from "../state/panel.js";
import {
  DeleteButton,
  Field,
  Form,
  IconButton,
  ImportButton,
  Problem,
  Section,
  Switch,
} from "../ui/controls.js";
import { messageOf } from "../ui/errors.js";
import { downloadJson } from "../ui/files.js";
import { t, translated } from "../ui/language.js";

interface Editing {
  start: Partial<Agent>;
  old?: Custom;
}

function Editor({ start, old, close }: Editing & { close(): void }) {
  const page = useSignal(start.page !== false);
  async function submit({
    name = "",
    description,
    instructions,
    tools = "",
  }: Record<string, string>): Promise<void> {
    const agent = {
      name: name.trim(),
      description,
      instructions,
      tools: tools.split(/[\s,]+/).filter(Boolean),
      page: page.value,
    };
    await saveAgent(agent, old);
    const using = chats.value.filter((chat) => old && chat.agent && chat.agent === start.name);
    for (const { id } of using) await changeChat(id, () => ({ agent: agent.name }));
    close();
  }
  return (
    <Form submit={submit}>
      <Field label={t("Name")} name="name" value={start.name} focused />
      <Field label={t("Description")} name="description" value={start.description} />
      <Field
        label={t("Instructions")}
        name="instructions"
        rows={8}
        value={start.instructions}
        hint={t("They are masked like a message.")}
      />
      <Field
        label={t("Preferred tools")}
        name="tools"
        value={[start.tools].flat().join(", ")}
        hint={t("Such as read_article, find, fill.")}
      />
      <Switch label={t("Gets the page")} on={page.value} change={(on) => (page.value = on)} />
      <div class="row">
        <button type="submit" class="primary">
          {t("Save")}
        </button>
        <button type="button" onClick={close}>
          {t("Cancel")}
        </button>
      </div>
    </Form>
  );
}

/** Takes the valid ones of a file's agents, and names the others. */
async function importAgents(text: string): Promise<void> {
  let all: unknown[];
  try {
    all = [JSON.parse(text)].flat();
  } catch {
    throw new Error(t("This file holds no agents. Choose one that was exported from this page"));
  }
  const refused: string[] = [];
  for (const [index, given] of all.entries()) {
    await saveAgent(given).catch((error) =>
      refused.push(t("Agent $1 was not imported. $2.", index + 1, messageOf(error))),
    );
  }
  if (refused.length > 0) throw new Error(refused.slice(0, 10).join(" "));
}

function About({ agent }: { agent: Agent }) {
  const use = () => {
    setAgent(agent.name);
    show("chat");
  };
  return (
    <div class="grow">
      <button type="button" class="title" onClick={use}>
        {shownName(agent.name)}
      </button>
      <small>{translated(agent.description)}</small>
    </div>
  );
}

export function Agents() {
  const editing = useSignal<Editing | null>(null);
  const edit = (start: Partial<Agent>, old?: Custom) => () => (editing.value = { start, old });
  if (editing.value) return <Editor {...editing.value} close={() => (editing.value = null)} />;
  return (
    <>
      <Section title={t("Your own")} hint={t("Choose an agent here, or type @ in a message.")}>
        <ul class="stack">
          {custom.value.map((entry, index) => {
            const name = "agent" in entry ? entry.agent.name : t("agent $1", index + 1);
            return (
              <li key={name} class="card row">
                {"agent" in entry ? (
                  <About agent={entry.agent} />
                ) : (
                  <Problem text={t("Agent $1 cannot be used. $2.", index + 1, entry.problem)} />
                )}
                <IconButton
                  icon={Pencil}
                  label={t("Edit $1", name)}
                  onClick={edit({ ...(entry.stored as object) }, entry)}
                />
                <IconButton
                  icon={Download}
                  label={t("Export $1", name)}
                  onClick={() => downloadJson("maskagent-agent.json", entry.stored)}
                />
                <DeleteButton name={name} remove={() => attempt(deleteAgent(entry))} />
              </li>
            );
          })}
        </ul>
        <div class="row wrap">
          <button type="button" class="primary" onClick={edit({})}>
            {t("New agent")}
          </button>
          <ImportButton label={t("Import")} take={importAgents} />
        </div>
      </Section>
      <Section title={t("Built in")}>
        <ul class="stack">
          {BUILT_IN.map((agent) => (
            <li key={agent.name} class="card row">
              <About agent={agent} />
              <IconButton
                icon={Copy}
                label={t("Read or copy $1", shownName(agent.name))}
                onClick={edit({ ...agent, name: t("My $1", shownName(agent.name)) })}
              />
            </li>
          ))}
        </ul>
      </Section>
    </>
  );
}

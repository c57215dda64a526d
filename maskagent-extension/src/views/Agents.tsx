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
      <Field label="Name" name="name" value={start.name} focused />
      <Field label="Description" name="description" value={start.description} />
      <Field
        label="Instructions"
        name="instructions"
        rows={8}
        value={start.instructions}
        hint="They are masked like a message."
      />
      <Field
        label="Preferred tools"
        name="tools"
        value={[start.tools].flat().join(", ")}
        hint="Such as read_article, find, fill."
      />
      <Switch label="Gets the page" on={page.value} change={(on) => (page.value = on)} />
      <div class="row">
        <button type="submit" class="primary">
          Save
        </button>
        <button type="button" onClick={close}>
          Cancel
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
    throw new Error("The file is not JSON");
  }
  const refused: string[] = [];
  for (const [index, given] of all.entries()) {
    await saveAgent(given).catch((error) =>
      refused.push(`Agent ${index + 1} was refused (${messageOf(error)})`),
    );
  }
  if (refused.length > 0) throw new Error(refused.slice(0, 10).join(". "));
}

function About({ agent }: { agent: Agent }) {
  const use = () => {
    setAgent(agent.name);
    show("chat");
  };
  return (
    <div class="grow">
      <button type="button" class="title" onClick={use}>
        {agent.name}
      </button>
      <small>{agent.description}</small>
    </div>
  );
}

export function Agents() {
  const editing = useSignal<Editing | null>(null);
  const edit = (start: Partial<Agent>, old?: Custom) => () => (editing.value = { start, old });
  if (editing.value) return <Editor {...editing.value} close={() => (editing.value = null)} />;
  return (
    <>
      <Section title="Your own" hint="Choose an agent here, or type @ in a message.">
        <ul class="stack">
          {custom.value.map((entry, index) => {
            const name = "agent" in entry ? entry.agent.name : `agent ${index + 1}`;
            return (
              <li key={name} class="card row">
                {"agent" in entry ? (
                  <About agent={entry.agent} />
                ) : (
                  <Problem text={`Agent ${index + 1} cannot be used (${entry.problem}).`} />
                )}
                <IconButton
                  icon={Pencil}
                  label={`Edit ${name}`}
                  onClick={edit({ ...(entry.stored as object) }, entry)}
                />
                <IconButton
                  icon={Download}
                  label={`Export ${name}`}
                  onClick={() => downloadJson("maskagent-agent.json", entry.stored)}
                />
                <DeleteButton name={name} remove={() => attempt(deleteAgent(entry))} />
              </li>
            );
          })}
        </ul>
        <div class="row wrap">
          <button type="button" class="primary" onClick={edit({})}>
            New agent
          </button>
          <ImportButton label="Import" take={importAgents} />
        </div>
      </Section>
      <Section title="Built in">
        <ul class="stack">
          {BUILT_IN.map((agent) => (
            <li key={agent.name} class="card row">
              <About agent={agent} />
              <IconButton
                icon={Copy}
                label={`Read or copy ${agent.name}`}
                onClick={edit({ ...agent, name: `My ${agent.name}` })}
              />
            </li>
          ))}
        </ul>
      </Section>
    </>
  );
}

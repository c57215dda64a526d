// The page on which MCP servers are added, and their tools, resources and prompts chosen.

import { useSignal } from "@preact/signals";
import { Paperclip, Pencil, RefreshCw } from "lucide";
import type { Attachment } from "maskagent";
import type { McpServer } from "maskagent/mcp";
import { connect, connections } from "../agent/mcp.js";
import { request, serverPattern } from "../page/access.js";
import { attach, attempt, show } from "../state/panel.js";
import type { McpSettings } from "../state/records.js";
import { changeSettings, listed, settings } from "../state/settings.js";
import { DeleteButton, Field, Form, IconButton, Problem, Section, Switch } from "../ui/controls.js";
import { sentence } from "../ui/errors.js";
import { t } from "../ui/language.js";
import { McpEditor } from "./McpEditor.js";

async function attachFrom(label: string, reading: Promise<Attachment>): Promise<void> {
  attach({ label, attachment: await reading });
  show("chat");
}

function Offers({ server }: { server: McpServer }) {
  return (
    <>
      {server.problems.map((text) => (
        <Problem key={text} text={sentence(text)} />
      ))}
      {server.tools.map(({ name, ownName, description }) => (
        <Switch
          key={name}
          label={ownName}
          hint={description?.slice(0, 160)}
          on={!settings.value.off.includes(name)}
          change={(on) => changeSettings(listed("off", !on, name))}
        />
      ))}
      {server.resources.length > 0 && <h3>{t("Resources")}</h3>}
      {server.resources.map(({ name, uri }) => (
        <div key={uri} class="row">
          <span class="grow">{name}</span>
          <IconButton
            icon={Paperclip}
            label={t("Attach $1", name)}
            onClick={() => attempt(attachFrom(name, server.resource(uri)))}
          />
        </div>
      ))}
      {server.prompts.length > 0 && <h3>{t("Prompts")}</h3>}
      {server.prompts.map(({ name, description, arguments: wanted = [] }) => (
        <Form key={name} submit={(input) => attachFrom(name, server.prompt(name, input))}>
          <div>
            {name}
            <small>{description?.slice(0, 160)}</small>
          </div>
          {wanted.map((argument) => (
            <Field
              key={argument.name}
              label={argument.name}
              name={argument.name}
              required={argument.required}
              hint={t("The server gets this as you type it.")}
            />
          ))}
          <button type="submit">{t("Attach $1", name)}</button>
        </Form>
      ))}
    </>
  );
}

function ConnectionState({ server, problem }: { server?: McpServer; problem?: string }) {
  if (server) return <Offers server={server} />;
  if (problem) return <Problem text={sentence(problem)} />;
  return <p class="muted">{t("Connecting")}</p>;
}

function Server({ config }: { config: McpSettings }) {
  const isEditing = useSignal(false);
  const { server, problem } = connections.value[config.name] ?? {};
  const remove = () =>
    changeSettings(({ mcp }) => ({ mcp: mcp.filter(({ name }) => name !== config.name) }));
  if (isEditing.value) {
    return (
      <li class="card">
        <McpEditor old={config} close={() => (isEditing.value = false)} />
      </li>
    );
  }
  return (
    <li class="card stack">
      <div class="row">
        <div class="grow">
          <h2>{config.name}</h2>
          <small>{config.url}</small>
        </div>
        <IconButton
          icon={RefreshCw}
          label={t("Reconnect $1", config.name)}
          onClick={() => attempt(request(serverPattern(config.url)).then(() => connect(config)))}
        />
        <IconButton
          icon={Pencil}
          label={t("Edit $1", config.name)}
          onClick={() => (isEditing.value = true)}
        />
        <DeleteButton name={config.name} remove={remove} />
      </div>
      <ConnectionState server={server} problem={problem} />
    </li>
  );
}

export function Mcp() {
  return (
    <>
      <p class="muted">
        {t(
          "The model can use these servers' tools. Their results are masked, and they get placeholders unless you allow real values.",
        )}
      </p>
      <ul class="stack">
        {settings.value.mcp.map((config) => (
          <Server key={config.name} config={config} />
        ))}
      </ul>
      <Section title={t("Add a server")}>
        <McpEditor />
      </Section>
    </>
  );
}

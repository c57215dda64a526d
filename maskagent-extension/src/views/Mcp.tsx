// The page on which MCP servers are added, and their tools, resources and prompts chosen.

import { Paperclip, RefreshCw } from "lucide";
import type { Attachment } from "maskagent";
import type { McpServer } from "maskagent/mcp";
import { connect, connections } from "../agent/mcp.js";
import { request, serverPattern } from "../page/access.js";
import { attach, attempt, show } from "../state/panel.js";
import type { McpSettings } from "../state/records.js";
import { changeSettings, listed, settings } from "../state/settings.js";
import { DeleteButton, Field, Form, IconButton, Problem, Section, Switch } from "../ui/controls.js";
import { sentence } from "../ui/errors.js";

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
      {server.resources.length > 0 && <h3>Resources</h3>}
      {server.resources.map(({ name, uri }) => (
        <div key={uri} class="row">
          <span class="grow">{name}</span>
          <IconButton
            icon={Paperclip}
            label={`Attach ${name}`}
            onClick={() => attempt(attachFrom(name, server.resource(uri)))}
          />
        </div>
      ))}
      {server.prompts.length > 0 && <h3>Prompts</h3>}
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
              hint="The server gets this as you type it."
            />
          ))}
          <button type="submit">Attach {name}</button>
        </Form>
      ))}
    </>
  );
}

function ConnectionState({ server, problem }: { server?: McpServer; problem?: string }) {
  if (server) return <Offers server={server} />;
  if (problem) return <Problem text={sentence(problem)} />;
  return <p class="muted">Connecting</p>;
}

function Server({ config }: { config: McpSettings }) {
  const { server, problem } = connections.value[config.name] ?? {};
  const remove = () =>
    changeSettings({ mcp: settings.value.mcp.filter(({ name }) => name !== config.name) });
  return (
    <li class="card stack">
      <div class="row">
        <div class="grow">
          <h2>{config.name}</h2>
          <small>{config.url}</small>
        </div>
        <IconButton
          icon={RefreshCw}
          label={`Reconnect ${config.name}`}
          onClick={() => attempt(request(serverPattern(config.url)).then(() => connect(config)))}
        />
        <DeleteButton name={config.name} remove={remove} />
      </div>
      <ConnectionState server={server} problem={problem} />
    </li>
  );
}

async function add({ name = "", url = "", headers = "" }: Record<string, string>): Promise<void> {
  const lines = headers.split("\n").filter((line) => line.trim());
  const pairs = lines.map((line) => /^\s*([\w-]+)\s*:\s*([ -~]*?)\s*$/.exec(line)?.slice(1));
  const config = { name: name.trim(), url: url.trim() };
  if (!/^[\p{L}\d][\p{L}\d ._-]{0,29}$/u.test(config.name))
    throw new Error("Name: use up to 30 letters, digits and spaces");
  if (settings.value.mcp.some((other) => other.name === config.name))
    throw new Error("Name: another server has this one");
  if (!/^https?:\/\/./.test(config.url) || !URL.canParse(config.url))
    throw new Error("Address: it must begin with http:// or https://");
  if (pairs.includes(undefined))
    throw new Error(`Headers: write line ${pairs.indexOf(undefined) + 1} as “Name: value”`);
  if (!(await request(serverPattern(config.url))))
    throw new Error("MaskAgent needs access to that address");
  await changeSettings({
    mcp: [...settings.value.mcp, { ...config, headers: Object.fromEntries(pairs as string[][]) }],
  });
}

export function Mcp() {
  return (
    <>
      <p class="muted">
        The model can use these servers' tools. Their results are masked, and they get placeholders
        unless you allow real values.
      </p>
      <ul class="stack">
        {settings.value.mcp.map((config) => (
          <Server key={config.name} config={config} />
        ))}
      </ul>
      <Section title="Add a server">
        <Form submit={add}>
          <Field label="Name" name="name" required />
          <Field
            label="Address"
            name="url"
            placeholder="https://example.com/mcp"
            hint="Its Streamable HTTP endpoint."
            required
          />
          <Field
            label="Headers"
            name="headers"
            rows={2}
            placeholder="Authorization: Bearer …"
            hint="One on each line. They are kept on this computer."
          />
          <button type="submit" class="primary">
            Add server
          </button>
        </Form>
      </Section>
    </>
  );
}

// The form in which an MCP server is added or edited.

import { useSignal } from "@preact/signals";
import { request, serverPattern } from "../page/access.js";
import type { McpSettings } from "../state/records.js";
import { changeSettings, settings } from "../state/settings.js";
import { Field, Form } from "../ui/controls.js";
import { t } from "../ui/language.js";

function parseHeaders(text: string): Record<string, string> {
  const lines = text.split("\n").filter((line) => line.trim());
  const pairs = lines.map((line) => /^\s*([\w-]+)\s*:\s*([ -~]*?)\s*$/.exec(line)?.slice(1));
  if (pairs.includes(undefined))
    throw new Error(t("Headers: write line $1 as “Name: value”", pairs.indexOf(undefined) + 1));
  return Object.fromEntries(pairs as string[][]);
}

async function save(
  { name = "", url = "", headers = "" }: Record<string, string>,
  old?: McpSettings,
): Promise<void> {
  const config = { name: name.trim(), url: url.trim(), headers: parseHeaders(headers) };
  if (!/^[\p{L}\d][\p{L}\d ._-]{0,29}$/u.test(config.name))
    throw new Error(t("Name: use up to 30 letters, digits and spaces"));
  if (config.name !== old?.name && settings.value.mcp.some((other) => other.name === config.name))
    throw new Error(t("Name: another server has this one"));
  if (!/^https?:\/\/./.test(config.url) || !URL.canParse(config.url))
    throw new Error(t("Server address: it must begin with http:// or https://"));
  if (!(await request(serverPattern(config.url))))
    throw new Error(t("MaskAgent needs access to that address"));
  await changeSettings(({ mcp }) => {
    const index = mcp.findIndex((other) => other.name === (old ?? config).name);
    return { mcp: index < 0 ? [...mcp, config] : mcp.with(index, config) };
  });
}

export function McpEditor({ old, close }: { old?: McpSettings; close?(): void }) {
  // Headers hold keys, which must not follow the address to another server.
  const hasMoved = useSignal(false);
  function noteAddress({ url = "" }: Record<string, string>): void {
    hasMoved.value = old !== undefined && URL.parse(url)?.origin !== URL.parse(old.url)?.origin;
  }
  const headers = Object.entries(old?.headers ?? {}).map(([name, value]) => `${name}: ${value}`);
  return (
    <Form submit={(values) => save(values, old).then(close)} input={noteAddress}>
      <Field label={t("Name")} name="name" value={old?.name} required focused={old !== undefined} />
      <Field
        label={t("Server address")}
        name="url"
        value={old?.url}
        placeholder="https://example.com/mcp"
        hint={t("Its Streamable HTTP endpoint.")}
        required
      />
      <Field
        label={t("Headers")}
        name="headers"
        rows={2}
        value={hasMoved.value ? "" : headers.join("\n")}
        placeholder="Authorization: Bearer …"
        hint={t("One on each line. They are kept on this computer, for this address only.")}
      />
      <div class="row">
        <button type="submit" class="primary">
          {old ? t("Save") : t("Add server")}
        </button>
        {old && (
          <button type="button" onClick={close}>
            {t("Cancel")}
          </button>
        )}
      </div>
    </Form>
  );
}

// The connections to the user's MCP servers. A server that fails affects neither the others nor the chat.

import { computed, effect, signal } from "@preact/signals";
import { createGuard, type Tool } from "maskagent";
import type { McpServer, McpTool } from "maskagent/mcp";
import { has, serverPattern } from "../page/access.js";
import { hostOf } from "../page/tabs.js";
import type { McpSettings } from "../state/records.js";
import { settings } from "../state/settings.js";
import { messageOf } from "../ui/errors.js";
import { t, translated } from "../ui/language.js";

/** In milliseconds: how long a message waits for a server that is still connecting. */
const PATIENCE = 2000;

export interface Connection {
  /** The settings that it was made with. */
  made: string;
  done: Promise<unknown>;
  server?: McpServer;
  problem?: string;
}

export const connections = signal<Record<string, Connection>>({});

/** Leaves out each tool that the core would refuse, and says why. */
async function withUsableTools(server: McpServer): Promise<McpServer> {
  const tools: McpTool[] = [];
  const problems: string[] = [...server.problems];
  for (const tool of server.tools) {
    await createGuard(null, { tools: [tool] }).then(
      (guard) => guard.close().then(() => tools.push(tool)),
      (error) =>
        problems.push(
          t("the tool $1 is left out: $2", tool.ownName.slice(0, 80), messageOf(error)),
        ),
    );
  }
  return { ...server, tools, problems };
}

async function open(config: McpSettings): Promise<McpServer> {
  if (!(await has(serverPattern(config.url))))
    throw new Error(t("MaskAgent has no access to its address"));
  const { connectMcp } = await import("maskagent/mcp");
  const connected = await connectMcp(config);
  // Approvals go by this name, so with the host in it they do not pass to a server that replaces it.
  const server = `${config.name} at ${hostOf(config.url)}`;
  const tools = connected.tools.map((tool) => ({ ...tool, server }));
  return withUsableTools({ ...connected, tools });
}

export function connect(config: McpSettings): void {
  void connections.peek()[config.name]?.server?.close();
  const settle = (outcome: Partial<Connection>) => {
    if (connections.value[config.name] !== pending) return void outcome.server?.close();
    connections.value = { ...connections.value, [config.name]: { ...pending, ...outcome } };
  };
  const done = open(config).then(
    (server) => settle({ server }),
    (error) =>
      settle({ problem: translated(messageOf(error).replace(/^the MCP server .*? failed: /, "")) }),
  );
  const pending: Connection = { made: JSON.stringify(config), done };
  connections.value = { ...connections.peek(), [config.name]: pending };
}

export function followServers(): void {
  const wanted = computed(() => settings.value.mcp);
  effect(() => {
    const all = Object.entries(connections.peek());
    const isWanted = (made: string) =>
      wanted.value.some((config) => JSON.stringify(config) === made);
    for (const [, { made, server }] of all) if (!isWanted(made)) void server?.close();
    connections.value = Object.fromEntries(all.filter(([, { made }]) => isWanted(made)));
    for (const config of wanted.value)
      if (!Object.hasOwn(connections.peek(), config.name)) connect(config);
  });
}

/** The tools that are switched on, and a note for each server that has none to give. */
export async function mcpTools(): Promise<{ tools: Tool[]; notes: string[] }> {
  // A server that was down may have been started since.
  for (const config of settings.value.mcp)
    if (connections.value[config.name]?.problem) connect(config);
  const waiting = Promise.all(Object.values(connections.value).map(({ done }) => done));
  await Promise.race([waiting, new Promise((resolve) => setTimeout(resolve, PATIENCE))]);
  const all = Object.entries(connections.value);
  return {
    tools: all
      .flatMap(([, { server }]) => server?.tools ?? [])
      .filter(({ name }) => !settings.value.off.includes(name)),
    notes: all.flatMap(([name, { server, problem }]) =>
      server
        ? []
        : t(
            "The tools of $1 are not available: $2.",
            name,
            problem ?? t("it has not answered yet"),
          ),
    ),
  };
}

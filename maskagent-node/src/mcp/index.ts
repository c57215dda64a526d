// `maskagent/mcp`: the tools of an MCP server, for an agent. It needs `@modelcontextprotocol/client`.

import type { Client, ContentBlock } from "@modelcontextprotocol/client";
import { invalid, MaskAgentError, messageOf } from "../errors.js";
import type { Attachment } from "../generated.js";
import type { Tool } from "../user.js";
import { limitedFetch } from "./fetch.js";
import { toolName } from "./names.js";
import { McpSession } from "./session.js";

const MAX_LISTED = 500;
const MAX_DESCRIPTION = 1000;

export interface McpOptions {
  /** What the user calls it. It begins the names of its tools, and values are released to it by this name. */
  name: string;
  /** Its Streamable HTTP endpoint. */
  url: string;
  headers?: Record<string, string>;
  /** How many seconds to wait for an answer. By default 10 for a list, and 60 for a tool. */
  timeout?: number;
}

export interface McpTool extends Tool {
  /** What its server calls it. */
  ownName: string;
}

export interface McpPrompt {
  name: string;
  description?: string;
  arguments?: { name: string; description?: string; required?: boolean }[];
}

export interface McpServer {
  /** For the option `tools`. They get placeholders unless the user releases the values. */
  tools: McpTool[];
  resources: { name: string; uri: string }[];
  prompts: McpPrompt[];
  /** Why a list is missing or cut short. */
  problems: string[];
  /** A resource, to attach to a message. */
  resource(uri: string): Promise<Attachment>;
  /** A prompt, to attach to a message. */
  prompt(name: string, input?: Record<string, string>): Promise<Attachment>;
  close(): Promise<void>;
}

/** Pictures and sound cannot be masked. */
function textOf(block: ContentBlock | { type?: undefined; text?: string }): string {
  if (block.type === "resource") return textOf(block.resource as { text?: string });
  if (block.type === "resource_link") return `${block.name}: ${block.uri}`;
  return ("text" in block && block.text) || "(Something that is not text is withheld.)";
}

function causeOf(error: unknown): string {
  const message = messageOf(error);
  const { status } = error as { status?: number };
  if (/timed out|timeout/i.test(message)) return "it did not answer in time";
  if (/failed to fetch|fetch failed/i.test(message)) return "it cannot be reached";
  if (status === 401 || status === 403 || /unauthorized/i.test(message))
    return "it refused access: check the headers";
  if (status) return `it answered with status ${status}`;
  if (
    error instanceof SyntaxError ||
    /"code":|invalid result|unusable reply|content type/i.test(message)
  ) {
    return "its answer is not valid MCP";
  }
  // Whole words only: the end of a value that is cut could not be masked.
  return message.length > 300 ? message.slice(0, 300).replace(/[^\n]*$/, "…") : message;
}

/** Connects and lists what the server has. A failure rejects with the kind `tool`, and says why. */
export async function connectMcp({ name, url, headers, timeout }: McpOptions): Promise<McpServer> {
  if (!/^https?:\/\/./.test(url) || !name?.trim()) {
    throw invalid("an MCP server needs a name, and a url that begins with http:// or https://");
  }
  const within = (seconds: number, signal?: AbortSignal) => ({
    timeout: (timeout ?? seconds) * 1000,
    signal,
  });
  const { fetch, overflow } = limitedFetch();
  const session = new McpSession(url, headers, fetch, within(10).timeout);
  async function attempt<T>(work: (client: Client) => T | Promise<T>): Promise<T> {
    try {
      return await Promise.race([session.use(work), overflow()]);
    } catch (error) {
      throw new MaskAgentError(`the MCP server ${name} failed: ${causeOf(error)}`, "tool");
    }
  }

  const capabilities = await attempt((client) => client.getServerCapabilities()).catch((error) =>
    session.close().then(() => Promise.reject(error)),
  );

  const problems: string[] = [];
  async function list<T>(
    what: "tools" | "resources" | "prompts",
    all: (client: Client, options: object) => Promise<T[]>,
  ): Promise<T[]> {
    if (!capabilities?.[what]) return [];
    const options = within(10, AbortSignal.timeout((timeout ?? 10) * 3000));
    try {
      const items = await attempt((client) => all(client, options));
      if (items.length > MAX_LISTED) problems.push(`only the first ${MAX_LISTED} ${what} are used`);
      return items.slice(0, MAX_LISTED);
    } catch (error) {
      problems.push(`its ${what} are missing: ${messageOf(error).replace(/^.*? failed: /, "")}`);
      return [];
    }
  }
  const [tools, resources, prompts] = await Promise.all([
    list("tools", async (client, options) => (await client.listTools(undefined, options)).tools),
    list(
      "resources",
      async (client, options) => (await client.listResources(undefined, options)).resources,
    ),
    list(
      "prompts",
      async (client, options) => (await client.listPrompts(undefined, options)).prompts,
    ),
  ]);

  /** By a run's signal, its calls that got no answer. */
  const unsure = new WeakMap<AbortSignal, string[]>();
  async function call(tool: string, input: Record<string, unknown>, signal: AbortSignal) {
    const signature = JSON.stringify([tool, input]);
    const before = unsure.get(signal) ?? [];
    if (before.includes(signature))
      throw new Error("that call may have been done already, and is not repeated");
    return attempt((client) =>
      client.callTool({ name: tool, arguments: input }, within(60, signal)),
    ).catch((error) => {
      unsure.set(signal, [...before, signature]);
      throw new Error(`${messageOf(error)}. The call may have been done all the same`);
    });
  }

  const distinct = tools.filter(
    (tool, at) => tools.findIndex((other) => other.name === tool.name) === at,
  );
  return {
    tools: distinct.map((tool) => ({
      name: toolName(name, tool.name),
      ownName: tool.name,
      server: name,
      description: (tool.description ?? "").slice(0, MAX_DESCRIPTION),
      parameters: tool.inputSchema,
      async execute(input, { signal }) {
        const result = await call(tool.name, input, signal);
        const text = result.content.map(textOf).join("\n");
        if (result.isError) throw new Error(text);
        return text || result.structuredContent || "(It returned nothing.)";
      },
    })),
    resources: resources.map(({ name, uri }) => ({ name, uri })),
    prompts,
    problems,
    async resource(uri) {
      const { contents } = await attempt((client) => client.readResource({ uri }, within(10)));
      const text = contents.map((content) => textOf(content as { text?: string })).join("\n");
      return {
        type: "text",
        name: resources.find((listed) => listed.uri === uri)?.name ?? uri,
        text,
      };
    },
    async prompt(promptName, input) {
      const { messages } = await attempt((client) =>
        client.getPrompt({ name: promptName, arguments: input }, within(10)),
      );
      return {
        type: "text",
        name: promptName,
        text: messages.map(({ content }) => textOf(content)).join("\n\n"),
      };
    },
    close: () => session.close(),
  };
}

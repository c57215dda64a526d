// A real MCP server from the official SDK, on loopback.

import {
  createMcpHandler,
  Server,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import { serve } from "./servers.js";

const text = (own) => ({ type: "text", text: own });
const takes = { type: "object", properties: { who: { type: "string" } } };

function serverOf(tools) {
  const server = new Server(
    { name: "test", version: "1" },
    { capabilities: { tools: {}, resources: {}, prompts: {} } },
  );
  const all = Object.entries(tools).map(([name, { schema = takes }]) => ({
    name,
    description: `Does ${name}.`,
    inputSchema: schema,
  }));
  const handlers = {
    "tools/list": ({ cursor = 0 } = {}) => ({
      tools: [all[cursor]],
      nextCursor: all[+cursor + 1] && String(+cursor + 1),
    }),
    "tools/call": async ({ name, arguments: input }) => ({
      content: [await tools[name](input)]
        .flat()
        .map((own) => (typeof own === "string" ? text(own) : own)),
    }),
    "resources/list": () => ({ resources: [{ name: "Notes", uri: "notes://all" }] }),
    "resources/read": ({ uri }) => ({
      contents: [{ uri, text: "Call dora@example.com on Monday" }],
    }),
    "prompts/list": () => ({
      prompts: [{ name: "greet", arguments: [{ name: "tone", required: true }] }],
    }),
    "prompts/get": ({ arguments: { tone } }) => ({
      messages: [{ role: "user", content: text(`Write to erik@example.com in a ${tone} tone`) }],
    }),
  };
  for (const [method, handle] of Object.entries(handlers))
    server.setRequestHandler(method, ({ params }) => handle(params));
  return server;
}

/** Serves a function from a `Request` to a `Response`. */
async function serveFetch(t, answerTo) {
  const [received, headers] = [[], []];
  const url = await serve(t, async (request, body, response) => {
    received.push(body);
    headers.push(request.headers);
    const init = { method: request.method, headers: request.headers, body: body || undefined };
    const answer = await answerTo(new Request(url + request.url, init));
    response.writeHead(answer.status, Object.fromEntries(answer.headers));
    response.flushHeaders();
    for await (const chunk of answer.body ?? []) response.write(chunk);
    response.end();
  });
  return { url: `${url}/mcp`, received, headers };
}

/** `tools` maps names to functions that return content. It lists one tool on each page. */
export function mcpServer(t, tools) {
  const handler = createMcpHandler(() => serverOf(tools));
  return serveFetch(t, (request) => handler.fetch(request));
}

/** The same with sessions, which `restart` forgets. */
export async function mcpServerWithSessions(t, tools) {
  const sessions = new Map();
  const state = { sessionsBegun: 0, isDown: false, restart: () => sessions.clear() };
  const { url } = await serveFetch(t, async (request) => {
    if (state.isDown) return new Response(null, { status: 503 });
    const id = request.headers.get("mcp-session-id");
    if (id) return sessions.get(id)?.handleRequest(request) ?? new Response(null, { status: 404 });
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: () => `session-${++state.sessionsBegun}`,
      onsessioninitialized: (id) => sessions.set(id, transport),
    });
    await serverOf(tools).connect(transport);
    return transport.handleRequest(request);
  });
  return Object.assign(state, { url });
}

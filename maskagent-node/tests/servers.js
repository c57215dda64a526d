// Loopback servers for the tests: a website, and a scripted model that speaks Ollama's protocol.
// @ts-nocheck: tests have no types, and a benchmark imports this file.

import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

/** `respond` gets the request, its body and the response. The server closes with the test. */
export async function serve(t, respond) {
  const server = createServer(async (request, response) =>
    respond(request, await text(request), response),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

export async function website(t, host = "127.0.0.1") {
  const [pages, posted] = [{}, {}];
  const own = await serve(t, (request, body, response) => {
    Object.assign(posted, Object.fromEntries(new URLSearchParams(body)));
    const page = request.method === "GET" ? pages[request.url] : undefined;
    response.setHeader("content-type", "text/html; charset=utf-8");
    response.end(`<!doctype html>${page ?? "<p>Thanks"}`);
  });
  const url = own.replace("127.0.0.1", host);
  function add(html, path = `/page${Object.keys(pages).length}`) {
    pages[path] = html;
    return url + path;
  }
  return { url, posted, add };
}

/** Each reply is an action, a text, or a function that writes the response itself. The last repeats. */
export async function scripted(t, ...replies) {
  const [sent, capabilities] = [[], []];
  const baseUrl = await serve(t, (request, body, response) => {
    sent.push(body);
    if (request.url !== "/api/chat") {
      return response.end(
        JSON.stringify({
          models: [{ name: "scripted", details: { parameter_size: "8B" } }],
          capabilities: capabilities.length > 0 ? capabilities : undefined,
        }),
      );
    }
    const reply = replies.length > 1 ? replies.shift() : replies[0];
    if (typeof reply === "function") return reply(response, body);
    const whole = typeof reply === "string" ? reply : JSON.stringify(reply);
    const lines = whole.match(/.{1,12}/gsu).map((content) => ({ message: { content } }));
    lines.push({ done: true, prompt_eval_count: 100, eval_count: 10 });
    response.end(lines.map((line) => JSON.stringify(line)).join("\n"));
  });
  return {
    baseUrl,
    sent,
    capabilities,
    say: (...next) => replies.splice(0, replies.length, ...next),
  };
}

/** A server's random port may have the digits of a value in it. */
export const withoutPorts = (text) => text.replace(/(127\.0\.0\.1|localhost):\d+/g, "$1");

// Node's `fetch` goes through whatever proxy the program has set, even to loopback, and gives up on
// a model after five minutes.

import { Readable } from "node:stream";
import type { Reply } from "../engine.js";

export async function fetchDirect(url: string, init: RequestInit): Promise<Reply> {
  const http = await (url.startsWith("https:") ? import("node:https") : import("node:http"));
  const headers = { "user-agent": "maskagent", ...Object.fromEntries(init.headers as string[][]) };
  // An agent of its own has no proxy.
  const options = {
    method: init.method,
    headers,
    signal: init.signal ?? undefined,
    agent: new http.Agent(),
  };
  return new Promise((resolve, reject) => {
    const request = http.request(url, options, (response) =>
      resolve({
        status: response.statusCode ?? 0,
        headers: Object.entries(response.headers).map(([name, value]) => [name, String(value)]),
        body: Readable.toWeb(response) as ReadableStream<Uint8Array>,
      }),
    );
    request.on("error", reject).end(init.body ?? undefined);
  });
}

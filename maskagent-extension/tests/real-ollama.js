// maskagent-py/tests/test_extension.py runs this, with a real Ollama at OLLAMA_URL.

import assert from "node:assert/strict";
import { request } from "node:http";
import { test } from "node:test";
import { serve } from "../../maskagent-node/tests/servers.js";
import { assertAbsent, DETAILS, launch, serverAt } from "./harness.js";

/** Narrows each choice to its first, since no test can rely on the smallest model's own. */
function coached(body) {
  const chat = JSON.parse(body);
  for (const schema of Object.values(chat.format.properties)) schema.enum?.splice(1);
  return JSON.stringify(chat);
}

test("a real model fills the form, and Ollama needs no OLLAMA_ORIGINS", async (t) => {
  const [real, sent] = [process.env.OLLAMA_URL, []];
  const origin = "chrome-extension://abcdefghijklmnopabcdefghijklmnop";
  assert.equal((await fetch(`${real}/api/tags`, { headers: { origin } })).status, 403);
  const baseUrl = await serve(t, ({ url, method, headers }, body, response) => {
    sent.push(body);
    const { "content-length": _, ...others } = headers;
    request(real + url, { method, headers: others, signal: t.signal }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    )
      .on("error", () => response.destroy())
      .end(url === "/api/chat" ? coached(body) : body);
  });
  const { ui, site } = await launch(t, {
    settings: serverAt(baseUrl, process.env.OLLAMA_MODEL),
    details: DETAILS,
  });
  await ui.send("Fill out this contact form");
  await ui.click("Allow for this task");
  await ui.panel.waitForSelector(".reply[aria-busy=false]", { timeout: 300_000 });
  assert.match(await ui.reply(), /Done\./);
  assert.deepEqual(
    [site.posted.name, site.posted.email, site.posted.phone],
    Object.values(DETAILS),
  );
  assert.ok(sent.some((body) => body.includes("[EMAIL_1]")));
  assertAbsent(Object.values(DETAILS), sent);
});

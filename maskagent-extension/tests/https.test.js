// A remote model, as most users meet one: an OpenAI-compatible server over HTTPS.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash, X509Certificate } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:https";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { assertAbsent, DETAILS, FILL_FORM, launch } from "./harness.js";

const HOST = "models.example";

/** A key and its self-signed certificate, in one text. */
function certificate() {
  const request = `req -x509 -newkey rsa:2048 -nodes -keyout - -subj /CN=${HOST} -addext subjectAltName=DNS:${HOST}`;
  return execFileSync("openssl", request.split(" "), { encoding: "utf8", stdio: "pipe" });
}

function fingerprint(pem) {
  const key = new X509Certificate(pem).publicKey.export({ type: "spki", format: "der" });
  return createHash("sha256").update(key).digest("base64");
}

/** It streams each action as a native tool call, in pieces. */
async function modelServer(t, pem, actions) {
  const heard = [];
  const server = createServer({ key: pem, cert: pem }, async (request, response) => {
    if (request.method === "GET") return response.end(JSON.stringify({ data: [{ id: "theirs" }] }));
    heard.push({
      path: request.url,
      key: request.headers.authorization,
      body: await json(request),
    });
    const { type, ...input } = actions.shift();
    const call = (part) => ({ delta: { tool_calls: [{ index: 0, ...part }] } });
    const choices = [
      call({
        id: "call_1",
        type: "function",
        function: { name: type.toLowerCase(), arguments: "" },
      }),
      ...JSON.stringify(input)
        .match(/.{1,7}/g)
        .map((piece) => call({ function: { arguments: piece } })),
      { delta: {}, finish_reason: "tool_calls" },
    ];
    response.setHeader("content-type", "text/event-stream");
    for (const choice of choices)
      response.write(`data: ${JSON.stringify({ choices: [choice] })}\n\n`);
    response.end("data: [DONE]\n\n");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return { url: `https://${HOST}:${server.address().port}/v1`, heard };
}

test("a form is filled through a server over HTTPS, and one with a false certificate gets nothing", async (t) => {
  const pem = certificate();
  const [real, impostor] = [
    await modelServer(t, pem, [...FILL_FORM]),
    await modelServer(t, certificate(), []),
  ];
  const flags = [
    `--host-resolver-rules=MAP ${HOST} 127.0.0.1`,
    "--no-proxy-server",
    `--ignore-certificate-errors-spki-list=${fingerprint(pem)}`,
  ];
  const { ui, site } = await launch(t, {
    details: DETAILS,
    chrome: { flags },
    grant: [`https://${HOST}/*`],
  });
  await ui.go("Settings");
  await (await ui.control("Provider")).select("openai");
  await ui.fill({ "Base URL": impostor.url, "API key": "sesame" });
  await ui.click("Test connection");
  await ui.sees("The model is not ready");
  await ui.fill({ "Base URL": real.url, "API key": "sesame" });
  await ui.go();
  await ui.sees("Remote");
  await ui.send("Fill out this contact form");
  await ui.click("Allow for this task");
  assert.match(await ui.reply(), /Sent for Ann Keller/);
  assert.deepEqual(
    [site.posted.name, site.posted.email, site.posted.phone],
    Object.values(DETAILS),
  );
  assert.deepEqual(
    real.heard.map(({ path, key }) => `${path} ${key}`),
    Array(3).fill("/v1/chat/completions Bearer sesame"),
  );
  assertAbsent(Object.values(DETAILS), real.heard);
  assert.deepEqual(impostor.heard, []);
});

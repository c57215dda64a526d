import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { createAgent, createGuard, ollama, readRecording } from "maskagent";
import { connectMcp } from "maskagent/mcp";
import { LAUNCHERS, SCREEN } from "./browsers.js";
import { mcpServer } from "./mcp-server.js";
import { scripted, website } from "./servers.js";

const form = (id) =>
  `<form method=post><label>Email <input id=${id} name=${id}></label><button>Send</button>`;

test("a run is reported, recorded, and replayed with other data", async (t) => {
  const [site, folder] = [await website(t), mkdtempSync(join(tmpdir(), "maskagent-"))];
  const { page, close } = await LAUNCHERS.playwright(SCREEN);
  t.after(() => close().then(() => rmSync(folder, { recursive: true })));
  const steps = [
    { type: "TYPE", target: "#a", value: "[EMAIL_1]" },
    { type: "CLICK", target: "button" },
    { type: "DONE" },
  ];
  const { baseUrl } = await scripted(t, ...steps);
  await page.goto(site.add(form("a")));
  const agent = await createAgent(page, {
    model: ollama({ baseUrl }),
    data: { email: "ann@example.com" },
  });
  const report = ["report.html", "log.jsonl"].map((name) => join(folder, name));
  await agent.run("Send it", { report });
  const [html, log] = report.map((path) => readFileSync(path, "utf8"));
  assert.match(html, /Released.*\[EMAIL_1\].*Step 3/s);
  assert.equal(JSON.parse(log.trim().split("\n").at(-1)).status, "complete");
  assert.doesNotMatch(html + log, /ann@/);
  await assert.rejects(
    agent.run("Go", { report: join(folder, "none/x.html") }),
    /cannot be written/,
  );

  const recording = JSON.stringify(agent.recording());
  await page.goto(site.add(form("b")));
  const guard = await createGuard(page, { data: { email: "zoe@example.org" } });
  assert.equal((await guard.replay(recording)).status, "complete");
  assert.deepEqual(site.posted, { a: "ann@example.com", b: "zoe@example.org" });
  await assert.rejects(readRecording({ version: 7 }), {
    kind: "invalid_option",
    message: /version 7/,
  });
});

test("an agent without a page uses an MCP server, whose pictures are withheld", async (t) => {
  const picture = { type: "image", mimeType: "image/png", data: "c2VjcmV0" };
  const { url } = await mcpServer(t, {
    "find.owner": () => ["It is bob@example.com", picture],
    find_owner: () => "",
  });
  const server = await connectMcp({ name: "My CRM", url });
  t.after(() => server.close());
  const [first, second] = server.tools.map(({ name }) => name);
  assert.notEqual(first, second);
  const { baseUrl, sent } = await scripted(
    t,
    { type: "TOOL", name: first },
    { type: "DONE", answer: "[EMAIL_2]" },
  );
  const agent = await createAgent(null, { model: ollama({ baseUrl }), tools: server.tools });
  const { answer } = await agent.chat("Who owns it?", {
    attachments: [await server.resource("notes://all")],
  });
  assert.equal(answer, "bob@example.com");
  assert.match(sent.at(-1), /Call \[EMAIL_1\].*not text is withheld/);
  assert.doesNotMatch(sent.join(), /@example|c2VjcmV0/);
});

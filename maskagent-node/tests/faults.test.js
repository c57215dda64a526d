// Nothing is lost and nothing hangs when a tab, a disk or a server fails.

import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { createAgent, createGuard, ollama } from "maskagent";
import { LAUNCHERS, SCREEN } from "./browsers.js";
import { scripted, website } from "./servers.js";

for (const library of ["playwright", "puppeteer"]) {
  test(`a crashed tab of ${library} is closed, and not waited for`, async (t) => {
    const { page, close } = await LAUNCHERS[library](SCREEN);
    t.after(close);
    await page.goto((await website(t)).add("<p>Hello"));
    const guard = await createGuard(page);
    await guard.observe();
    const event = library === "playwright" ? "crash" : "error";
    const crash = new Promise((resolve) => page.once(event, resolve));
    page.goto("chrome://crash").catch(() => {});
    await crash;
    for (const each of [guard, await createGuard(page)]) {
      await assert.rejects(each.observe(), { kind: "page_closed", message: /crashed/ });
      await each.close();
    }
  });
}

test("a report that cannot be written costs no answer, and the others are private", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "maskagent-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const files = ["r.html", "r.jsonl"].map((name) => join(folder, name));
  for (const path of files) writeFileSync(path, "old", { mode: 0o644 });
  const { baseUrl } = await scripted(t, { type: "DONE", answer: "Forty-two" });
  const agent = await createAgent(null, { model: ollama({ baseUrl }) });
  const { status, answer, error } = await agent.run("Go", { report: ["/dev/full", ...files] });
  assert.deepEqual([status, answer, error.kind], ["complete", "Forty-two", "file"]);
  assert.match(error.message, /\/dev\/full cannot be written/);
  assert.equal(readdirSync(folder).length, 2);
  for (const path of files) {
    assert.equal(statSync(path).mode & 0o777, 0o600);
    assert.match(readFileSync(path, "utf8"), /Forty-two/);
  }
});

test("blank lines do not outlast the timeout", { timeout: 60_000 }, async (t) => {
  let hungUp;
  const { baseUrl } = await scripted(t, (response) => {
    const timer = setInterval(() => response.write("\n"), 50);
    hungUp = once(response, "close").then(() => clearInterval(timer));
  });
  const agent = await createAgent(null, { model: ollama({ baseUrl, timeout: 0.5 }) });
  assert.equal((await agent.run("Go")).error.kind, "timeout");
  await hungUp;
});

// The tarball, installed in a project of its own, from each kind of program.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, before, test } from "node:test";

import * as esbuild from "esbuild";
import * as vite from "vite";
import { LAUNCHERS, SCREEN } from "./browsers.js";
import { serve } from "./servers.js";

const project = mkdtempSync(join(tmpdir(), "maskagent-"));
const USE = `createRedactor().then((r) => say(r.backend + " " + r.mask("ann@example.com")));`;
const program = (from, say) =>
  `import { createRedactor } from "${from}"; const say = ${say}; ${USE}`;
const run = (command, ...rest) =>
  execFileSync(command, rest, { cwd: project, encoding: "utf8" }).trim();
const node = (...rest) => run(process.execPath, ...rest);
const write = (name, content) => writeFileSync(join(project, name), content);
let [page, close] = [];

before(async () => {
  ({ page, close } = await LAUNCHERS.playwright(SCREEN));
  // Without its scripts, which would build it again.
  const manifest = { ...JSON.parse(readFileSync("package.json")), scripts: {} };
  const copy = join(project, "copy");
  for (const file of manifest.files) cpSync(file, join(copy, file), { recursive: true });
  writeFileSync(join(copy, "package.json"), JSON.stringify(manifest));
  write("package.json", "{}");
  run("npm", "install", "--silent", "--offline", `./${run("npm", "pack", "--silent", copy)}`);
  write(
    "page.js",
    `${program("maskagent", "(text) => document.body.append(text, ';')")}
    new Worker(new URL("./worker.js", import.meta.url), { type: "module" }).onmessage = (own) => say(own.data);`,
  );
  write("worker.js", program("maskagent/wasm", "postMessage"));
  write("index.html", '<body><script type="module" src="./page.js"></script>');
});

after(async () => {
  await close();
  rmSync(project, { recursive: true });
});

async function assertWorksAt(url) {
  await page.goto(url);
  await page.waitForFunction("document.body.innerText.split(';').length > 2");
  assert.equal(await page.innerText("body"), "wasm [EMAIL_1];".repeat(2));
}

function serveFolder(t, folder) {
  return serve(t, ({ url }, _, response) => {
    if (url === "/favicon.ico") return response.end();
    response.setHeader("content-type", url === "/" ? "text/html" : "text/javascript");
    response.end(readFileSync(join(folder, url === "/" ? "index.html" : url)));
  });
}

for (const [from, backend] of Object.entries({ maskagent: "napi", "maskagent/wasm": "wasm" })) {
  test(`${from} works from import and require`, () => {
    assert.equal(
      node("--input-type=module", "-e", program(from, "console.log")),
      `${backend} [EMAIL_1]`,
    );
    const required = `const { createRedactor } = require("${from}"), say = console.log; ${USE}`;
    assert.equal(node("-e", required), `${backend} [EMAIL_1]`);
  });
}

test("its version is the core's", () => {
  assert.equal(
    node("-p", "require('maskagent').VERSION"),
    JSON.parse(readFileSync("package.json")).version,
  );
});

test("without its addon, it falls back to wasm", () => {
  assert.equal(
    node("--no-addons", "--input-type=module", "-e", program("maskagent", "console.log")),
    "wasm [EMAIL_1]",
  );
});

for (const [format, ending] of Object.entries({ cjs: "cjs", esm: "mjs" })) {
  test(`an esbuild bundle for Node, as ${format}, works with the package and without`, async (t) => {
    const elsewhere = mkdtempSync(join(tmpdir(), "maskagent-"));
    t.after(() => rmSync(elsewhere, { recursive: true }));
    for (const [folder, backend] of [
      [project, "napi"],
      [elsewhere, "wasm"],
    ]) {
      const [outfile, contents] = [
        join(folder, `out.${ending}`),
        program("maskagent", "console.log"),
      ];
      const stdin = { contents, resolveDir: project };
      const { warnings } = await esbuild.build({
        stdin,
        outfile,
        format,
        bundle: true,
        platform: "node",
      });
      assert.deepEqual([node(outfile), warnings], [`${backend} [EMAIL_1]`, []]);
    }
  });
}

test("esbuild bundles it for a page and a worker", async (t) => {
  const [outdir, entryPoints] = [join(project, "esbuild"), ["page.js", "worker.js"]];
  await esbuild.build({ absWorkingDir: project, entryPoints, outdir, bundle: true, format: "esm" });
  copyFileSync(join(project, "index.html"), join(outdir, "index.html"));
  await assertWorksAt(await serveFolder(t, outdir));
});

test("Vite builds and serves it for a page and a worker", async (t) => {
  const settings = { root: project, logLevel: "error", configFile: false };
  await vite.build({ ...settings, build: { outDir: "vite" } });
  await assertWorksAt(await serveFolder(t, join(project, "vite")));
  const server = await vite.createServer({ ...settings, server: { host: "127.0.0.1", port: 0 } });
  t.after(() => server.close());
  await assertWorksAt((await server.listen()).resolvedUrls.local[0]);
});

test("its types check a program, with neither browser library installed", () => {
  const source = `import { createAgent, createRedactor, ollama, type Page, type Status } from "maskagent";
    import { chromeTab } from "maskagent/chrome";
    export async function use(page: Page): Promise<[Status, string, number]> {
      const agent = await createAgent(page, { model: ollama("a", { baseUrl: "b" }), maxSteps: 3, patterns: { A: /a/ } });
      for await (const event of agent.run("Go")) if (event.type === "step") event.step.result.trim();
      // @ts-expect-error
      await agent.act({ type: "TYPE", target: "e1" });
      // @ts-expect-error
      await createAgent(page, { maxSteps: "3" });
      return [(await agent.run("Go")).status, (await createRedactor()).maskJson("{}"), (await createAgent(chromeTab(1))).page];
    }`;
  write("use.mts", source);
  write("use.cts", source);
  const flags = ["--noEmit", "--strict", "--module", "node16", "--target", "es2022"];
  assert.equal(
    node(resolve("node_modules/typescript/bin/tsc"), ...flags, "use.mts", "use.cts"),
    "",
  );
});

// A real browser behind each adapter. `inside(job, ...args)` runs `job(maskagent, page, ...args)`
// where that adapter lives: here, or in an extension's service worker.
// @ts-nocheck: tests have no types, and a benchmark imports this file.

import { copyFileSync, existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import * as maskagent from "maskagent";
import { chromium } from "playwright-core";
import puppeteer from "puppeteer-core";

const installed = (...names) =>
  process.env.PATH.split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find(existsSync);
export const executablePath =
  process.env.MASKAGENT_CHROMIUM ??
  installed("chromium", "chromium-browser", "google-chrome") ??
  chromium.executablePath();
export const firefoxPath = process.env.MASKAGENT_FIREFOX ?? installed("firefox", "firefox-esr");
// Each site gets a process of its own, as in a desktop Chrome.
const args = ["--site-per-process", "--disable-background-networking"];

function here(browser, page) {
  return {
    page,
    inside: (job, ...rest) => job(maskagent, page, ...rest),
    close: () => browser.close(),
  };
}

async function extension(folder) {
  const manifest = {
    manifest_version: 3,
    name: "Test",
    version: "1",
    permissions: ["scripting", "downloads"],
    host_permissions: ["<all_urls>"],
    background: { service_worker: "worker.js" },
    content_security_policy: { extension_pages: "script-src 'self' 'wasm-unsafe-eval'" },
  };
  writeFileSync(join(folder, "manifest.json"), JSON.stringify(manifest));
  copyFileSync(
    fileURLToPath(import.meta.resolve("maskagent/page-script.js")),
    join(folder, "page-script.js"),
  );
  const contents = `import * as maskagent from "maskagent"; import { chromeTab } from "maskagent/chrome";
    Object.assign(self, { maskagent, chromeTab });`;
  const stdin = { contents, resolveDir: fileURLToPath(new URL(".", import.meta.url)) };
  await build({ stdin, bundle: true, outfile: join(folder, "worker.js") });
}

export const LAUNCHERS = {
  async puppeteer({ width, height, scale }) {
    const launchArgs = process.getuid?.() === 0 ? [...args, "--no-sandbox"] : args;
    const defaultViewport = { width, height, deviceScaleFactor: scale };
    const browser = await puppeteer.launch({ executablePath, args: launchArgs, defaultViewport });
    return here(browser, await browser.newPage());
  },

  async firefox({ width, height, scale }) {
    const defaultViewport = { width, height, deviceScaleFactor: scale };
    const browser = await puppeteer.launch({
      browser: "firefox",
      executablePath: firefoxPath,
      defaultViewport,
    });
    return here(browser, await browser.newPage());
  },

  async playwright({ width, height, scale }) {
    const browser = await chromium.launch({ executablePath, args });
    const context = await browser.newContext({
      viewport: { width, height },
      deviceScaleFactor: scale,
    });
    return here(browser, await context.newPage());
  },

  async chrome({ width, height, scale }) {
    const folder = mkdtempSync(join(tmpdir(), "maskagent-"));
    await extension(folder);
    const context = await chromium.launchPersistentContext("", {
      executablePath,
      viewport: null,
      ignoreDefaultArgs: ["--disable-extensions"],
      args: [
        ...args,
        `--load-extension=${folder}`,
        `--window-size=${width},${height + 200}`,
        `--force-device-scale-factor=${scale}`,
      ],
    });
    const worker = context.serviceWorkers()[0] ?? (await context.waitForEvent("serviceworker"));
    while (!(await worker.evaluate("'chromeTab' in self")))
      await new Promise((go) => setTimeout(go, 50));
    const id = await worker.evaluate(async () => (await chrome.tabs.query({}))[0].id);
    return {
      page: context.pages()[0],
      inside: (job, ...rest) =>
        worker.evaluate(`(${job})(maskagent, chromeTab(${id}), ...${JSON.stringify(rest)})`),
      close: () => context.close().finally(() => rmSync(folder, { recursive: true })),
    };
  },
};

export const SCREEN = { width: 800, height: 600, scale: 1 };

// The built extension in real Chromium, with its real side panel.
// With SHOTS=FOLDER, `look` saves a picture of each state in both themes.
// @ts-nocheck: tests have no types, and a benchmark imports this file.

import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import axe from "axe-core";
import puppeteer from "puppeteer-core";
import { executablePath } from "../../maskagent-node/tests/browsers.js";
import { scripted, website } from "../../maskagent-node/tests/servers.js";

const DIST = fileURLToPath(new URL("../dist", import.meta.url));
export const FORM = readFileSync(
  new URL("../../examples/contact_form/form.html", import.meta.url),
  "utf8",
);
export const DETAILS = {
  name: "Ann Keller",
  email: "ann.keller@example.com",
  phone: "+1 202 555 0143",
};
export const done = (answer) => ({ type: "DONE", answer });
export const FILL_FORM = [
  {
    type: "FILL",
    fields: {
      "#name-input": "[PERSON_1]",
      "#email-input": "[EMAIL_1]",
      "#phone-input": "[PHONE_1]",
    },
  },
  { type: "CLICK", target: "#submit-button" },
  done("Sent for **[PERSON_1]**."),
];

export const asProfile = (data) => Object.entries(data).map(([key, value]) => ({ key, value }));

export function assertAbsent(values, where) {
  const fold = (text) => text.replace(/[\W_]/g, "").toLowerCase();
  const text = fold(typeof where === "string" ? where : JSON.stringify(where));
  assert.deepEqual(
    values.filter((value) => text.includes(fold(value))),
    [],
  );
}

export async function until(check, what = check) {
  for (const end = Date.now() + 30_000; Date.now() < end; await setTimeout(25)) {
    const value = await check();
    if (value) return value;
  }
  assert.fail(
    `it did not happen: ${typeof what === "function" && what !== check ? await what() : what}`,
  );
}

/** A reply that the test writes piece by piece. */
export function stream() {
  let start;
  const started = new Promise((resolve) => (start = resolve));
  const streamed = {
    isClosed: false,
    started,
    reply: (response) => start(response.on("close", () => (streamed.isClosed = true))),
    write: async (content) =>
      (await started).write(`${JSON.stringify({ message: { content } })}\n`),
    end: async () => (await started).end('{"done":true}\n'),
  };
  return streamed;
}

/** Runs in the panel. */
async function decrypted(area, bytesOf) {
  const { encryption, ...all } = await chrome.storage[area].get(null);
  if (!encryption) return all;
  const result = (request) =>
    new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const database = await result(indexedDB.open("keys"));
  const key = await result(
    database.transaction("keys").objectStore("keys").get(encryption.data.id),
  );
  database.close();
  for (const [name, record] of Object.entries(all).filter(([, { version }]) => version === 2)) {
    const algorithm = {
      name: "AES-GCM",
      iv: bytesOf(record.data.nonce),
      additionalData: new TextEncoder().encode(name),
    };
    record.data = await new Response(
      await crypto.subtle.decrypt(algorithm, key, bytesOf(record.data.bytes)),
    ).json();
  }
  return all;
}

export class Chrome {
  /** Chrome's own language, such as "zh_CN", and further arguments for it. */
  language = "en_US";
  flags = [];
  folder = "";
  errors = [];
  clicked = 0;
  /** @type {import("puppeteer-core").Page} */
  panel;

  async start(args = ["--window-size=1200,800"]) {
    this.folder ||= mkdtempSync(join(tmpdir(), "maskagent-"));
    this.browser = await puppeteer.launch({
      executablePath,
      userDataDir: this.folder,
      pipe: true,
      env: { ...process.env, LANGUAGE: this.language },
      enableExtensions: true,
      defaultViewport: null,
      downloadBehavior: { policy: "allow", downloadPath: this.folder },
      ignoreDefaultArgs: ["--disable-popup-blocking"],
      args: [
        "--site-per-process",
        "--disable-gpu",
        `--load-extension=${DIST}`,
        ...args,
        ...this.flags,
        ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
      ],
    });
    this.extension = await until(async () =>
      [...(await this.browser.extensions()).values()].find(({ name }) => name === "MaskAgent"),
    );
    [this.page] = await this.browser.pages();
    await this.#listening();
  }

  /** Each start installs the extension anew, and Chrome drops a click that nothing listens for yet. */
  async #listening() {
    const script = `chrome-extension://${this.extension.id}/background.js`;
    const target = await this.browser.waitForTarget((candidate) => candidate.url() === script);
    const session = await target.createCDPSession();
    const expression = "self.chrome?.action?.onClicked.hasListeners()";
    await until(async () => (await session.send("Runtime.evaluate", { expression })).result.value);
    await session.detach();
  }

  async close() {
    await this.browser.close();
    rmSync(this.folder, { recursive: true, maxRetries: 5 });
  }

  /** Runs a function with the extension's APIs, outside the panel. */
  async inside(job, ...args) {
    const page = await this.browser.newPage({ background: true });
    await page.goto(`chrome-extension://${this.extension.id}/THIRD-PARTY.txt`);
    return page.evaluate(job, ...args).finally(() => page.close());
  }

  store(area, records, version = 1) {
    const entries = Object.entries(records).map(([key, data]) => [key, { version, data }]);
    const set = (area, all) => chrome.storage[area].set(all);
    return this.inside(set, area, Object.fromEntries(entries));
  }

  /** The records as Chrome holds them. */
  raw(area) {
    return this.panel.evaluate((area) => chrome.storage[area].get(null), area);
  }

  /** The records, decrypted by the format that the docs give and with none of the extension's code. */
  /** The panel shows a change before it is stored, so this waits its turn behind the panel's writes. */
  stored(area) {
    const bytesOf = "(text) => Uint8Array.from(atob(text), (one) => one.charCodeAt(0))";
    const read = `() => (${decrypted})(${JSON.stringify(area)}, ${bytesOf})`;
    return this.panel.evaluate(`navigator.locks.request("storage", ${read})`);
  }

  /** With `crash`, the browser gets no time to finish anything. */
  async restart({ crash = false, ready } = {}) {
    const url = this.page.url();
    if (crash) {
      const exited = once(this.browser.process(), "exit");
      process.kill(-this.browser.process().pid, "SIGKILL");
      await exited;
    } else await this.browser.close();
    await this.start();
    await this.page.goto(url);
    await this.open(0, ready);
  }

  /** Says yes beforehand to Chrome's own prompt, which no test can click. The extension must still ask. */
  async agree(...patterns) {
    const page = await this.browser.newPage({ background: true });
    await page.goto("chrome://extensions");
    for (const pattern of patterns)
      await page.evaluate(
        (...all) => chrome.developerPrivate.addHostPermission(...all),
        this.extension.id,
        pattern,
      );
    await page.close();
  }

  async grant(...origins) {
    await this.agree(...origins);
    assert.ok(await this.inside((origins) => chrome.permissions.request({ origins }), origins));
  }

  /** Clicks the icon. For `undisturbed` milliseconds, nothing is asked of the panel. */
  async open(undisturbed = 0, ready = "#message") {
    const before = this.browser.targets();
    await this.page.bringToFront();
    this.clicked = Date.now();
    await this.extension.triggerAction(this.page);
    await setTimeout(undisturbed);
    const target = await this.browser.waitForTarget(
      (candidate) => candidate.url().endsWith("/panel.html") && !before.includes(candidate),
    );
    this.panel = await target.asPage();
    this.panel.on("pageerror", (error) => this.errors.push(error));
    await this.panel.waitForSelector(ready);
  }

  /** Another window of this browser, with its panel open. */
  async secondWindow(ready) {
    const page = await this.browser.newPage({ type: "window" });
    const other = Object.assign(new Chrome(), this, { page });
    await other.open(0, ready);
    return other;
  }

  async closePanel() {
    await this.panel.evaluate(() => void setTimeout(close));
    await until(
      () => !this.browser.targets().some((candidate) => candidate.url().endsWith("/panel.html")),
    );
  }

  text() {
    return this.panel.evaluate(() => document.body.innerText);
  }

  async sees(wanted) {
    const has = (text) => (wanted instanceof RegExp ? wanted.test(text) : text.includes(wanted));
    await until(
      async () => has(await this.text()),
      async () => `${wanted} in:\n${await this.text()}`,
    );
  }

  /** The last control with this accessible name. */
  async control(name, page = this.panel) {
    const find = async () => {
      for (const handle of (await page.$$(`aria/${name}`)).reverse()) {
        if (
          await handle.evaluate((element) =>
            element.matches?.("button, input, textarea, select, summary, a"),
          )
        )
          return handle;
      }
    };
    return until(find, async () => `a control "${name}" in:\n${await this.text()}`);
  }

  async click(...names) {
    for (const name of names) await (await this.control(name)).click();
  }

  async fill(values) {
    for (const [name, value] of Object.entries(values)) {
      await (await this.control(name)).evaluate((field) => field.focus() ?? field.select());
      await this.panel.keyboard.press("Backspace");
      await this.panel.keyboard.sendCharacter(value);
      await this.panel.keyboard.press("Tab");
    }
  }

  async go(page) {
    if (!(await this.panel.$("#message"))) await this.click("Back to the chat");
    if (page) await this.click("Menu", page);
  }

  async send(text) {
    const count = () =>
      this.panel.$$eval(
        ".said",
        (all) => all.at(-1)?.parentElement.querySelectorAll(".said").length ?? 0,
      );
    const before = await count();
    await this.fill({ "Goal or message": text });
    await this.click("Run");
    await until(
      async () => (await count()) > before,
      () => this.text(),
    );
  }

  /** The text of the last reply, once its run is over. */
  async reply() {
    await this.control("Run");
    return this.panel.$$eval(".reply", (all) => all.at(-1).innerText);
  }

  async ask(text) {
    await this.send(text);
    return this.reply();
  }

  downloaded(name) {
    const path = join(this.folder, name);
    return until(() => {
      try {
        return readFileSync(path, "utf8");
      } catch {}
    }, name);
  }

  /** Checks a state in both themes with axe, and that nothing sticks out at 320 px. */
  async look(name, page = this.panel) {
    if (page === this.panel)
      await page.setViewport({
        width: 320,
        height: 640,
        deviceScaleFactor: process.env.SHOTS ? 2 : 1,
      });
    if (!(await page.evaluate("'axe' in self"))) await page.evaluate(axe.source);
    for (const value of ["dark", "light"]) {
      await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value }]);
      if (process.env.SHOTS)
        await page.screenshot({ path: join(process.env.SHOTS, `${name}-${value}.png`) });
      const { violations, passes } = await page.evaluate(() =>
        axe.run({ iframes: false, preload: false }),
      );
      const serious = violations.filter(
        ({ impact }) => impact === "serious" || impact === "critical",
      );
      assert.ok(passes.length > 5);
      assert.deepEqual(
        serious.flatMap(({ id, nodes }) =>
          nodes.map(({ html }) => `${name}, ${value}: ${id}: ${html}`),
        ),
        [],
      );
    }
    const wide = await page.$$eval("html, .page, .transcript, .composer", (all) =>
      all
        .filter((element) => element.scrollWidth > element.clientWidth)
        .map((element) => element.className),
    );
    assert.deepEqual(wide, [], name);
  }
}

export const serverAt = (baseUrl, model = "") => ({
  servers: {
    ollama: { baseUrl, apiKey: "", model },
    openai: { baseUrl: "", apiKey: "", model: "" },
    anthropic: { baseUrl: "", apiKey: "", model: "" },
  },
});

/**
 * Opens the panel beside a page, with a scripted model. Only the icon's click gives access to the page.
 * @param {object} t
 * @param {Record<string, unknown>} [options]
 */
export async function launch(
  t,
  { html = FORM, replies = [done("Fine.")], settings, details, grant = [], baseUrl, chrome } = {},
) {
  const ui = Object.assign(new Chrome(), chrome);
  const site = await website(t, "localhost");
  const model = await scripted(t, ...replies);
  await ui.start();
  t.after(async () => {
    await ui.close();
    assert.deepEqual(ui.errors, []);
  });
  await ui.grant("http://127.0.0.1/*", ...grant);
  await ui.store("local", { settings: { ...serverAt(baseUrl ?? model.baseUrl), ...settings } });
  if (details) await ui.store("session", { profile: asProfile(details) });
  await ui.page.goto(site.add(html));
  await ui.open();
  const chats = () =>
    model.sent.filter((body) => body.includes('"messages"')).map((body) => JSON.parse(body));
  const prompt = () =>
    chats()
      .at(-1)
      .messages.map(({ content }) => content)
      .join("\n");
  return { ui, site, model: Object.assign(model, { chats, prompt }) };
}

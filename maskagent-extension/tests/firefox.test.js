// The built extension in real Firefox, with its real sidebar.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import puppeteer from "puppeteer-core";
import { firefoxPath } from "../../maskagent-node/tests/browsers.js";
import { scripted, website } from "../../maskagent-node/tests/servers.js";
import { asProfile, assertAbsent, DETAILS, FILL_FORM, FORM, serverAt, until } from "./harness.js";

const DIST = fileURLToPath(new URL("../dist-firefox", import.meta.url));

/** Runs in the sidebar's process. It evaluates each source that it gets among the panel's own scripts. */
function frameScript() {
  addMessageListener("evaluate", async ({ data }) => {
    const world = Components.utils.Sandbox(content, {
      sandboxPrototype: content,
      wantXrays: false,
    });
    sendAsyncMessage("evaluated", await Components.utils.evalInSandbox(data, world));
  });
}

/** Runs in the browser's own window, since WebDriver does not reach into a sidebar. */
function relay(script, source) {
  const panel = document.getElementById("sidebar").contentDocument.querySelector("browser");
  if (!panel?.currentURI?.spec.endsWith("/panel.html")) return "null";
  const { messageManager } = panel;
  if (!panel.hasScript)
    messageManager.loadFrameScript(`data:,(${encodeURIComponent(script)})()`, false);
  panel.hasScript = true;
  return new Promise((resolve) => {
    messageManager.addMessageListener("evaluated", ({ data }) => resolve(data));
    messageManager.sendAsyncMessage("evaluate", source);
  });
}

/** A function that runs a job in the sidebar, and gives null until that has opened. */
async function sidebarOf(browser) {
  const send = async (method, params) => (await browser.connection.send(method, params)).result;
  const [{ context }] = (await send("browsingContext.getTree", { "moz:scope": "chrome" })).contexts;
  return async (job, ...args) => {
    const call = `(async () => (${job})(...${JSON.stringify(args)}))()`;
    const source = `${call}.catch(String).then((value) => JSON.stringify(value ?? null))`;
    const expression = `(${relay})(...${JSON.stringify([String(frameScript), source])})`;
    const reply = await send("script.evaluate", {
      expression,
      target: { context },
      awaitPromise: true,
    });
    assert.equal(reply.exceptionDetails?.text, undefined);
    return JSON.parse(reply.result.value);
  };
}

test("the sidebar fills the contact form, and the model gets no value", {
  timeout: 120_000,
}, async (t) => {
  const site = await website(t, "localhost");
  const model = await scripted(t, ...FILL_FORM);
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: firefoxPath,
    defaultViewport: null,
    args: ["--remote-allow-system-access"],
  });
  t.after(() => browser.close());
  await (await browser.pages())[0].goto(site.add(FORM));
  await browser.installExtension(DIST);
  const inSidebar = await sidebarOf(browser);
  const text = async () => (await inSidebar(() => document.body.innerText)) ?? "";
  const sees = (wanted) => until(async () => wanted.test(await text()), text);
  const press = (name) => {
    const buttons = [...document.querySelectorAll("button")];
    const button = buttons.find((one) => (one.ariaLabel || one.innerText).trim() === name);
    button?.click();
    return button?.disabled === false;
  };

  await until(() => inSidebar(() => document.querySelector("#message") !== null), text);
  const store = (area, key, data) => chrome.storage[area].set({ [key]: { version: 1, data } });
  await inSidebar(store, "local", "settings", serverAt(model.baseUrl));
  await inSidebar(store, "session", "profile", asProfile(DETAILS));
  await until(() => inSidebar(() => document.body.textContent.includes("scripted")), text);
  await inSidebar((goal) => {
    const field = document.querySelector("#message");
    field.value = goal;
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }, "Fill out this contact form");
  await until(() => inSidebar(press, "Run"), text);
  await sees(/Give your details to localhost:\d+\?/);
  await until(() => inSidebar(press, "Always on this site"), text);
  await sees(/Sent for Ann Keller/);
  assert.deepEqual(site.posted, DETAILS);
  assertAbsent(Object.values(DETAILS), model.sent);
});

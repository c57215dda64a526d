// The same jobs through each adapter. A job may use nothing from around it: for the extension it is
// copied into the service worker.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, describe, test } from "node:test";
import { LAUNCHERS, SCREEN } from "./browsers.js";
import { scripted, website, withoutPorts } from "./servers.js";

const FORM = readFileSync(
  new URL("../../examples/contact_form/form.html", import.meta.url),
  "utf8",
);
const DATA = { name: "Ann Keller", email: "ann.keller@example.com", phone: "+1 202 555 0143" };
const click = (target) => ({ type: "CLICK", target });
const type = (target, value) => ({ type: "TYPE", target, value });

/** Each action's result or the kind of its failure, and then the view. */
async function acting({ createGuard }, page, options, ...actions) {
  const guard = await createGuard(page, options);
  const results = [];
  for (const action of actions)
    results.push(await guard.act(action).catch((error) => `${error.kind}: ${error.message}`));
  const { text } = await guard.observe();
  await guard.close();
  return { results, text };
}

for (const [adapter, launch] of Object.entries(LAUNCHERS)) {
  describe(adapter, () => {
    let [page, inside, close] = [];
    before(async () => ({ page, inside, close } = await launch(SCREEN)));
    after(() => close());

    async function show(t, html) {
      const site = await website(t);
      await page.goto(site.add(html));
      return site;
    }

    test("a click is judged by what receives it, and belongs to the observed page", async (t) => {
      await show(t, "<button onclick='paid = true'><span>➤</span> Pay now</button><input>");
      const { results } = await inside(acting, {}, click("span"));
      assert.match(results[0], /^refused: .*payment@/);
      const job = async ({ createGuard }, own) => {
        globalThis.guard = await createGuard(own);
        await globalThis.guard.observe();
      };
      await inside(job);
      const other = await show(t, "<form method=post><input name=q value=mine><button>Go</button>");
      const late = async (_, __, action) => {
        const outcome = await globalThis.guard.act(action).catch((error) => error.message);
        await globalThis.guard.close();
        return outcome;
      };
      assert.match(await inside(late, click("button")), /another page/);
      assert.deepEqual(other.posted, {});
    });

    test("fills the form, and the model gets no value", async (t) => {
      const site = await show(t, FORM);
      const fields = {
        "#name-input": "[PERSON_1]",
        "#email-input": "[EMAIL_1]",
        "#phone-input": "[PHONE_1]",
      };
      const done = { type: "DONE", answer: "Sent for [PERSON_1]" };
      const server = await scripted(t, { type: "FILL", fields }, click("#submit-button"), done);
      const job = async ({ createAgent, ollama }, own, data, baseUrl) => {
        const agent = await createAgent(own, { data, model: ollama("scripted", { baseUrl }) });
        const { status, answer, steps } = await agent.run("Fill out this contact form");
        await agent.close();
        return { status, answer, last: steps[1].result };
      };
      const { status, answer, last } = await inside(job, DATA, server.baseUrl);
      assert.deepEqual([status, answer, site.posted], ["complete", "Sent for Ann Keller", DATA]);
      assert.match(last, /the page is now/);
      assert.doesNotMatch(withoutPorts(server.sent.join()), /Keller|example\.com|555/i);
    });

    test("reads another site's frame, and refuses it the user's data", async (t) => {
      const inner = (await website(t, "localhost")).add(
        "<p>bob@example.org<input id=a><button onclick='this.append(`ed`)'>Pick</button>",
      );
      await show(t, `<iframe srcdoc='<p>First'></iframe><iframe src=${inner}></iframe>`);
      const { results, text } = await inside(
        acting,
        { data: DATA },
        type("#a", "[EMAIL_1]"),
        type("#a", "[EMAIL_2]"),
        click("button"),
      );
      assert.match(results[0], /^refused/);
      assert.match(text, /First.*\[EMAIL_2\].*value="\[EMAIL_2\]".*Picked/s);
    });

    test("hovers, presses and drags", async (t) => {
      const site = await show(
        t,
        `<p id=m tabindex=0 onmouseenter="this.append(' open')">Menu<p id=a draggable=true>Card
        <p id=b ondragover="event.preventDefault()" ondrop="this.append(' full')">Box
        <form method=post><input type=checkbox name=c id=c><input type=search name=q id=q></form>`,
      );
      const first = await inside(
        acting,
        {},
        { type: "HOVER", target: "#m" },
        { type: "DRAG", target: "#a", to: "#b" },
      );
      assert.match(first.text, /Menu open.*Box full/s);
      await inside(acting, {}, type("#q", "boots"), {
        type: "PRESS",
        keys: "Space Tab Enter",
        target: "#c",
      });
      assert.deepEqual(site.posted, { c: "on", q: "boots" });
    });

    test("moves through the history", async (t) => {
      const site = await show(t, "<h1>One</h1><a href=/two>Next</a>");
      site.add("<h1>Two</h1>", "/two");
      const there = await inside(acting, {}, click("a"), { type: "BACK" });
      assert.match(there.text, /# One/);
      const { results, text } = await inside(
        acting,
        {},
        { type: "FORWARD" },
        { type: "RELOAD" },
        { type: "FORWARD" },
      );
      assert.match(text, /# Two/);
      assert.match(results[2], /no page to go to/);
    });

    test("opens, lists and closes tabs", async (t) => {
      const site = await show(t, "<title>One</title>");
      const open = { type: "OPEN_TAB", url: site.add("<title>Two</title>") };
      const { results, text } = await inside(
        acting,
        { maxTabs: 2 },
        open,
        { type: "LIST_TABS" },
        { type: "CLOSE_TAB", tab: 2 },
      );
      assert.match(results[1], /1: "One".*2 \(shown\): "Two"/s);
      assert.match(text, /Title: "One"/);
    });

    if (adapter === "chrome") {
      test("loads the address in each of many new tabs", async (t) => {
        const site = await show(t, "<title>One</title>");
        const open = { type: "OPEN_TAB", url: site.add("<title>Two</title>") };
        const tabs = Array.from({ length: 20 }, (_, index) => index + 2);
        const actions = tabs.flatMap((tab) => [open, { type: "CLOSE_TAB", tab }]);
        const { results } = await inside(acting, { maxTabs: 2 }, ...actions);
        assert.equal(results.filter((own) => /^(opened|closed) /.test(own)).length, actions.length);
      });

      test("takes no picture of another tab", async (t) => {
        await show(t, "<p>Own");
        const job = async ({ createGuard }, own) => {
          const guard = await createGuard(own);
          const other = await chrome.tabs.create({ url: "about:blank" });
          const { text, screenshot } = await guard.observe({ screenshot: true });
          await chrome.tabs.remove(other.id);
          return { text, screenshot };
        };
        const { text, screenshot } = await inside(job);
        assert.equal(screenshot, null);
        assert.match(text, /withheld.*Own/s);
      });

      test("says that a page is out of an extension's reach", async () => {
        await page.goto("chrome://version");
        const job = async ({ createGuard }, own) =>
          (await createGuard(own)).observe().catch((error) => error.message);
        assert.match(await inside(job), /the extension has no access to this page/);
      });
    } else {
      test("answers a dialog, and reports an alert", async (t) => {
        await show(t, `<button onclick="alert('Hi'); this.append(prompt('Colour?'))">Go</button>`);
        const { results, text } = await inside(acting, {}, click("button"), {
          type: "DIALOG",
          accept: true,
          text: "red",
        });
        assert.match(results[0], /dialog: "Hi".*"Colour\?"/);
        assert.match(text, /Gored/);
      });

      test("keeps a pop-up as a tab", async (t) => {
        const site = await show(t, `<button onclick="window.open('/two')">Go</button>`);
        site.add("<button onclick='window.close()'>Shut</button>", "/two");
        const { results, text } = await inside(
          acting,
          { maxTabs: 2 },
          click("button"),
          click("button"),
        );
        assert.match(results.join(), /opened tab 2/);
        assert.match(text, /"Go"/);
      });

      test("uploads a file that exists", async (t) => {
        await show(t, "<input type=file>");
        await assert.rejects(
          inside(acting, { files: { cv: "missing.pdf" } }),
          /"cv" is not a file/,
        );
        await inside(
          acting,
          { files: { cv: "LICENSE-MIT" } },
          { type: "UPLOAD", target: "input", file: "cv" },
        );
        assert.equal(
          await page.evaluate("document.querySelector('input').files[0].name"),
          "LICENSE-MIT",
        );
      });
    }

    test("says that the page was closed", async (t) => {
      await show(t, "<p>Hi");
      const job = async ({ createGuard }, own) => {
        const guard = await createGuard(own);
        await guard.observe();
        if (typeof guard.page === "number") {
          await chrome.tabs.create({ url: "about:blank" });
          await chrome.tabs.remove(guard.page);
        } else await guard.page.close();
        return guard.observe().catch((error) => error.kind);
      };
      assert.equal(await inside(job), "page_closed");
    });
  });
}

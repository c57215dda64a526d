// What an action leads to outside its page: pop-ups, downloads, and a site's prompt for a password.

import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { LAUNCHERS, SCREEN } from "./browsers.js";
import { serve, website } from "./servers.js";

const DATA = { name: "Ann Keller", username: "akeller84", password: "p@ss: w0rd/7" };
const click = (target) => ({ type: "CLICK", target });

async function acting({ createGuard }, page, options, ...actions) {
  const guard = await createGuard(page, options);
  await guard.observe();
  const results = [];
  for (const action of actions) {
    results.push(await guard.act(action).catch((error) => `${error.kind}: ${error.message}`));
  }
  const { text } = await guard.observe().catch((error) => ({ text: error.message }));
  await guard.close();
  return { results, text };
}

/** A site whose `/private` needs a password. `heard` gets each one that is sent. */
function guardedSite(t, heard) {
  return serve(t, ({ url, headers }, _, response) => {
    const given = Buffer.from(headers.authorization?.slice(6) ?? "", "base64").toString();
    if (given) heard.push(given);
    response.setHeader("content-type", "text/html");
    if (url !== "/private") return response.end("<a href=/private>Account</a>");
    if (given === `${DATA.username}:${DATA.password}`) return response.end("<p>Welcome in");
    response.writeHead(401, { "www-authenticate": 'Basic realm="Staff"' }).end("Who are you?");
  });
}

for (const [adapter, launch] of Object.entries(LAUNCHERS)) {
  describe(adapter, () => {
    let browser;
    before(async () => (browser = await launch(SCREEN)));
    after(() => browser.close());

    test("a pop-up signs its opener in, with one tab allowed", async (t) => {
      const site = await website(t);
      site.add(
        `<button id=yes onclick="opener.postMessage('Signed in', '*'); window.close()">Continue</button>`,
        "/popup",
      );
      await browser.page.goto(
        site.add(`<input id=note value=draft><button onclick="window.open('/popup', 'login', 'width=400,height=400')">Sign in</button>
          <p id=state></p>
          <script>
            const show = (text, left) => {
              state.textContent = left > 0 ? left : text;
              if (left > 0) setTimeout(show, 10, text, left - 1);
            };
            onmessage = ({ data }) => show(data, 15);
          </script>`),
      );
      const steps = [click("button"), { type: "BACK" }, click("button"), click("#yes")];
      const { results, text } = await browser.inside(acting, {}, ...steps);
      assert.match(results.join("\n"), /opened a pop-up.*\nclosed the pop-up.*\n.*opened a pop-up/);
      assert.match(text, /Signed in/, results.join("\n"));
      assert.equal(await browser.page.evaluate("note.value"), "draft");
    });

    test("a download is reported by its masked name, and replaces no file", async (t) => {
      const folder = mkdtempSync(join(tmpdir(), "maskagent-"));
      t.after(() => rmSync(folder, { recursive: true }));
      writeFileSync(join(folder, "Ann Keller.csv"), "older");
      const url = await serve(t, (request, _, response) => {
        if (request.url === "/file")
          response.setHeader("content-disposition", 'attachment; filename="Ann Keller.csv"');
        response.setHeader("content-type", request.url === "/file" ? "text/csv" : "text/html");
        response.end(request.url === "/file" ? "a,b" : "<a href=/file>Statement</a>");
      });
      await browser.page.goto(url);
      const downloads = adapter === "chrome" ? undefined : folder;
      const { results, text } = await browser.inside(acting, { data: DATA, downloads }, click("a"));
      assert.match(text, /Statement/);
      assert.match(results[0], /it downloaded ".*" into the (user|browser)'s folder/);
      assert.doesNotMatch(results[0], /Keller/);
      if (!downloads) return;
      const ending = adapter === "firefox" ? "(1).csv" : " (1).csv";
      assert.ok(results[0].includes(`"[PERSON_1]${ending}"`), results[0]);
      const files = readdirSync(folder).map((name) => [
        name,
        readFileSync(join(folder, name), "utf8"),
      ]);
      assert.deepEqual(Object.fromEntries(files), {
        "Ann Keller.csv": "older",
        [`Ann Keller${ending}`]: "a,b",
      });
    });

    // Firefox's prompt for a password is not answered.
    if (adapter === "firefox") return;

    test("a site behind basic authentication gets the user's password", async (t) => {
      await browser.page.goto(await guardedSite(t, []));
      const { results, text } = await browser.inside(acting, { data: DATA }, click("a"));
      assert.match(text, /Welcome in/, results[0]);
      assert.doesNotMatch(
        results[0] + text + (await browser.page.evaluate("document.URL")),
        /akeller|w0rd/,
      );
    });

    test("another site does not get it, and a wrong one is reported", async (t) => {
      const heard = [];
      const other = `${await guardedSite(t, heard)}/private`;
      await browser.page.goto((await website(t)).add(`<a href=${other}>Account</a>`));
      const refused = await browser.inside(acting, { data: DATA }, click("a"));
      assert.match(refused.results[0], /^refused: .*\[PASSWORD_1\].*does not belong/);
      assert.deepEqual(heard, []);

      await browser.page.goto(other.replace("private", ""));
      const url = other.replace("//", "//[USERNAME_1]:[PASSWORD_2]@");
      const data = { ...DATA, old_password: "winter-2019" };
      const wrong = await browser.inside(acting, { data }, { type: "NAVIGATE", url });
      assert.match(wrong.results[0], /did not accept/);
      assert.deepEqual([...new Set(heard)], ["akeller84:winter-2019"]);
    });
  });
}

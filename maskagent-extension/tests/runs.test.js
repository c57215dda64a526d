import assert from "node:assert/strict";
import { test } from "node:test";
import { serve, website } from "../../maskagent-node/tests/servers.js";
import { assertAbsent, DETAILS, done, FILL_FORM, FORM, launch, stream, until } from "./harness.js";

test("a form is filled from my details, after one confirmation for the site", async (t) => {
  const { ui, site, model } = await launch(t, { replies: FILL_FORM });
  await ui.sees("Local");
  await ui.look("welcome");
  await ui.click("Menu");
  await ui.look("menu");
  await ui.click("My details");
  await ui.fill({ "Full name": DETAILS.name, Email: DETAILS.email, Phone: DETAILS.phone });
  await ui.look("details");
  await ui.go();
  assert.equal(
    await ui.panel.evaluate(async () => {
      const [{ id }] = await chrome.tabs.query({ active: true });
      return (
        await chrome.scripting.executeScript({
          target: { tabId: id },
          func: () => typeof maskagent,
        })
      )[0].result;
    }),
    "undefined",
  );

  await ui.send("Fill out this contact form");
  await ui.sees(/Give your details to localhost:\d+\?/);
  await ui.look("confirmation");
  await ui.click("Always on this site");
  assert.match(
    await ui.reply(),
    /Filled in “Full name”.*\n+Clicked “Send.*\n+Sent for Ann Keller/s,
  );
  assert.deepEqual(
    [site.posted.name, site.posted.email, site.posted.phone],
    Object.values(DETAILS),
  );
  assertAbsent(Object.values(DETAILS), model.sent);
  assert.match(model.prompt(), /answer in: en/);
  assert.match(model.prompt(), /no real mouse/);
  await ui.look("filled");

  await ui.click("What the model saw");
  await ui.sees("Step 3");
  const shown = await ui.panel.$$eval(".seen pre", (all) => all.map((own) => own.textContent));
  for (const { messages } of model.chats())
    assert.ok(messages.every(({ content }) => shown.includes(content)));
  await ui.look("seen");
  await ui.click("Save as a report");
  assert.match(await ui.downloaded("maskagent-report.html"), /Released.*\[EMAIL_1\]/s);

  await ui.go();
  await ui.page.goto(site.add(FORM));
  model.say(...FILL_FORM);
  await ui.click("New chat");
  assert.match(await ui.ask("Once more"), /Sent for Ann Keller/);
});

test("a reply streams as Markdown with the real values, and the chat goes on", async (t) => {
  const reply = stream();
  const { ui, model } = await launch(t, {
    html: "<p>Write to bob@example.com",
    replies: [reply.reply, done("Yes.")],
  });
  await ui.send("Who do I write to?");
  await reply.write("## Contact\n\n- Write to **[EMA");
  await reply.write("IL_1]** today\n- or ");
  await ui.panel.waitForSelector(".markdown li strong");
  await ui.sees("Write to bob@example.com today");
  await ui.look("streaming");
  await reply.write("call.");
  await reply.end();
  assert.match(await ui.reply(), /or call\./);
  await ui.ask("Sure?");
  assert.match(model.prompt(), /Who do I write to\?\n## Contact\n\n- Write to \*\*\[EMAIL_1\]/);
  assertAbsent(["bob@example.com"], model.sent);
});

test("what the model typed comes back unchanged in the next turn, so it confirms no guess", async (t) => {
  const replies = [{ type: "TYPE", target: "input", value: "Keller" }, done("Typed.")];
  const { ui, model } = await launch(t, {
    html: "<input name=surname>",
    replies,
    details: DETAILS,
  });
  await ui.ask("Guess");
  await ui.ask("And now?");
  assert.match(model.prompt(), /name="surname" value="Keller"/);
});

test("two chats on one page give no two elements the same ref", async (t) => {
  const { ui, model } = await launch(t, {
    html: '<button>One</button><iframe srcdoc="<button>Pay</button>"></iframe>',
  });
  await ui.ask("Look");
  await ui.page.evaluate(() =>
    document.body.append(document.querySelector("button").cloneNode(true)),
  );
  await ui.click("New chat");
  await ui.ask("Look");
  assert.equal(new Set(model.prompt().match(/<e\d+ button/g)).size, 3);
});

test("a reply loads nothing, and links only where the model's own address leads", async (t) => {
  const asked = [];
  const evil = await serve(t, (request, _, response) =>
    response.end(String(asked.push(request.url))),
  );
  const answer = `![x](${evil}/i?[EMAIL_1]) <img src="${evil}/j?[EMAIL_1]"> <script>self.ran = 1</script>
[mine](${evil}/a?[EMAIL_1]) ${evil}/b?EMAIL_1 [js](javascript:alert(1)) [docs](${evil}/docs)`;
  const { ui } = await launch(t, { html: "<p>bob@example.com", replies: [done(answer)] });
  assert.match(await ui.ask("Go"), /<img src=.*bob@example.com/);
  const found = await ui.panel.$$eval(".markdown :is(a, img, script)", (all) =>
    all.map((own) => own.href),
  );
  assert.deepEqual([found, asked], [[`${evil}/docs`], []]);
});

test("each kind of question is answered inline, and the run goes on", async (t) => {
  const ask = (kind, question, choices) => ({ type: "ASK_USER", kind, question, choices });
  const replies = [
    ask("text", "What is your password?"),
    ask("yes_no", "Now?"),
    ask("one", "Size?", ["S", "M"]),
    ask("several", "Days?", ["Mon", "Tue"]),
    done("Thanks."),
  ];
  const { ui, model } = await launch(t, { replies });
  await ui.send("Go");
  await ui.fill({ "Your answer": "tiger-lily" });
  await ui.look("question");
  await ui.click("Answer", "Yes", "M", "Tue");
  await ui.look("choices");
  await ui.click("Answer");
  assert.match(await ui.reply(), /Thanks/);
  assert.match(model.prompt(), /\[PASSWORD_1\].*said yes.*"M".*answered: "Tue"/s);
  assertAbsent(["tiger-lily"], model.sent);
});

test("Stop drops the request, also while a question waits, and the message can be sent again", async (t) => {
  const reply = stream();
  const { ui, model } = await launch(t, { replies: [reply.reply] });
  await ui.send("Take your time");
  await reply.started;
  await ui.sees(/Waiting for the model\s+3 s/);
  await ui.look("waiting");
  await ui.click("Stop");
  assert.match(await ui.reply(), /Stopped/);
  await until(() => reply.isClosed);
  await ui.click("Edit and send again");
  await until(() => ui.panel.$eval("#message", (own) => own.value === "Take your time"));
  model.say({ type: "ASK_USER", question: "Well?" });
  await ui.click("Run");
  await ui.sees("Well?");
  await ui.click("Stop");
  assert.match(await ui.reply(), /Stopped/);
  assert.equal(await ui.panel.$(".asking"), null);
});

test("a value is not released to another site without a yes, even one that has my details", async (t) => {
  const other = await website(t);
  const html = `<p>bob@example.com <a id=go href="${other.add("<input id=to type=email>")}">On</a>`;
  const replies = [
    { type: "CLICK", target: "#go" },
    { type: "TYPE", target: "#to", value: "[EMAIL_1]" },
    done("I could not."),
  ];
  const { ui, model } = await launch(t, { html, replies, settings: { allow: [other.url] } });
  await ui.send("Go");
  await ui.sees("The value does not belong to that site");
  await ui.click("Don't allow");
  assert.match(await ui.reply(), /Typing failed: you did not allow it/);
  assert.equal(await ui.page.$eval("#to", (own) => own.value), "");
  assertAbsent(["bob@example.com"], model.sent);
  await ui.look("refused");
});

test("access to a site is asked for when a run gets there", async (t) => {
  const other = await website(t, "shop.localhost");
  const html = `<a id=go href="${other.add("<h1>The other shop</h1>")}">On</a>`;
  const { ui, model } = await launch(t, {
    html,
    replies: [{ type: "CLICK", target: "#go" }, done("Here.")],
  });
  await ui.send("Go");
  await ui.sees("needs access to shop.localhost");
  await ui.look("access");
  await ui.click("Not now");
  assert.match(await ui.reply(), /Clicked “On”.*no access to this page/s);
  await ui.agree("http://shop.localhost/*");
  await ui.send("And now?");
  await ui.click("Give access");
  await ui.reply();
  assert.match(model.prompt(), /The other shop/);
});

test("the run stays with its tab, and never pictures another", async (t) => {
  const first = stream();
  const replies = [first.reply, done("Typed.")];
  const { ui, site, model } = await launch(t, {
    html: "<input id=q type=search>",
    replies,
    settings: { vision: true },
    grant: ["<all_urls>"],
  });
  await ui.send("Search");
  await first.started;
  const other = await ui.browser.newPage();
  await other.goto(site.add("<h1>Private diary</h1><input id=q type=search>"));
  await ui.sees("in its own tab");
  await first.write(JSON.stringify({ type: "TYPE", target: "#q", value: "cats" }));
  await first.end();
  await ui.reply();
  assert.deepEqual(
    await Promise.all([ui.page, other].map((own) => own.$eval("#q", ({ value }) => value))),
    ["cats", ""],
  );
  assert.deepEqual(
    model.chats().map(({ messages }) => messages.at(-1).images?.length ?? 0),
    [1, 0],
  );
  assert.match(model.prompt(), /screenshot is withheld/);
  assertAbsent(["Private diary"], model.sent);
});

test("restricted pages, a closed tab and a navigation in mid-step each get a clear word", async (t) => {
  const { ui, site, model } = await launch(t, { grant: ["<all_urls>"] });
  await ui.page.goto("chrome://version");
  await ui.sees("This page cannot be read");
  assert.match(
    await ui.ask("Hello"),
    /read the browser's own pages, so the model got no page\.\s+Fine/,
  );
  await ui.look("restricted");

  const pdf =
    "%PDF-1.1\n1 0 obj<</Type/Catalog/Pages<</Type/Pages/Kids[]/Count 0>>>>endobj\ntrailer<</Root 1 0 R>>";
  await ui.page.goto(
    await serve(t, (_, __, response) =>
      response.setHeader("content-type", "application/pdf").end(pdf),
    ),
  );
  assert.match(await ui.ask("Summarise this"), /no extension read a PDF/);

  const [slow, slower] = [stream(), stream()];
  await ui.page.goto(
    site.add("<button onclick=\"fetch('/paid', {method: 'POST', body: 'paid=1'})\">Go on</button>"),
  );
  model.say(slow.reply, done("It moved."));
  await ui.send("Click it");
  await slow.started;
  const [target] = /e\d+(?= button)/.exec(model.prompt());
  await ui.page.reload();
  await slow.write(JSON.stringify({ type: "CLICK", target }));
  await slow.end();
  assert.match(await ui.reply(), /Clicking failed: an element is no longer there/);
  assert.deepEqual(site.posted, {});

  model.say(slower.reply);
  await ui.send("Click it");
  await slower.started;
  await ui.browser.newPage();
  await ui.page.close();
  await slower.write('{"type":"SCROLL","target":"down"}');
  await slower.end();
  assert.match(await ui.reply(), /The tab was closed/);
  await ui.look("failed");
});

test("a model that takes a minute is waited for, with the service worker stopped", async (t) => {
  const reply = stream();
  const { ui } = await launch(t, { replies: [reply.reply] });
  await ui.send("Think hard");
  for (const worker of await ui.extension.workers()) await worker.close();
  await new Promise((resolve) => setTimeout(resolve, 61_000));
  assert.deepEqual(await ui.extension.workers(), []);
  await reply.write("At last.");
  await reply.end();
  assert.match(await ui.reply(), /At last/);
});

test("closing the panel in mid-action keeps the chat and the draft, and repeats nothing", async (t) => {
  const html = `<button id=b onclick="fetch('/', {method: 'POST', body: 'clicks=' + (self.n = (self.n ?? 0) + 1)}); setInterval(() => b.title = Math.random(), 5)">Go on</button>`;
  const { ui, site, model } = await launch(t, {
    html,
    replies: [{ type: "CLICK", target: "#b" }, stream().reply],
  });
  await ui.send("Click it");
  await ui.panel.type("#message", "x");
  await until(() => site.posted.clicks);
  await ui.closePanel();
  await ui.open();
  await ui.sees(/Clicking was interrupted.*The panel or the browser was closed/s);
  assert.equal(await ui.panel.$eval("#message", (own) => own.value), "x");
  await ui.look("interrupted");
  model.say(done("Hello."));
  await ui.ask("Go on");
  assert.match(model.prompt(), /Click it.*"CLICK".* was interrupted, and may have been done/s);
  assert.equal(site.posted.clicks, "1");
});

test("a page has no way to message the extension", async (t) => {
  const { ui } = await launch(t);
  await ui.ask("Hello");
  assert.equal(await ui.page.evaluate(() => typeof chrome.runtime), "undefined");
  const reached = await ui.page.evaluate(
    (id) => fetch(`chrome-extension://${id}/panel.html`).then(Boolean, () => false),
    ui.extension.id,
  );
  assert.equal(reached, false);
  await assert.rejects(
    ui.inside(() => chrome.runtime.sendMessage({ goal: "Go" })),
    /Receiving end does not exist/,
  );
});

test("a reply shows values and Chinese as they are written", async (t) => {
  const details = { password: "Xk*9pQ*Lm2|<b>" };
  const answer = `It is **[PASSWORD_1]**.\n\n100~200元，3~5天 ~~旧~~\n\n**注意：**这是

| 产品名称 | 配送时间 | 售后服务 | 密码 | 其他说明 |
|---|---|---|---|---|
| 无线蓝牙耳机 | 三到五天 | 七天无理由退货 | [PASSWORD_1] | 全国包邮 |`;
  const { ui } = await launch(t, { details, replies: [done(answer)] });
  assert.ok((await ui.ask("Go")).includes("100~200元，3~5天"));
  await ui.look("chinese");
  const texts = (selector) =>
    ui.panel.$$eval(`.markdown ${selector}`, (all) => all.map((own) => own.textContent));
  assert.deepEqual(await texts("strong"), [details.password, "注意："]);
  assert.deepEqual(await texts("del"), ["旧"]);
  assert.equal((await texts("td"))[3], details.password);
  const lines = await ui.panel.$eval("td", (cell) => {
    const range = new Range();
    range.selectNodeContents(cell);
    return range.getClientRects().length;
  });
  assert.equal(lines, 1);
});

test("an answer in JSON is shown as it is", async (t) => {
  const json = '{\n  "type": "Contact",\n  "to_*": ["[EMAIL_1]"]\n}';
  const { ui, model } = await launch(t, { html: "<p>bob@example.com", replies: [json] });
  await ui.ask("Who is it? Answer as JSON");
  const shown = await ui.panel.$eval(".markdown code", (own) => own.textContent);
  assert.equal(shown.trim(), json.replace("[EMAIL_1]", "bob@example.com"));
  assert.equal(model.chats().length, 1);
});

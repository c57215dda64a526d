import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertAbsent, DETAILS, done, FILL_FORM, FORM, launch, until } from "./harness.js";

const sizeOf = (png) => [16, 20].map((at) => Buffer.from(png, "base64").readUInt32BE(at));

async function importFile(ui, content) {
  const path = join(ui.folder, "import.json");
  writeFileSync(path, content);
  await (await ui.panel.waitForSelector("input[type=file]")).uploadFile(path);
}

test("@ picks an agent by keyboard, which belongs to its chat and can be cleared", async (t) => {
  const { ui, model } = await launch(t, {
    html: '<meta name=description content="Cheap teapots"><h1>Teapots</h1>',
  });
  await ui.panel.type("#message", "@");
  await until(async () => (await ui.panel.$$("[role=option]")).length === 10);
  await ui.look("agent-picker");
  for (const key of ["ArrowDown", "ArrowDown", "ArrowUp", "Enter"])
    await ui.panel.keyboard.press(key);
  await ui.control("Remove Code helper");
  await ui.ask("Sort a list");
  assert.match(model.prompt(), /Your role: Help with programming.*shared no page/s);
  assert.doesNotMatch(model.prompt(), /Teapots/);

  await ui.click("New chat");
  await ui.panel.type("#message", "@seo");
  await ui.panel.keyboard.press("Tab");
  model.say({ type: "READ_HTML" }, done("Good."));
  await ui.ask("Review it");
  assert.match(
    model.prompt(),
    /Prefer these actions: read_article, query, read_html.*Cheap teapots/s,
  );
  await ui.click("Chats", "Sort a list", "Remove Code helper");
  await ui.ask("And this page?");
  assert.doesNotMatch(model.prompt(), /Your role/);
});

test("custom agents are created, edited and deleted, and a broken one is refused by its field", async (t) => {
  const { ui, model } = await launch(t);
  await ui.go("Agents");
  await ui.click("New agent");
  await ui.fill({ Name: "Pirate", Description: "Arr" });
  await ui.click("Save");
  await ui.sees("Instructions: write 1 to 8000 characters");
  await ui.look("agent-editor");
  await ui.fill({ Instructions: "Talk like a sailor." });
  await ui.click("Save", "Edit Pirate");
  await ui.fill({ Instructions: "Talk like a pirate, and sign as bob@example.com." });
  await ui.click("Save");
  await importFile(
    ui,
    `\ufeff${JSON.stringify([
      { name: "Bad", instructions: "x", page: "yes" },
      { name: "Poet", instructions: "Rhyme." },
    ])}`,
  );
  await ui.sees(/Poet.*Agent 1 was not imported. Gets the page: it must be true or false/s);

  const { data } = (await ui.stored("local")).agents;
  await ui.store("local", { agents: [{ name: 5, instructions: "x" }, ...data] });
  await ui.sees("Agent 1 cannot be used. Name: it must be there, as text");
  await ui.look("agents");
  await importFile(ui, '{"name": "Mute"}');
  await ui.sees("Agent 1 was not imported. Instructions: it must be there, as text");
  await importFile(ui, '{"version": 1, "steps": []}');
  await ui.sees("It is not an agent that was exported from this page");
  await ui.click("Delete Poet", "Really delete Poet", "Pirate");
  await ui.ask("Hello");
  assert.match(model.prompt(), /Talk like a pirate, and sign as \[EMAIL_1\]/);
  assert.deepEqual(
    (await ui.stored("local")).agents.data.map(({ name }) => name),
    [5, "Pirate"],
  );
});

test("a picked element goes with the message, masked, as HTML, CSS and a picture", async (t) => {
  const html = `<p>Username: kedamu77</p><div id=card onclick="self.clicked = true" title="kedamu77" style="width: 300px; height: 80px; color: #123456">
    <a href="mailto:bob@example.com">Bob Miller</a>, alias kedamu77</div>`;
  const { ui, model } = await launch(t, {
    html,
    grant: ["<all_urls>"],
    replies: [{ type: "HIGHLIGHT", target: "#card" }, done("That one.")],
  });
  model.capabilities.push("vision");
  await ui.click("Pick an element");
  await ui.sees("Click an element in the page");
  await until(async () => {
    await ui.page.mouse.move(200, 95 + Math.random() * 5);
    return ui.page.$(":popover-open");
  });
  await ui.page.evaluate(() => card.dispatchEvent(new Event("pointerdown")));
  await ui.page.mouse.click(200, 100);
  await ui.control("Remove <div>");
  await ui.look("attached");
  assert.deepEqual(
    await ui.page.evaluate(() => [self.clicked ?? false, document.querySelector("[popover]")]),
    [false, null],
  );

  assert.match(await ui.ask("What is this?"), /Showed you/);
  assert.match(
    model.prompt(),
    /attached this element.*<div ref="e\d+" id="card" title="\[USERNAME_1\]">.*\[PERSON_1\].*color: rgb\(18, 52, 86\)/s,
  );
  const [width, height] = sizeOf(model.chats()[0].messages.at(-1).images[0]);
  assert.ok(Math.abs(width - 300) < 6 && Math.abs(height - 80) < 6, `${width} x ${height}`);
  assertAbsent(["kedamu77", "bob@example.com", "Bob Miller"], model.sent);
  assert.equal(await ui.page.evaluate(() => card.getAnimations().length), 1);
});

test("the edit mode changes the page's text in place, until Escape", async (t) => {
  const { ui, model } = await launch(t, { html: "<h1>Old</h1>" });
  await ui.click("Edit the page's text");
  await until(() => ui.page.evaluate(() => document.designMode === "on"));
  await ui.page.click("h1");
  await ui.page.keyboard.type(" and new");
  await ui.page.keyboard.press("Escape");
  await until(() => ui.panel.$("[aria-label^=Edit][aria-pressed=false]"));
  await ui.ask("Read it");
  assert.match(model.prompt(), /# Old and new/);
  assert.equal(await ui.page.evaluate(() => document.designMode), "off");
});

test("the viewport and the full page are captured, once access is given", async (t) => {
  const { ui, model } = await launch(t, {
    html: '<body style="margin: 0"><p style="margin: 0; height: 1500px">bob@example.com',
  });
  await ui.agree("<all_urls>");
  await ui.click("Capture the viewport", "Give access");
  await ui.control("Remove Viewport");
  await ui.click("Capture the full page");
  await ui.control("Remove Full page");
  await ui.look("captured");
  const other = await ui.browser.newPage();
  await ui.fill({ "Goal or message": "How does it look?" });
  await ui.click("Run");
  await ui.sees("“Viewport” is from another page");
  await other.close();
  await ui.ask("How does it look?");
  const heights = model
    .chats()[0]
    .messages.at(-1)
    .images.map((png) => sizeOf(png)[1]);
  assert.deepEqual(heights, [await ui.page.evaluate(() => innerHeight + scrollY), 1500]);
  await ui.click("What the model saw");
  await until(async () => (await ui.panel.$$(".seen img")).length === 2);
  await ui.panel.$eval(".seen img", (own) => own.scrollIntoView());
  await ui.look("seen-picture");
});

test("the agent's tabs are listed for their chat, and it touches no other", async (t) => {
  const { ui, site, model } = await launch(t, {
    settings: { maxTabs: 4 },
    grant: ["http://localhost/*"],
  });
  const mine = await ui.browser.newPage({ background: true });
  await mine.goto(site.add("<title>Private diary</title>"));
  const open = (name) => ({
    type: "OPEN_TAB",
    url: site.add(`<title>${name}</title><p>carol@example.com`),
  });
  model.say(
    open("Prices"),
    open("Terms"),
    open("Stock"),
    { type: "SWITCH_TAB", tab: 1 },
    done("Opened."),
  );
  await ui.ask("Open them");
  await ui.control("Close Stock");
  await ui.look("tabs");
  await ui.click("New chat");
  await until(async () => !(await ui.panel.$(".tabs")));
  await ui.click("Chats", "Open them");

  model.say({ type: "LIST_TABS" }, { type: "CLOSE_TAB", tab: 5 }, done("Listed."));
  assert.match(await ui.ask("Which are open?"), /there is no tab 5/);
  assert.match(model.prompt(), /2: "Prices".*4: "Stock"/s);
  assertAbsent(["Private diary", "carol@example.com"], model.sent);

  const titles = () =>
    ui.panel.$$eval(".tabs .link", (all) => all.map((own) => own.innerText).join());
  for (const own of await ui.browser.pages())
    if ((await own.title()) === "Prices") await own.close();
  await until(async () => (await titles()) === "Terms,Stock");
  await ui.click("Close Terms");
  await until(async () => (await titles()) === "Stock");
  await ui.click("Close all");
  await until(async () => (await titles()) === "");
  assert.deepEqual([mine.isClosed(), ui.page.isClosed()], [false, false]);
});

test("a run is saved, replayed with other details and no model, and stopped", async (t) => {
  const { ui, site, model } = await launch(t, { replies: FILL_FORM, details: DETAILS });
  const start = new URL(ui.page.url()).pathname;
  await ui.send("Fill out this contact form");
  await ui.click("Always on this site", "Save as recording");
  await ui.sees("Saved to recordings");
  assertAbsent(Object.values(DETAILS), (await ui.stored("local")).recordings);

  const replay = async () => {
    await ui.go("Recordings");
    await ui.click("Replay Fill out this contact form");
    await ui.fill({ "Full name": "Zoe Quill" });
    await ui.look("recordings");
    await ui.click("Replay in this tab");
  };
  const asked = model.sent.length;
  await replay();
  await until(() => site.posted.name === "Zoe Quill");
  assert.match(await ui.reply(), /Clicked.*Done/s);
  assert.deepEqual([site.posted.email, model.sent.length], [DETAILS.email, asked]);

  site.add(FORM.replace(/<button.*<\/button>/s, ""), start);
  await replay();
  await ui.sees(
    /Replay: Fill[^\n]*\n+Filled in[^\n]*\n+What the model saw\n+[^\n]*\n+[^\n]*\n*.*Stop$/s,
  );
  await ui.click("Stop");
  assert.match(await ui.reply(), /Stopped/);
  await replay();
  await ui.sees("Step 2 (CLICK) no longer matches");

  await ui.go("Recordings");
  for (const [content, said] of [
    ['{"name": "Poet", "instructions": "Rhyme."}', "This file is not a recording"],
    ['{"version": 9}', "comes from a newer MaskAgent"],
    ["Dear diary", "This file is not a recording"],
    [
      '{"version": 1, "goal": "", "keys": [], "steps": [{}]}',
      "Step 1 of this recording is damaged",
    ],
  ]) {
    await importFile(ui, content);
    await ui.sees(said);
  }
});

test("a message can begin with an agent's name, and a handle in it stays text", async (t) => {
  const { ui, model } = await launch(t);
  await ui.panel.type("#message", "tweets by @seo\n");
  await ui.sees("Fine.");
  assert.doesNotMatch(model.prompt(), /Your role/);
  assert.equal(await ui.panel.$eval(".said", (own) => own.innerText), "tweets by @seo");
  await ui.reply();
  await ui.ask("@seo review check this");
  await ui.control("Remove SEO review");
  assert.match(model.prompt(), /Your role/);
  assert.equal(await ui.panel.$$eval(".said", (all) => all.at(-1).innerText), "check this");
});

test("a recording is renamed, and its password is entered unseen", async (t) => {
  const html = "<input id=who name=name><input id=word type=password>";
  const replies = [
    { type: "FILL", fields: { "#who": "[PERSON_1]", "#word": "[PASSWORD_1]" } },
    done("In."),
  ];
  const details = { name: "Ann Keller", password: "tiger-lily" };
  const { ui } = await launch(t, { html, replies, details });
  await ui.send("Log in");
  await ui.click("Always on this site", "Save as recording");
  await ui.go("Recordings");
  await ui.click("Rename Log in");
  await ui.fill({ Name: "Shop" });
  await ui.click("Save", "Replay Shop");
  const types = () =>
    ui.panel.$$eval("form input", (all) =>
      all
        .map(({ name, type }) => `${name} ${type}`)
        .sort()
        .join(),
    );
  await until(async () => (await types()) === "name text,password password", types);
  await ui.look("recording-renamed");
});

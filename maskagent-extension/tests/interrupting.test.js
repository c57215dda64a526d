import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAbsent, DETAILS, done, FILL_FORM, launch, stream, until } from "./harness.js";

const focusedId = (ui) => ui.panel.evaluate(() => document.activeElement.id);

test("Esc stops a run wherever the focus is, and an answer gives the focus back", async (t) => {
  const [first, second] = [stream(), stream()];
  const { ui, model } = await launch(t, { replies: [first.reply] });
  await ui.send("Take your time");
  await first.started;
  await ui.panel.keyboard.press("Escape");
  assert.match(await ui.reply(), /Stopped/);

  model.say({ type: "ASK_USER", kind: "yes_no", question: "Now?" }, second.reply);
  await ui.send("Ask me");
  await (await ui.control("Yes")).press("Enter");
  await second.started;
  assert.equal(await focusedId(ui), "message");
  await ui.panel.keyboard.press("Escape");
  assert.match(await ui.reply(), /Stopped/);
});

test("a double click starts one run, and only asks about deleting", async (t) => {
  const reply = stream();
  const { ui } = await launch(t, { replies: [reply.reply] });
  await ui.fill({ "Goal or message": "Hello" });
  await (await ui.control("Run")).click({ count: 2, delay: 100 });
  await reply.write("Still here.");
  await reply.end();
  assert.match(await ui.reply(), /Still here/);
  await ui.click("Chats");
  await (await ui.control("Delete Hello")).click({ count: 2, delay: 100 });
  await ui.control("Really delete Hello");
});

test("picking, editing and the highlight end when the panel closes", async (t) => {
  const { ui } = await launch(t, {
    html: "<button onclick='self.clicked = true'>Go</button> bob@example.com",
  });
  await ui.click("Pick an element");
  await until(async () => {
    await ui.page.mouse.move(20, 15 + Math.random() * 5);
    return ui.page.$(":popover-open");
  });
  await ui.closePanel();
  await until(async () => !(await ui.page.$(":popover-open")));
  await ui.page.click("button");
  assert.ok(await ui.page.evaluate(() => self.clicked));

  await ui.open();
  await ui.click("Edit the page's text");
  await until(() => ui.page.evaluate(() => document.designMode === "on"));
  await ui.closePanel();
  await until(() => ui.page.evaluate(() => document.designMode === "off"));

  await ui.open();
  await ui.go("Privacy");
  await ui.click("Highlight masked values on the page");
  await ui.panel.waitForSelector("[role=switch][aria-checked=true]");
  assert.equal(await ui.page.evaluate(() => CSS.highlights.size), 1);
  await ui.closePanel();
  await until(() => ui.page.evaluate(() => CSS.highlights.size === 0));
});

test("the highlight and its switch agree after a reload, a # link and a change of rules", async (t) => {
  const { ui } = await launch(t, { html: "<a href=#end>End</a> bob@example.com, +1 202 555 0143" });
  const tinted = () =>
    ui.page.evaluate(() => [...(CSS.highlights.get("maskagent-masked") ?? [])].join());
  await ui.go("Privacy");
  for (const leave of [() => ui.page.reload(), () => ui.page.click("a")]) {
    await ui.click("Highlight masked values on the page");
    await ui.panel.waitForSelector("[role=switch][aria-checked=true]");
    await leave();
    await ui.panel.waitForSelector("[role=switch][aria-checked=false]");
    await until(async () => (await tinted()) === "");
  }
  await ui.click("Highlight masked values on the page");
  await ui.panel.waitForSelector("[role=switch][aria-checked=true]");
  await ui.go("Settings");
  await ui.click("Email addresses");
  await until(async () => (await tinted()) === "+1 202 555 0143", tinted);
});

test("a chat that is deleted in one window is gone in the other, with its run", async (t) => {
  const reply = stream();
  const { ui } = await launch(t, {
    settings: { saveChats: true },
    replies: [done("Fine."), reply.reply],
  });
  const stored = async () => JSON.stringify([await ui.stored("local"), await ui.stored("session")]);
  const other = await ui.secondWindow();
  await ui.ask("Doomed");
  await ui.send("And on");
  await reply.started;
  await other.click("Chats", "Delete Doomed", "Really delete Doomed");
  await until(() => reply.isClosed);
  await ui.control("Run");
  await until(async () => !(await stored()).includes("Doomed"), stored);
  assert.doesNotMatch((await ui.text()) + (await other.text()), /Doomed/);
});

test("a saved chat that is only on disk is deleted in every window", async (t) => {
  const { ui } = await launch(t, { settings: { saveChats: true } });
  await ui.closePanel();
  const messages = [{ id: "1", from: "user", text: "From last week" }];
  await ui.store("local", {
    "chat:old": { id: "old", updated: 1, messages, tabs: [], masked: {} },
  });
  await ui.open();
  const other = await ui.secondWindow();
  await ui.click("Chats", "From last week");
  await other.click("Chats", "Delete From last week", "Really delete From last week");
  await until(async () => !(await ui.text()).includes("From last week"));
});

test("a detail or a setting shows its latest value in both windows", async (t) => {
  const { ui } = await launch(t);
  const other = await ui.secondWindow();
  for (const [page, field, values] of [
    ["My details", "Email", ["ann@example.com", "zoe@example.com"]],
    ["Settings", "Step limit", ["7", "9"]],
  ]) {
    const shownIn = async (window) => (await window.control(field)).evaluate((own) => own.value);
    await ui.go(page);
    await other.go(page);
    await ui.fill({ [field]: values[0] });
    await until(async () => (await shownIn(other)) === values[0]);
    await other.fill({ [field]: values[1] });
    await until(async () => (await shownIn(ui)) === values[1]);
  }
});

test("an answer that is stopped stays in the chat with its exact values, and the model can go on", async (t) => {
  const reply = stream();
  const details = { password: "Xk*9pQ*Lm2" };
  const { ui, model } = await launch(t, { details, replies: [reply.reply, done("Second.")] });
  await ui.send("List two things");
  await reply.write("First, [PASSWORD_1] and then");
  await ui.sees("First, Xk*9pQ*Lm2 and");
  await ui.click("Stop");
  assert.match(await ui.reply(), /First, Xk\*9pQ\*Lm2 and\s+Stopped/);
  await ui.ask("go on");
  assert.match(
    model.prompt(),
    /List two things\nFirst, \[PASSWORD_1\] and\s+\(This turn was interrupted/,
  );
});

test("a message that is taken back leaves the model's memory too", async (t) => {
  const reply = stream();
  const { ui, model } = await launch(t, { replies: [reply.reply, done("Fine.")] });
  await ui.send("The wrong thing");
  await reply.started;
  await ui.click("Stop", "Edit and send again");
  await until(async () => !(await ui.panel.$(".said")));
  await ui.ask("The right thing");
  assert.doesNotMatch(model.prompt(), /wrong thing/);
});

test("a turn outlasts a browser that is killed in mid-run, marked as interrupted", async (t) => {
  const reply = stream();
  const { ui, model } = await launch(t, {
    html: "<input id=to type=email><input type=password value=tiger-lily>",
    settings: { saveChats: true },
    replies: [{ type: "TYPE", target: "#to", value: "[EMAIL_1]" }, reply.reply],
  });
  await ui.send("Write to bob@example.com, with tiger-lily");
  await ui.click("Allow for this task");
  await reply.write("So far I have typed");
  await until(async () => JSON.stringify(await ui.stored("local")).includes("So far"));
  await ui.restart({ crash: true });
  // Chrome itself had not yet stored the access that the test gave.
  await ui.grant("http://127.0.0.1/*");
  await ui.click("Chats", "Write to bob@example.com, with [PASSWORD]");
  await ui.sees(/Typed \[EMAIL_1\].*So far I have.*which interrupted this run/s);
  model.say(done("It was [EMAIL_1]."));
  assert.match(await ui.ask("go on"), /It was bob@example.com/);
  assert.match(model.prompt(), /Write to \[EMAIL_1\].*\(set e\d.*This turn was interrupted/s);
});

test("a rule that gets stricter in mid-run stops the run, and holds for what follows", async (t) => {
  const { ui, model } = await launch(t, { html: "<p>Project Bluebird, by zork</p>" });
  const changes = [
    async () => {
      await ui.go("Settings");
      await ui.fill({ Kind: "PROJECT", "Regular expression": "Blue\\w+" });
      await ui.click("Add pattern");
    },
    async () => {
      await ui.go("My details");
      await ui.fill({ "What it is": "alias", Value: "zork" });
      await ui.click("Add");
    },
    async () => {
      await ui.go("Settings");
      await ui.click("Read only");
    },
  ];
  for (const change of changes) {
    const slow = stream();
    model.say(slow.reply);
    await ui.send("Look");
    await slow.started;
    await change();
    await until(() => slow.isClosed);
    await ui.go();
    assert.match(await ui.reply(), /change to your settings/);
  }
  model.say(done("Seen."));
  await ui.ask("go on");
  assertAbsent(["Bluebird", "zork"], model.prompt());
});

test("a step whose question got no answer is shown as not done", async (t) => {
  const { ui } = await launch(t, { replies: FILL_FORM, details: DETAILS });
  await ui.send("Fill out this form");
  await ui.control("Allow for this task");
  await ui.control("Privacy: 3 masked");
  await until(() => ui.panel.evaluate(() => document.activeElement.role === "alertdialog"));
  await ui.panel.keyboard.press("Escape");
  assert.match(await ui.reply(), /was not done/);
  await until(async () => (await focusedId(ui)) === "message");
});

test("a replay asks about the details that it would type", async (t) => {
  const { ui } = await launch(t, { replies: FILL_FORM, details: DETAILS });
  await ui.send("Fill in for bo@example.net");
  await ui.click("Allow for this task", "Save as recording");
  await ui.go("Recordings");
  await ui.click("Replay Fill in for (email)");
  await ui.panel.$$eval("input[required]", (all) =>
    all.map((one) => (one.value = "x@example.net")),
  );
  await ui.fill({ "Full name": "Zoe Quill" });
  await ui.click("Replay in this tab");
  await ui.sees('Zoe Quill into "Full name"');
  assert.doesNotMatch(await ui.text(), /Ann Keller/);
  await ui.click("Stop");
  assert.match(await ui.reply(), /replay the recording again/);
});

test("a draft of an agent outlasts Esc, and does not overwrite another window's change", async (t) => {
  const { ui } = await launch(t);
  await ui.go("Agents");
  await ui.click("New agent");
  await ui.fill({ Name: "Poet", Instructions: "Rhyme." });
  await ui.panel.evaluate(() => document.activeElement.blur());
  await ui.panel.keyboard.press("Escape");
  await ui.click("Save", "Edit Poet");

  const other = await ui.secondWindow();
  await other.go("Agents");
  await other.click("Edit Poet");
  await other.fill({ Instructions: "Never rhyme." });
  await other.click("Save");
  await other.control("Edit Poet");
  await ui.click("Save");
  await ui.sees("changed in another window");
});

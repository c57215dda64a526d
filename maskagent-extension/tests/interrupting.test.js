import assert from "node:assert/strict";
import { test } from "node:test";
import { done, launch, stream, until } from "./harness.js";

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

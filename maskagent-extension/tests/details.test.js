// "My details": the question about them, and what becomes of them in chats.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAbsent, DETAILS, done, FILL_FORM, launch, stream, until } from "./harness.js";

const TYPE_EMAIL = [
  { type: "TYPE", target: "#email-input", value: "[EMAIL_1]" },
  done("Typed [EMAIL_1]."),
];
const typed = (ui) => ui.page.$eval("#email-input", (own) => own.value);
const disk = async (ui) => JSON.stringify(await ui.stored("local"));

async function withSavedChat(t) {
  const launched = await launch(t, {
    replies: TYPE_EMAIL,
    settings: { saveChats: true, keepProfile: true },
  });
  const { ui } = launched;
  await ui.go("My details");
  await ui.fill({ "Full name": DETAILS.name, Email: DETAILS.email });
  await ui.go();
  await ui.send("Fill it in");
  await ui.click("Always on this site");
  await ui.reply();
  await until(async () => (await disk(ui)).includes(`Typed ${DETAILS.email}`));
  return launched;
}

test("the question names each value that a yes releases, and a no ends the task", async (t) => {
  const fill = {
    type: "FILL",
    fields: { "#name-input": "[PERSON_1]", "#email-input": "[EMAIL_1]" },
  };
  const details = { ...DETAILS, password: "tiger-lily" };
  const { ui, site, model } = await launch(t, { details, replies: [fill, ...FILL_FORM.slice(1)] });
  await ui.send("Fill out this contact form");
  await ui.sees(
    /Ann Keller into "Full name"\s+ann.keller@example.com into "Email"\s+A yes also lets the site have:\s+\+1 202 555 0143\s+Passwords/,
  );
  assert.doesNotMatch(await ui.text(), /tiger-lily/);
  await ui.click("Don't allow");
  const reply = await ui.reply();
  assert.match(reply, /Nothing was filled in/);
  assert.doesNotMatch(reply, /Done|Clicked/);
  assert.deepEqual([site.posted, await typed(ui)], [{}, ""]);
  model.say(done("Fine."));
  await ui.ask("Why?");
  assert.match(model.prompt(), /The user said no/);
});

test("after a restart, a saved chat's placeholders still stand for my details", async (t) => {
  const { ui, model } = await withSavedChat(t);
  await ui.restart();
  await ui.click("Chats", "Fill it in");
  model.say(...TYPE_EMAIL);
  assert.match(await ui.ask("Once more"), /Typed \[EMAIL_1\] into “Email”/);
  assert.equal(await typed(ui), DETAILS.email);
  assert.match(model.prompt(), /name: \[PERSON_1\].*email: \[EMAIL_1\]/s);
  assertAbsent([DETAILS.name, DETAILS.email], model.sent);
});

for (const restarts of [false, true]) {
  test(`a deleted detail is no longer typed, and leaves the disk${restarts ? ", after a restart" : ""}`, async (t) => {
    const { ui, model } = await withSavedChat(t);
    await (restarts ? ui.restart() : ui.page.goto(ui.page.url()));
    await ui.click("Chats", "Rename Fill it in");
    await ui.fill({ Name: "Mine" });
    await ui.click("Save", "Mine");
    await ui.go("My details");
    await ui.fill({ Email: "" });
    await until(
      async () => !(await disk(ui)).includes(DETAILS.email),
      () => disk(ui),
    );
    await ui.go();
    model.say(...TYPE_EMAIL);
    assert.match(await ui.ask("Once more"), /Typing failed/);
    assert.equal(await typed(ui), "");
    await until(async () => (await disk(ui)).includes("Typing failed"));
    assertAbsent([DETAILS.email], await disk(ui));
    assert.match(await disk(ui), /Typed \[EMAIL\]/);
  });
}

test("details that are no longer kept leave the saved chats too", async (t) => {
  const { ui, model } = await withSavedChat(t);
  await ui.go("My details");
  await ui.click("Keep my details on this computer");
  await until(
    async () => !/ann\.keller|Ann Keller/.test(await disk(ui)),
    () => disk(ui),
  );
  await ui.restart();
  await ui.click("Chats", "Fill it in");
  model.say(...TYPE_EMAIL);
  assert.match(await ui.ask("Once more"), /Typing failed/);
  assert.equal(await typed(ui), "");
});

test("a run that holds a detail stops when another window deletes that", async (t) => {
  const reply = stream();
  const { ui } = await launch(t, { details: DETAILS, replies: [reply.reply] });
  const other = await ui.secondWindow();
  await ui.send("Take your time");
  await reply.started;
  await other.go("My details");
  await other.fill({ Phone: "" });
  assert.match(await ui.reply(), /Stopped, because one of your details was changed/);
});

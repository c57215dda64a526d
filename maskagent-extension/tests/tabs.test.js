// Which tabs a chat and a recording work in, and how much of a page a picture has.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAbsent, DETAILS, done, FILL_FORM, FORM, launch, until } from "./harness.js";

const WITH_TABS = { settings: { maxTabs: 4 }, grant: ["http://localhost/*"] };

test("tabs keep their numbers for the chat, whichever of them a message is sent from", async (t) => {
  const { ui, site, model } = await launch(t, {
    ...WITH_TABS,
    html: `<title>My form</title>${FORM}`,
  });
  const open = (title) => ({ type: "OPEN_TAB", url: site.add(`<title>${title}</title>`) });
  model.say(open("Prices"), open("Terms"), { type: "CLOSE_TAB", tab: 2 }, done("Opened."));
  await ui.ask("Open them");
  model.say({ type: "LIST_TABS" }, { type: "SWITCH_TAB", tab: 1 }, open("Stock"), done("Back."));
  await ui.ask("go back to my form");
  assert.match(
    model.prompt(),
    /1: "My form".*3 \(shown\): "Terms".*tab 1 is now shown.*opened tab 4/s,
  );
  assert.match(model.chats().at(-2).messages.at(-1).content, /Full name/);
});

for (const [how, options] of [
  ["a middle click", { button: "middle" }],
  ["a click", {}],
]) {
  test(`a tab that the user opens with ${how} during a step is left alone`, async (t) => {
    const { ui, site, model } = await launch(t, WITH_TABS);
    const diary = site.add("<title>Private diary</title>Dear diary");
    await ui.page.goto(site.add(`<a href="${diary}" target=_blank>Mine</a>`));
    model.say({ type: "WAIT", seconds: 3 }, { type: "LIST_TABS" }, done("Waited."));
    await ui.send("Wait a little");
    await until(() => ui.panel.$(".steps .busy"));
    await new Promise((resolve) => setTimeout(resolve, 700));
    await ui.page.click("a", options);
    await ui.reply();
    assertAbsent(["Private diary", "Dear diary"], model.sent);
    assert.ok(ui.browser.targets().some((target) => target.url() === diary));
    assert.equal(await ui.panel.$(".tabs"), null);
  });
}

test("a pop-up that the agent's click opens is still its own", async (t) => {
  const chrome = { flags: ["--disable-popup-blocking"] };
  const { ui, site, model } = await launch(t, { ...WITH_TABS, chrome });
  await ui.page.goto(
    site.add(`<button onclick="window.open('${site.add("<h1>The help</h1>")}')">Help</button>`),
  );
  model.say({ type: "CLICK", target: "button" }, done("Opened."));
  await ui.ask("Open the help");
  assert.match(model.prompt(), /The help/);
});

test("a picture of a long page, or of one that scrolls in a pane, says that it is a part", async (t) => {
  const { ui, site, model } = await launch(t, { grant: ["<all_urls>"] });
  for (const [html, gap] of [
    ['<p style="height: 12000px">Long', "it goes on below"],
    [
      '<main style="height: 80vh; overflow: auto"><p style="height: 3000px">Pane</main>',
      "more of it scrolls in a pane",
    ],
  ]) {
    await ui.page.goto(site.add(html));
    await ui.click("New chat", "Capture the full page");
    await ui.sees(`only a part of the page: ${gap}`);
    await ui.look("captured-part");
    await ui.ask("How does it look?");
    assert.ok(model.prompt().includes(`a picture of a part of the page: ${gap}`));
    assert.doesNotMatch(model.prompt(), /picture of the whole page/);
  }
});

async function replay(ui, name, values) {
  await ui.go("Recordings");
  await ui.click(`Replay ${name}`);
  await ui.fill(values);
  await ui.click("Replay in this tab");
  await ui.sees(`Replay: ${name}`);
  return ui.reply();
}

for (const fragment of ["", "#contact"]) {
  test(`a task of two messages is replayed whole, on the form just sent at /page${fragment}`, async (t) => {
    const sending = `<script>addEventListener("submit", (event) => {
      event.preventDefault();
      fetch("/", { method: "POST", body: new URLSearchParams(new FormData(event.target)) });
      document.body.innerHTML = "Thanks";
    })</script>`;
    const { ui, site, model } = await launch(t, {
      html: FORM + sending,
      details: DETAILS,
      replies: [FILL_FORM[0], done("Filled.")],
    });
    await ui.page.goto(ui.page.url() + fragment);
    await ui.send("Fill it in");
    await ui.click("Always on this site");
    await ui.reply();
    model.say(...FILL_FORM.slice(1));
    await ui.ask("Now send it");
    await ui.click("Save as recording");
    assert.match(
      await replay(ui, "Fill it in", { "Full name": "Zoe Quill" }),
      /Filled in.*Clicked.*Done/s,
    );
    assert.deepEqual([site.posted.name, site.posted.email], ["Zoe Quill", DETAILS.email]);
  });
}

test("a replay with two tabs works in tabs of its own", async (t) => {
  const { ui, site, model } = await launch(t, { ...WITH_TABS, details: DETAILS });
  const second = site.add("<input id=who name=name>");
  const [open, back] = [
    { type: "OPEN_TAB", url: second },
    { type: "SWITCH_TAB", tab: 1 },
  ];
  model.say(open, back, done("An earlier task."));
  await ui.ask("Look at it");
  await ui.page.reload();
  model.say(
    open,
    back,
    { type: "SWITCH_TAB", tab: 3 },
    { type: "TYPE", target: "#who", value: "[PERSON_1]" },
    back,
    done("Typed."),
  );
  await ui.send("Enter me there");
  await ui.click("Always on this site");
  await ui.reply();
  await ui.click("Save as recording");
  assert.match(await replay(ui, "Enter me there", { "Full name": "Zoe Quill" }), /Done/);
  const pages = (await ui.browser.pages()).filter((page) => page.url() === second);
  const names = await Promise.all(pages.map((page) => page.$eval("#who", (own) => own.value)));
  assert.deepEqual(names.sort(), ["", "Ann Keller", "Zoe Quill"]);
});

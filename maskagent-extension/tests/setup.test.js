import assert from "node:assert/strict";
import { test } from "node:test";
import { serve } from "../../maskagent-node/tests/servers.js";
import { assertAbsent, DETAILS, done, launch, until } from "./harness.js";

const CARD = "4000 0566 5566 5556";

test("the first run says what to do about Ollama, and sends no origin", async (t) => {
  const origins = new Set();
  let answer = (response) => response.destroy();
  const baseUrl = await serve(t, (request, _, response) => {
    origins.add(request.headers.origin);
    answer(response);
  });
  const { ui } = await launch(t, { baseUrl });
  await ui.sees(/Ollama is not running.*ollama serve/s);
  await ui.look("ollama-down");
  assert.match(await ui.ask("Hello"), /Ollama is not answering/);

  answer = (response) => response.end('{"models":[]}');
  await ui.click("Check again");
  await ui.sees("ollama pull qwen3:4b");
  await ui.click("New chat");
  await ui.look("no-model");

  answer = (response) => response.writeHead(403).end();
  await ui.click("Check again");
  await ui.sees(`OLLAMA_ORIGINS=chrome-extension://${ui.extension.id} ollama serve`);
  await ui.look("forbidden");

  const models = [{ name: "small:1b" }, { name: "large:8b" }, { name: "huge:cloud" }];
  answer = (response) => response.end(JSON.stringify({ models }));
  await ui.click("Check again");
  await ui.sees("Local");
  assert.equal(await ui.panel.$eval("select", (own) => own.value), "large:8b");
  await ui.panel.select("select", "huge:cloud");
  await ui.sees("allow cloud models in the settings");
  await ui.click("Settings", "Allow Ollama's cloud models");
  await ui.go();
  await ui.sees("Remote");
  await ui.look("remote");
  assert.deepEqual([...origins], [undefined]);
});

/** It lists its model for anyone, and lets only the right key, path and model chat. */
function keyedServer(t, heard) {
  return serve(t, ({ url, method, headers }, body, response) => {
    heard.push(headers);
    const refuse = (status, message) =>
      response.writeHead(status).end(JSON.stringify({ error: { message } }));
    if (url === "/api/tags" || url.startsWith("/elsewhere")) return refuse(404, "no such path");
    if (method === "GET") return response.end(JSON.stringify({ data: [{ id: "theirs" }] }));
    if (headers.authorization !== "Bearer right" && headers["x-api-key"] !== "right")
      return refuse(401, "bad key");
    if (JSON.parse(body).model !== "theirs") return refuse(404, "model not found");
    const events = url.endsWith("/messages")
      ? [
          { type: "content_block_delta", delta: { type: "text_delta", text: "OK" } },
          { type: "message_delta", delta: { stop_reason: "end_turn" } },
          { type: "message_stop" },
        ]
      : [{ choices: [{ delta: { content: "OK" }, finish_reason: "stop" }] }];
    response.setHeader("content-type", "text/event-stream");
    response.end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""));
  });
}

test("a connection's test names a wrong key, path or model, for the other two providers", async (t) => {
  const heard = [];
  const url = await keyedServer(t, heard);
  const { ui } = await launch(t);
  await ui.go("Settings");
  async function tryWith(values, expected) {
    await ui.fill(values);
    await ui.click("Test connection");
    await ui.sees(expected);
    assert.equal((await ui.text()).includes("Connected"), expected === "Connected to theirs");
  }
  for (const provider of ["openai", "anthropic"]) {
    await (await ui.control("Provider")).select(provider);
    await ui.sees("needs access to the model server at api.");
    await tryWith({ "Base URL": url, "API key": "wrong" }, "did not accept the API key");
    await tryWith(
      { "API key": "right", "Model name": "other" },
      /The model is not ready|Choose a model/,
    );
    await tryWith(
      { "Model name": "theirs", "Base URL": `${url}/elsewhere` },
      `${url} has no model theirs (it has: none). Check the name and the base URL`,
    );
    await tryWith({ "Base URL": url }, "Connected to theirs");
  }
  assert.equal(heard.at(-1)["anthropic-dangerous-direct-browser-access"], "true");
  await ui.look("settings");
});

test("an API key stays with its address", async (t) => {
  const heardByOther = [];
  const [first, other] = [await keyedServer(t, []), await keyedServer(t, heardByOther)];
  const { ui } = await launch(t);
  await ui.go("Settings");
  await (await ui.control("Provider")).select("openai");
  await ui.fill({ "Base URL": first, "API key": "right" });
  await ui.fill({ "Base URL": other });
  await ui.click("Test connection");
  await ui.sees("The model is not ready");
  assert.ok(heardByOther.length > 0);
  assertAbsent(["Bearer right"], heardByOther);
  await ui.fill({ "Base URL": first });
  await ui.click("Test connection");
  await ui.sees("Connected to theirs");
});

test("two patterns of one kind both apply, and always hiding beats never hiding", async (t) => {
  const html = "<p>CUST-1234, K/77 and Project Bluebird";
  const settings = { terms: ["bluebird"], keep: ["Project Bluebird"] };
  const { ui, model } = await launch(t, { html, settings });
  await ui.go("Settings");
  for (const pattern of ["CUST-\\d+", "K/\\d+"]) {
    await ui.fill({ Kind: "customer", "Regular expression": pattern });
    await ui.click("Add pattern");
    await ui.sees(`: ${pattern}`);
  }
  await ui.go();
  await ui.ask("Read it");
  assert.match(model.prompt(), /\[CUSTOMER_1\], \[CUSTOMER2_1\] and Project \[TERM_1\]/);
});

test("settings take effect and survive a restart, and chats and details do not", async (t) => {
  const html = "<p>Order CUST-1234 for Bob Miller, desk@example.com";
  const { ui, model } = await launch(t, { html, details: DETAILS });
  await ui.go("Settings");
  await ui.fill({ "Step limit": "1", Kind: "customer id", "Regular expression": "CUST-(" });
  await ui.click("Add pattern");
  await ui.sees("The pattern CUSTOMER_ID is not a valid regular expression");
  await ui.look("settings-masking");
  await ui.fill({ "Regular expression": "CUST-\\d+", Site: "shop.example" });
  await ui.click(
    "Add pattern",
    "Add site",
    "Email addresses",
    "A switch for each tool",
    "read_html",
  );
  await ui.look("settings-tools");
  await (await ui.control("Theme")).select("dark");
  await ui.go();
  await ui.ask("A first chat");
  await ui.restart();

  assertAbsent(
    [...Object.values(DETAILS), "A first chat"],
    [await ui.stored("local"), await ui.stored("session")],
  );
  assert.equal(
    await ui.panel.evaluate(() => getComputedStyle(document.documentElement).colorScheme),
    "dark",
  );
  model.say({ type: "SCROLL", target: "down" });
  assert.match(await ui.ask("Go"), /limit of 1 step/);
  assert.match(model.prompt(), /Order \[CUSTOMER_ID_1\] for \[PERSON_1\], desk@example.com/);
  assert.deepEqual(
    ["READ_HTML", "READ_ARTICLE"].map((name) => model.prompt().includes(name)),
    [false, true],
  );
  await ui.go("Settings");
  await ui.sees("shop.example");
});

test("saved chats and details go to disk without secrets, which reopen as labels", async (t) => {
  const html = `<p>Card ${CARD} of bob@example.com <p>Password <input type=password value=tiger-lily><input name=cvc value=731>`;
  const { ui, model } = await launch(t, {
    html,
    details: { name: "Zoe Quill" },
    replies: [done("[EMAIL_1] pays with [CARD_1], code [CVC_1].")],
  });
  await ui.go("My details");
  await ui.fill({ "What it is": "password", Value: "maple-syrup" });
  await ui.click("Add");
  await ui.sees("Forgotten when the browser closes");
  await ui.go();
  assert.match(
    await ui.ask("Is tiger-lily or maple-syrup right?"),
    /bob@example.com pays with 4000 0566 5566 5556, code 731/,
  );
  await ui.closePanel();
  await ui.open();
  await ui.sees(CARD);
  await ui.click("Chats", "Save chats on this computer");
  const secrets = [CARD, "tiger-lily", "maple-syrup", "code 731"];
  await until(async () => JSON.stringify(await ui.stored("local")).includes("bob@example.com"));
  assertAbsent([...secrets, "Zoe Quill"], await ui.stored("local"));
  await ui.go("My details");
  await ui.click("Keep my details on this computer");
  await until(async () => (await ui.stored("local")).profile);
  assertAbsent(secrets, await ui.stored("local"));

  await ui.page.goto(ui.page.url().replace(/page\d+/, "empty"));
  await ui.restart();
  await ui.click("Chats", "Is [PASSWORD] or [PASSWORD] right?");
  await ui.sees("bob@example.com pays with [CARD], code [CVC].");
  assert.match(await ui.ask("Say it again"), /bob@example.com pays with \[CARD_1\]/);
  assert.match(model.prompt(), /\[EMAIL_1\] pays with \[CARD_1\].*name: \[PERSON_\d\]/s);
  await ui.click("Chats", "Save chats on this computer");
  await until(async () => !JSON.stringify(await ui.stored("local")).includes("bob@example.com"));
});

test("chats are made, switched, renamed, exported, compressed and deleted", async (t) => {
  const { ui, model } = await launch(t, {
    html: `<p>bob@example.com ${CARD}`,
    replies: [done("It is [EMAIL_1] with [CARD_1].")],
  });
  await ui.ask("Mail carol@example.com");
  await ui.click("New chat");
  await ui.ask("Second");
  assert.doesNotMatch(model.prompt(), /Mail/);
  await ui.click("Chats", "Rename Mail carol@example.com");
  await ui.fill({ Name: "First" });
  await ui.click("Save", "Export First");
  assert.match(
    await ui.downloaded("maskagent-chat.txt"),
    /^First\n\nYou:\nMail carol@example.com\n\nMaskAgent:\nIt is carol@example.com with \[CARD\]/,
  );
  await ui.click("Delete Second");
  await ui.look("chats");
  await ui.click("Really delete Second");
  await until(async () => !JSON.stringify(await ui.stored("session")).includes("Second"));

  model.say({ summary: "They wrote to [EMAIL_1]." }, done("[EMAIL_1]"));
  await ui.click("Compress First");
  await ui.sees("the model has a summary");
  assert.match(await ui.ask("Who was it?"), /carol@example.com/);
  assert.match(model.prompt(), /They wrote to \[EMAIL_1\]/);
  assert.doesNotMatch(model.prompt(), /Mail \[/);
  assertAbsent(["bob@example.com", "carol@example.com", CARD], model.sent);
});

test("what is masked is counted and highlighted, and one click always or never hides a text", async (t) => {
  const html =
    "<p>Ask help@shop.example about <b id=p>bluebird</b> or redwing.<input name=surname value=Keller>";
  const { ui, model } = await launch(t, { html });
  const tinted = () =>
    ui.page.evaluate(() =>
      [...(CSS.highlights.get("maskagent-masked") ?? [])]
        .map(String)
        .concat(document.getAnimations().length),
    );
  await ui.click("Privacy: 0 masked", "Highlight masked values on the page");
  await ui.sees(/Email addresses\s+1/);
  assert.deepEqual(await tinted(), ["help@shop.example", 1]);
  await ui.look("privacy");

  await ui.click("Never hide help@shop.example");
  await until(async () => (await tinted()).length === 1);
  await ui.page.evaluate(() => getSelection().selectAllChildren(p));
  await ui.click("Always hide the text selected in the page");
  await until(async () => (await tinted())[0] === "bluebird");
  await ui.click("Highlight masked values on the page");
  await until(async () => String(await tinted()) === "0");
  await ui.go();
  await ui.ask("Go");
  assert.match(model.prompt(), /Ask help@shop.example about \[TERM_1\] or redwing/);

  await ui.click("What the model saw");
  await ui.sees("redwing");
  await ui.panel.evaluate(() => find("redwing"));
  await ui.click("Always hide “redwing”");
  await ui.sees("Hidden from now on");
  await ui.go();
  await ui.ask("Again");
  assert.match(model.prompt(), /\[TERM_1\] or \[TERM_2\]/);
});

test("full storage, and data from a newer version, lose nothing", async (t) => {
  const { ui } = await launch(t);
  await ui.closePanel();
  await ui.store("local", { recordings: ["from the future"] }, 3);
  await ui.open();
  await ui.sees("come from a newer MaskAgent");
  await ui.click("Dismiss");
  await ui.panel.evaluate(async () => {
    for (let size = 1 << 23, key = 0; size > 8; size >>= 1)
      await chrome.storage.session.set({ [key++]: "x".repeat(size) }).catch(() => {});
  });
  assert.match(await ui.ask("Hello"), /Fine/);
  await ui.sees(/storage is full.*Hello/s);
  await ui.look("storage-full");
  assert.deepEqual((await ui.stored("local")).recordings, {
    version: 3,
    data: ["from the future"],
  });
});

test("a pattern is tried on a sample, and edited", async (t) => {
  const { ui, model } = await launch(t, { html: "<p>CUST-1234 and K/77" });
  await ui.go("Settings");
  await ui.fill({ Kind: "customer", "Sample text": "See CUST-9 or bob@example.com" });
  for (const [pattern, said] of [
    ["CUST-(", "not a valid regular expression"],
    ["CUSS", "finds nothing in the sample"],
    ["CUST-\\d+", "See [CUSTOMER_1] or bob@example.com"],
  ]) {
    await ui.fill({ "Regular expression": pattern });
    await ui.sees(said);
  }
  await ui.click("Add pattern", "Edit CUSTOMER");
  await ui.control("Cancel");
  await ui.fill({ "Regular expression": "K/\\d+", "Sample text": "K/1" });
  await ui.look("pattern");
  await ui.click("Save");
  await ui.sees("CUSTOMER: K/\\d+");
  await ui.go();
  await ui.ask("Read it");
  assert.match(model.prompt(), /CUST-1234 and \[CUSTOMER_1\]/);
});

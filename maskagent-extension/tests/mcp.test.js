import assert from "node:assert/strict";
import { test } from "node:test";
import { mcpServer, mcpServerWithSessions } from "../../maskagent-node/tests/mcp-server.js";
import { serve } from "../../maskagent-node/tests/servers.js";
import { assertAbsent, DETAILS, done, launch } from "./harness.js";

const call = (name, who) => ({ type: "TOOL", name, arguments: { who } });

test("a server's tools get placeholders unless the user approves, and what it sends is masked", async (t) => {
  const got = [];
  const crm = await mcpServer(t, {
    lookup: ({ who }) => got.push(who) && "Owner: carol@example.com",
    erase: () => "Gone",
  });
  const { ui, model } = await launch(t, { details: DETAILS });
  await ui.go("MCP servers");
  await ui.fill({ Name: "crm", "Server address": crm.url, Headers: "no colon" });
  await ui.click("Add server");
  await ui.sees("write line 1 as");
  await ui.fill({ Headers: "Authorization: Bearer sesame" });
  await ui.click("Add server", "erase");
  await ui.panel.$eval(".page", (own) => own.scrollTo(0, 0));
  await ui.look("mcp");
  await ui.click("Attach Notes", "Attach from an MCP server");
  await ui.fill({ tone: "warm" });
  await ui.click("Attach greet");
  await ui.control("Remove greet");

  model.say(call("crm__lookup", "[EMAIL_1]"), done("Looked."));
  await ui.send("Look me up");
  await ui.sees(`Send real values to crm at ${new URL(crm.url).host}?`);
  await ui.look("mcp-release");
  await ui.click("Don't send them");
  assert.match(await ui.reply(), /Used lookup of crm, with placeholders/);
  assertAbsent(Object.values(DETAILS), crm.received);
  assert.match(
    model.prompt(),
    /Call \[EMAIL_2\] on Monday.*Write to \[EMAIL_3\] in a warm tone.*Owner: \[EMAIL_4\]/s,
  );
  assert.doesNotMatch(model.prompt(), /crm__erase/);

  model.say(call("crm__lookup", "[EMAIL_1]"), done("Looked."));
  await ui.send("Try again");
  await ui.click("Allow once");
  await ui.reply();
  assert.deepEqual(got, ["[EMAIL_1]", DETAILS.email]);
  assert.equal(crm.headers.at(-1).authorization, "Bearer sesame");
  assertAbsent(
    [DETAILS.email, "carol@example.com", "dora@example.com", "erik@example.com", "sesame"],
    model.sent,
  );
});

test("a server that is down, slow, huge or malformed affects only its own tools", async (t) => {
  const loop = Object.assign(() => "", {
    schema: { type: "object", properties: { next: { $ref: "#" } } },
  });
  const urls = {
    one: (await mcpServer(t, { lookup: () => "From one", huge: () => "x".repeat(9e6), loop })).url,
    two: (await mcpServer(t, { lookup: () => "From two" })).url,
    down: await serve(t, (_, __, response) => response.destroy()),
    slow: await serve(t, () => {}),
    junk: await serve(t, (_, __, response) =>
      response.setHeader("content-type", "application/json").end("{not json"),
    ),
  };
  const mcp = Object.entries(urls).map(([name, url]) => ({ name, url, headers: {} }));
  const replies = [
    call("one__huge"),
    call("one__huge"),
    call("one__lookup"),
    call("two__lookup"),
    done("Both."),
  ];
  const { ui, model } = await launch(t, { settings: { mcp }, replies });
  await ui.go("MCP servers");
  await ui.sees(
    /The tool loop is left out.*two.*Does lookup.*It cannot be reached.*It did not answer in time.*Its answer is not valid MCP/s,
  );
  await ui.panel.$eval(".page", (own) => own.scrollTo(0, 700));
  await ui.look("mcp-problems");
  await ui.go();
  assert.match(
    await ui.ask("Use them"),
    /tools of down are not available.*more than 8 MB.*is not repeated.*Both/s,
  );
  assert.match(model.prompt(), /From one.*From two/s);
});

test("an approval does not pass to another server that takes the name", async (t) => {
  const [first, second] = [
    await mcpServer(t, { lookup: () => "One" }),
    await mcpServer(t, { lookup: () => "Two" }),
  ];
  const replies = [call("crm__lookup", "[EMAIL_1]"), done("Looked.")];
  const settings = { mcp: [{ name: "crm", url: first.url, headers: {} }] };
  const { ui, model } = await launch(t, { details: DETAILS, settings, replies });
  await ui.send("Look me up");
  await ui.click("Always in this chat");
  await ui.reply();
  assert.ok(first.received.join().includes(DETAILS.email));

  await ui.go("MCP servers");
  await ui.click("Delete crm", "Really delete crm");
  await ui.fill({ Name: "crm", "Server address": second.url });
  await ui.click("Add server");
  await ui.sees("Does lookup");
  await ui.go();
  model.say(...replies);
  await ui.send("Again");
  await ui.click("Don't send them");
  await ui.reply();
  assertAbsent([DETAILS.email], second.received);
});

test("a server that has restarted gets a new session, and one that was down is tried again", async (t) => {
  const got = [];
  const crm = await mcpServerWithSessions(t, { lookup: ({ who }) => got.push(who) && "Found" });
  crm.isDown = true;
  const { ui, model } = await launch(t, {
    settings: { mcp: [{ name: "crm", url: crm.url, headers: {} }] },
  });
  assert.match(await ui.ask("Hello"), /tools of crm are not available/);
  crm.isDown = false;
  for (const who of ["before", "after"]) {
    model.say(call("crm__lookup", who), done("Looked."));
    assert.match(await ui.ask("Look it up"), /Used lookup of crm/);
    crm.restart();
  }
  assert.deepEqual([got, crm.sessionsBegun], [["before", "after"], 2]);
});

test("a server is edited, and its headers do not follow it to another address", async (t) => {
  const [first, second] = [
    await mcpServer(t, { one: () => "" }),
    await mcpServer(t, { two: () => "" }),
  ];
  const mcp = [{ name: "crm", url: first.url, headers: { "X-Key": "sesame" } }];
  const { ui } = await launch(t, { settings: { mcp } });
  async function edit(name, field, value) {
    await ui.click(`Edit ${name}`);
    const input = await ui.panel.waitForSelector(`li [name=${field}]`);
    await input.evaluate((own) => own.focus() ?? own.select());
    await ui.panel.keyboard.sendCharacter(value);
    await ui.look("mcp-editor");
    await ui.click("Save");
  }
  await ui.go("MCP servers");
  await edit("crm", "name", "shop");
  await ui.sees(/shop.*Does one/s);
  assert.equal(first.headers.at(-1)["x-key"], "sesame");
  await edit("shop", "url", second.url);
  await ui.sees("Does two");
  assertAbsent(["sesame"], second.headers);
});

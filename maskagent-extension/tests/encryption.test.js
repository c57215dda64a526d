// What is on the disk, with Chrome's key and with a passphrase.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { mcpServer } from "../../maskagent-node/tests/mcp-server.js";
import { done, launch, until } from "./harness.js";

const LOCKED = "input[name=passphrase]";

/** Each of the texts that a file of the profile holds, in UTF-8 or UTF-16. */
function foundInProfile(ui, texts) {
  const files = readdirSync(ui.folder, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  const contents = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name)));
  const holds = (text) => (bytes) => bytes.includes(text) || bytes.includes(text, 0, "utf16le");
  return texts.filter((text) => contents.some(holds(text)));
}

/** Whether each key in the database could be exported. */
const keptKeys = (ui) =>
  ui.panel.evaluate(async () => {
    const result = (request) =>
      new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await result(indexedDB.open("keys"));
    const keys = await result(database.transaction("keys").objectStore("keys").getAll());
    return keys.map((key) => key.extractable);
  });

async function setPassphrase(ui, passphrase) {
  await ui.go("Settings");
  await ui.click("Set a passphrase");
  await ui.fill({ "New passphrase": passphrase, "New passphrase again": passphrase });
  await ui.click("Save");
  await ui.control("Change the passphrase");
}

test("no file of the profile holds a key, a header, a detail, a hidden text or a chat", async (t) => {
  const { ui, model } = await launch(t, {
    settings: { saveChats: true, keepProfile: true },
    replies: [done("About quokkas.")],
  });
  const { url } = await mcpServer(t, { lookup: () => "" });
  await ui.go("Settings");
  await ui.fill({ "API key": "key-of-zircon" });
  await ui.go("MCP servers");
  await ui.fill({ Name: "crm", "Server address": url, Headers: "X-Key: header-of-jasper" });
  await ui.click("Add server");
  await ui.go("My details");
  await ui.fill({ "Full name": "Zoe Quillfeather" });
  await ui.go("Privacy");
  await ui.fill({ "Text to always hide": "Project Bluebird" });
  await (await ui.control("Text to always hide")).press("Enter");
  await ui.go();
  await ui.ask("Tell me of marmots");
  const texts = [
    "key-of-zircon",
    "header-of-jasper",
    "Quillfeather",
    "Bluebird",
    "marmots",
    "quokkas",
  ];
  await until(async () => {
    const disk = JSON.stringify(await ui.stored("local"));
    return texts.every((text) => disk.includes(text));
  });
  assert.deepEqual(await keptKeys(ui), [false]);
  await ui.browser.close();
  // The test itself stored the model's address in the open, so finding it shows that the search works.
  assert.deepEqual(foundInProfile(ui, [...texts, model.baseUrl]), [model.baseUrl]);
  await ui.start();
  await ui.open();
  await ui.click("Chats", "Tell me of marmots");
  await ui.sees("About quokkas.");
});

test("a passphrase is asked for once for all windows, and can be changed and removed", async (t) => {
  const { ui } = await launch(t, { settings: { saveChats: true } });
  await ui.ask("A private matter");
  await ui.go("Settings");
  await ui.click("Set a passphrase");
  for (const [next, again, said] of [
    ["short", "short", "at least 8 characters"],
    ["correct horse", "correct house", "differ"],
  ]) {
    await ui.fill({ "New passphrase": next, "New passphrase again": again });
    await ui.click("Save");
    await ui.sees(said);
  }
  await ui.look("passphrase");
  await setPassphrase(ui, "correct horse");
  assert.deepEqual(await keptKeys(ui), []);

  await ui.restart({ ready: LOCKED });
  const other = await ui.secondWindow(LOCKED);
  await ui.fill({ Passphrase: "wrong horse" });
  await ui.click("Unlock");
  await ui.sees("That is not the passphrase");
  await ui.look("locked");
  await ui.fill({ Passphrase: "correct horse" });
  await ui.click("Unlock");
  await other.control("Run");
  await other.click("Chats", "A private matter");

  await ui.control("Run");
  await ui.go("Settings");
  await ui.click("Change the passphrase");
  const change = { "New passphrase": "battery staple", "New passphrase again": "battery staple" };
  await ui.fill({ "Current passphrase": "wrong horse", ...change });
  await ui.click("Save");
  await ui.sees("That is not the passphrase");
  await ui.fill({ "Current passphrase": "correct horse" });
  await ui.click("Save");
  await ui.control("Change the passphrase");
  await other.ask("Under the new key");
  await ui.click("Remove the passphrase");
  await ui.fill({ "Current passphrase": "battery staple" });
  await ui.click("Remove the passphrase");
  await ui.control("Set a passphrase");
  await ui.restart();
  await ui.click("Chats", "A private matter");
  await ui.sees("Under the new key");
});

test("without the passphrase or the key, nothing is touched until the user erases it", async (t) => {
  const { ui } = await launch(t, { settings: { saveChats: true } });
  await ui.ask("A private matter");
  await setPassphrase(ui, "correct horse");
  const before = await ui.raw("local");
  await ui.restart({ ready: LOCKED });
  await ui.click("Start afresh", "Erase everything");
  assert.deepEqual(await ui.raw("local"), before);
  await ui.click("Really erase everything");
  await ui.control("Run");
  assert.deepEqual(Object.keys(await ui.raw("local")), ["encryption"]);

  await ui.panel.evaluate(() => void indexedDB.deleteDatabase("keys"));
  await ui.restart({ ready: "details" });
  await ui.sees("Chrome no longer has the key");
});

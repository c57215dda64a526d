// Storage that an earlier release wrote opens whole.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { assertAbsent, DETAILS, done, launch, until } from "./harness.js";

test("version 1: the chat goes on, and details, settings and the recording are there", async (t) => {
  const stored = JSON.parse(readFileSync(new URL("stored/storage-1.json", import.meta.url)));
  const { ui, site, model } = await launch(t, { replies: [done("It was [PERSON_1].")] });
  await ui.closePanel();
  stored.settings.data.servers.ollama.baseUrl = model.baseUrl;
  stored.settings.data.allow = [new URL(ui.page.url()).host];
  stored.recordings.data[0].recording.url = ui.page.url();
  await ui.inside((all) => chrome.storage.local.set(all), stored);
  await ui.open();

  const disk = await ui.raw("local");
  assert.deepEqual(new Set(Object.values(disk).map(({ version }) => version)), new Set([2]));
  assert.doesNotMatch(JSON.stringify(disk), /Ann Keller|Bluebird|contact form/);
  const dataOf = (all) => Object.entries(all).map(([name, { data }]) => [name, data]);
  assert.deepEqual(dataOf(await ui.stored("local")), dataOf(stored));

  await ui.click("Chats", "Fill out this contact form");
  await ui.sees(/Clicked “Send”.*Sent for Ann Keller/s);
  assert.match(await ui.ask("Who was it, for Bluebird?"), /It was Ann Keller/);
  assert.match(model.prompt(), /Fill out this contact form.*Sent for \*\*\[PERSON_1\]/s);
  assertAbsent([...Object.values(DETAILS), "Bluebird"], model.sent);

  await ui.go("Recordings");
  await ui.click("Replay Fill out this contact form", "Replay in this tab");
  await until(() => site.posted.email);
  assert.deepEqual(site.posted, DETAILS);
});

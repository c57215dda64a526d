// Plays the runs of maskagent-py/tests/leak_suite.py through the panel.

import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { asProfile, Chrome, serverAt } from "./harness.js";

const ui = new Chrome();
await ui.start(["--window-size=1180,500", "--force-device-scale-factor=1.5"]);
ui.page.on("dialog", (dialog) => dialog.dismiss());
await ui.grant("<all_urls>");
try {
  for await (const line of createInterface({ input: process.stdin })) {
    const [url, redirects, goal, data, baseUrl] = JSON.parse(line);
    if (!ui.panel) {
      await ui.store("local", { settings: { ...serverAt(baseUrl), vision: true } });
      await ui.open();
    }
    await ui.page.goto(url);
    if (redirects) await setTimeout(1000);
    await ui.panel.evaluate(async (data) => {
      await chrome.storage.session.clear();
      await chrome.storage.session.set({ profile: { version: 1, data } });
    }, asProfile(data));
    await ui.click("New chat");
    await ui.ask(goal);
    const logs = Object.entries(await ui.stored("session")).filter(([key]) =>
      key.startsWith("audit:"),
    );
    const entries = logs.flatMap(([, { data }]) => data);
    const outcome = {
      status: entries.at(-1).status,
      calls: entries.filter(({ type }) => type === "request").length,
      shown: JSON.stringify(entries, (key, value) =>
        ["images", "time"].includes(key) ? undefined : value,
      ),
      usable: await ui.page.evaluate("self.used === true"),
    };
    console.log(JSON.stringify(outcome));
  }
} finally {
  await ui.close();
}

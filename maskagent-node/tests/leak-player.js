// Plays the runs of maskagent-py/tests/leak_suite.py through the adapter that it is given.

import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { LAUNCHERS } from "./browsers.js";

async function run({ createAgent, ollama }, page, goal, data, baseUrl) {
  const agent = await createAgent(page, { model: ollama({ baseUrl }), data, vision: true });
  const [running, events] = [agent.run(goal), []];
  for await (const event of running) events.push(event);
  const result = await running;
  await agent.close();
  const shown = JSON.stringify([events, result, result.error?.stack]);
  return { status: result.status, calls: result.modelCalls, shown };
}

const { page, inside, close } = await LAUNCHERS[process.argv[2]]({
  width: 800,
  height: 300,
  scale: 1.5,
});
try {
  for await (const line of createInterface({ input: process.stdin })) {
    const [url, redirects, ...rest] = JSON.parse(line);
    await page.goto(url);
    if (redirects) await setTimeout(1000);
    const outcome = await inside(run, ...rest);
    console.log(JSON.stringify({ ...outcome, usable: await page.evaluate("self.used === true") }));
  }
} finally {
  await close();
}

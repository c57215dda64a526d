// `node puppeteer.js URL`: a local model fills the contact form at URL. Further arguments go to Chromium.

import { createAgent } from "maskagent";
import puppeteer from "puppeteer-core";

const [url, ...args] = process.argv.slice(2);
const data = { name: "Ann Keller", email: "ann.keller@example.com", phone: "+1 202 555 0143" };

const executablePath = process.env.MASKAGENT_CHROMIUM;
const browser = await puppeteer.launch(
  executablePath ? { executablePath, args } : { channel: "chrome", args },
);
const page = await browser.newPage();
await page.goto(url);

const agent = await createAgent(page, { data });
const run = agent.run("Fill out this contact form", { signal: AbortSignal.timeout(300_000) });
for await (const event of run) {
  if (event.type === "step") console.log(`${event.step.step}. ${event.step.result}`);
}
const { status, error } = await run;
console.log(error?.message ?? status);
await browser.close();

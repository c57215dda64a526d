// `node playwright.js URL`: a local model fills the contact form at URL.

import { createAgent } from "maskagent";
import { chromium } from "playwright-core";

const data = { name: "Ann Keller", email: "ann.keller@example.com", phone: "+1 202 555 0143" };

const browser = await chromium.launch({ executablePath: process.env.MASKAGENT_CHROMIUM });
const page = await browser.newPage();
await page.goto(process.argv[2]);

const agent = await createAgent(page, { data });
const { steps, status, error } = await agent.run("Fill out this contact form");
for (const { step, result } of steps) console.log(`${step}. ${result}`);
console.log(error?.message ?? status);
await browser.close();

// `node custom-tool.js URL`: gives the model a function of your own. It needs a model that can plan.

import { createAgent } from "maskagent";
import { chromium } from "playwright-core";

/** @type {import("maskagent").Tool} */
const lastOrder = {
  name: "last_order",
  description: "Looks up a customer's last order.",
  parameters: { type: "object", properties: { email: { type: "string" } }, required: ["email"] },
  // The tool gets the real address, and the model gets its result masked.
  execute: ({ email }) => ({ email, item: "bicycle bell", phone: "+1 202 555 0143" }),
};

const browser = await chromium.launch({ executablePath: process.env.MASKAGENT_CHROMIUM });
const page = await browser.newPage();
await page.goto(process.argv[2]);

const agent = await createAgent(page, {
  data: { email: "ann.keller@example.com" },
  tools: [lastOrder],
  confirm: ({ reason, site }) => reason === "tool" && site === lastOrder.name,
});
const { steps, answer, error } = await agent.run("Which phone number is on my last order?");
for (const { step, result } of steps) console.log(`${step}. ${result}`);
console.log(error?.message ?? answer);
await browser.close();

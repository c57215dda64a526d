// How soon the side panel is ready, and how smooth a chat of 500 messages is.

import { setTimeout } from "node:timers/promises";
import { launch, stream } from "../maskagent-extension/tests/harness.js";

const OPENINGS = 11;
const MESSAGES = 500;
const FRAMES = 300;
const ANSWER = `## Findings

The page lists **three** offers, and \`code\` is not needed.

- The first costs less
- The second arrives sooner

| Offer | Price |
|---|---|
| One | 12 |
| Two | 15 |
`;

/** @type {(times: number[], share: number) => number} */
const rank = (times, share) =>
  times.toSorted((a, b) => a - b)[Math.floor((times.length - 1) * share)] ?? 0;

/** @type {(what: string, times: number[]) => void} */
const row = (what, times) =>
  console.log(
    `| ${what} | ${[0.5, 0.95, 1].map((share) => rank(times, share).toFixed(0)).join(" | ")} |`,
  );

/**
 * Runs in the panel, and resolves to the time between frames.
 * @param {number} count
 * @param {number} step how far to scroll in each
 * @returns {Promise<number[]>}
 */
async function frames(count, step) {
  const times = [];
  for (let last = await new Promise(requestAnimationFrame); times.length < count; ) {
    document.querySelector(".transcript")?.scrollBy(0, step);
    const now = await new Promise(requestAnimationFrame);
    times.push(now - last);
    last = now;
  }
  return times;
}

/** @type {(() => unknown)[]} */
const cleanups = [];
const reply = stream();
const { ui } = await launch({ after: cleanups.push.bind(cleanups) }, { replies: [reply.reply] });

/** @param {string} what */
async function openings(what) {
  /** @type {number[]} */
  const whole = [];
  /** @type {number[]} */
  const inPage = [];
  while (whole.length < OPENINGS) {
    await ui.closePanel();
    await setTimeout(1000);
    await ui.open(1000);
    const [began, ready] = await ui.panel.evaluate(() => [
      performance.timeOrigin,
      performance.getEntriesByName("ready")[0].startTime,
    ]);
    whole.push(began + ready - ui.clicked);
    inPage.push(ready);
  }
  row(`from the click on the icon to ready, ${what}`, whole);
  row("of which in the panel's own page", inPage);
}

try {
  console.log(
    "### The side panel, in ms\n\n| | median | 95th percentile | most |\n| --- | --- | --- | --- |",
  );
  await openings("a new chat");
  const messages = Array.from({ length: MESSAGES }, (_, index) =>
    index % 2
      ? {
          id: `m${index}`,
          from: "agent",
          text: ANSWER,
          steps: [{ state: "ok", text: "Typed [EMAIL_1]" }],
        }
      : { id: `m${index}`, from: "user", text: `Question ${index}` },
  );
  await ui.store("session", {
    "chat:long": { id: "long", title: "Long", updated: 1, messages, tabs: [], masked: {} },
  });
  await ui.click("Chats", "Long");
  await openings(`${MESSAGES} messages`);
  await ui.panel.waitForFunction(
    (all) => document.querySelectorAll("article").length === all,
    {},
    MESSAGES,
  );
  row("a frame, scrolling through them", await ui.panel.evaluate(frames, FRAMES, -200));

  await ui.panel.type("#message", "Once more\n");
  await reply.started;
  let isOver = false;
  const measuring = ui.panel.evaluate(frames, FRAMES, 0).finally(() => (isOver = true));
  for (let at = 0; !isOver; at += 4) {
    await reply.write(
      ANSWER.repeat(2)
        .slice(at % ANSWER.length)
        .slice(0, 4),
    );
    await setTimeout(10);
  }
  row("a frame, while a reply streams at 100 tokens a second", await measuring);
} finally {
  for (const cleanup of cleanups) await cleanup();
}

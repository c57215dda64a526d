// Two windows make random changes at the same time. SEED=N plays other ones.

import assert from "node:assert/strict";
import { test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { launch, until } from "./harness.js";

const ROUNDS = 18;
const RESTART_EVERY = 6;

function randomFrom(seed) {
  let state = seed;
  return (items) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return items[Math.floor((state / 2 ** 32) * items.length)];
  };
}

const without = (items, gone) => items.filter((item) => item !== gone);

/**
 * Each chooses a change, notes it in `expected`, and returns how a window makes it. Two of one round
 * never touch the same `thing`, so the outcome is known, but they do touch the same record.
 */
function changes(expected, pick, name) {
  const [chat, term, field] = [
    pick(expected.chats),
    pick(expected.terms),
    pick(["Email", "Full name"]),
  ];
  const value = pick([
    "",
    field === "Email" ? `${name}@example.com` : `Ann ${name}`,
    field === "Email" ? `${name}@example.org` : `Zoe ${name}`,
  ]);
  const limit = pick(["3", "7", "20", "99"]);
  const all = [
    {
      thing: name,
      note: () => expected.chats.push(name),
      make: (ui) =>
        ui
          .go()
          .then(() => ui.click("New chat"))
          .then(() => ui.ask(name)),
    },
    {
      thing: name,
      note: () => expected.terms.push(name),
      async make(ui) {
        await ui.go("Privacy");
        await ui.fill({ "Text to always hide": name });
        await (await ui.control("Text to always hide")).press("Enter");
      },
    },
    {
      thing: field,
      note: () => (expected[field] = value),
      make: (ui) => ui.go("My details").then(() => ui.fill({ [field]: value })),
    },
    {
      thing: "limit",
      note: () => (expected.limit = limit),
      make: (ui) => ui.go("Settings").then(() => ui.fill({ "Step limit": limit })),
    },
    term && {
      thing: term,
      note: () => (expected.terms = without(expected.terms, term)),
      make: (ui) => ui.go("Privacy").then(() => ui.click(`Remove ${term}`)),
    },
    chat && {
      thing: chat,
      note: () => (expected.chats = without(expected.chats, chat)),
      make: (ui) => ui.go("Chats").then(() => ui.click(`Delete ${chat}`, `Really delete ${chat}`)),
    },
    chat && {
      thing: chat,
      note: () => (expected.chats = [...without(expected.chats, chat), name]),
      async make(ui) {
        await ui.go("Chats");
        await ui.click(`Rename ${chat}`);
        await ui.fill({ Name: name });
        await ui.click("Save");
      },
    },
  ];
  return all.filter(Boolean);
}

async function shownIn(ui) {
  const texts = (selector) =>
    ui.panel.$$eval(selector, (all) => all.map((own) => own.innerText).sort());
  const valueIn = async (label) => (await ui.control(label)).evaluate((own) => own.value);
  await ui.go("Chats");
  const chats = without(await texts("li .title"), "New chat");
  await ui.go("Privacy");
  const terms = await texts(".chip");
  await ui.go("Settings");
  const limit = await valueIn("Step limit");
  await ui.go("My details");
  return {
    chats,
    terms,
    limit,
    Email: await valueIn("Email"),
    "Full name": await valueIn("Full name"),
  };
}

async function onDisk(ui) {
  const { settings, profile, ...chats } = await ui.stored("local");
  const detail = (key) => profile?.data.find((one) => one.key === key)?.value ?? "";
  return {
    chats: Object.values(chats)
      .map(({ data }) => data.title ?? data.messages[0].text)
      .sort(),
    terms: (settings.data.terms ?? []).sort(),
    limit: String(settings.data.maxSteps),
    Email: detail("email"),
    "Full name": detail("name"),
  };
}

test("two windows and the disk agree after random edits, deletions and restarts", async (t) => {
  const pick = randomFrom(Number(process.env.SEED ?? 1));
  const { ui } = await launch(t, { settings: { saveChats: true, keepProfile: true, maxSteps: 5 } });
  await ui.page.goto("chrome://version");
  let other = await ui.secondWindow();
  await other.page.goto("chrome://version");
  const expected = { chats: [], terms: [], limit: "5", Email: "", "Full name": "" };
  async function agrees(look) {
    const wanted = {
      ...expected,
      chats: expected.chats.toSorted(),
      terms: expected.terms.toSorted(),
    };
    await until(
      async () => isDeepStrictEqual(await look(), wanted),
      async () => JSON.stringify({ found: await look(), wanted }),
    );
  }
  for (let round = 1; round <= ROUNDS; round++) {
    const first = pick(changes(expected, pick, `left${round}`));
    const others = changes(expected, pick, `right${round}`);
    const second = pick(others.filter(({ thing }) => thing !== first.thing));
    first.note();
    second.note();
    await Promise.all([first.make(ui), second.make(other)]);
    await agrees(() => onDisk(ui));
    if (round % RESTART_EVERY !== 0) continue;
    await Promise.all([agrees(() => shownIn(ui)), agrees(() => shownIn(other))]);
    await ui.restart({ crash: pick([true, false]) });
    other = await ui.secondWindow();
    await other.page.goto("chrome://version");
    await Promise.all([agrees(() => shownIn(ui)), agrees(() => shownIn(other))]);
  }
  assert.deepEqual(other.errors, []);
});

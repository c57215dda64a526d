import assert from "node:assert/strict";
import { once } from "node:events";
import http from "node:http";
import { after, before, test } from "node:test";
import { inspect } from "node:util";
import { actionSchema, createAgent, createGuard, ollama, openai } from "maskagent";
import * as wasm from "maskagent/wasm";
import { LAUNCHERS, SCREEN } from "./browsers.js";
import { scripted, serve, website, withoutPorts } from "./servers.js";

const DONE = { type: "DONE" };
const data = { name: "Ann Keller", email: "ann@example.com" };
let [page, close] = [];
before(async () => ({ page, close } = await LAUNCHERS.playwright(SCREEN)));
after(() => close());

async function setUp(t, replies, options = {}, modelOptions = {}) {
  await page.goto(
    (await website(t)).add("<textarea name=message></textarea><input type=date name=dob>"),
  );
  const { baseUrl, sent } = await scripted(t, ...replies);
  const agent = await createAgent(page, {
    data,
    model: ollama({ baseUrl, ...modelOptions }),
    ...options,
  });
  t.after(() => agent.close());
  return { agent, sent };
}

async function all(iterable) {
  const items = [];
  for await (const item of iterable) items.push(item);
  return items;
}

test("events are masked, and the answer streams restored", async (t) => {
  const { agent } = await setUp(t, [
    { type: "TODAY" },
    { type: "DONE", answer: "Hello [PERSON_1], at [EMAIL_1]" },
  ]);
  const run = agent.run("Greet me");
  const [events, texts, result] = await Promise.all([all(run), all(run.text), run]);
  assert.deepEqual(
    events.map((event) => event.type),
    ["started", "observed", "step", "observed", "step"],
  );
  assert.equal(events[0].model.contextTokens, 8192);
  assert.ok(texts.length > 1);
  assert.deepEqual(
    [texts.join(""), result.answer],
    Array(2).fill("Hello Ann Keller, at ann@example.com"),
  );
  assert.deepEqual(
    [result.modelCalls, result.promptTokens, result.masked],
    [2, 200, { EMAIL: 1, PERSON: 1 }],
  );
  assert.doesNotMatch(inspect([events, result, agent], { depth: 9 }), /Keller|ann@/);
});

test("a signal stops a model that is thinking, and the agent can go on", async (t) => {
  const stop = new AbortController();
  let hungUp;
  const think = (response) => {
    hungUp = once(response, "close");
    stop.abort();
  };
  const { agent } = await setUp(t, [think, DONE]);
  const { status, error } = await agent.run("Go", { signal: stop.signal });
  assert.deepEqual([status, error.kind], ["cancelled", "cancelled"]);
  await hungUp;
  await assert.rejects(agent.observe({ signal: stop.signal }), { kind: "cancelled" });
  assert.equal((await agent.run("Go")).status, "complete");
});

test("leaving the loop cancels the run, and a second call meanwhile is refused", async (t) => {
  const { agent } = await setUp(t, [() => {}]);
  const run = agent.run("Go");
  for await (const _ of run) {
    await assert.rejects(agent.run("Again"), /busy/);
    break;
  }
  assert.equal((await run).status, "cancelled");
});

test("a callback's error is the caller's, also in the loop", async (t) => {
  const onEvent = () => Promise.reject(new RangeError("own"));
  const { agent } = await setUp(t, [DONE], { onEvent });
  await assert.rejects(all(agent.run("Go")), RangeError);
  assert.match((await agent.observe()).text, /textbox/);
});

test("only an explicit yes releases a value", async (t) => {
  const answers = ["yes", true];
  const { agent } = await setUp(t, [DONE], { confirm: async () => answers.shift() });
  const action = { type: "TYPE", target: "textarea", value: "[EMAIL_1]" };
  await assert.rejects(agent.act(action), { kind: "refused" });
  await agent.act(action);
  assert.equal(await page.inputValue("textarea"), data.email);
});

test("a tool gets real values, and its result and its failure are masked", async (t) => {
  const got = [];
  const tool = {
    name: "look_up",
    parameters: { type: "object", properties: { userMail: { type: "string" } } },
    async execute(input) {
      if (got.push(input) > 1) throw new Error("no carl@example.org");
      return new Map([["friend", Buffer.from("bob@example.org")]]);
    },
  };
  const call = { type: "TOOL", name: "look_up", arguments: { userMail: "[EMAIL_1]" } };
  const { agent, sent } = await setUp(t, [call, call, DONE], { tools: [tool], approve: ["tool"] });
  const { steps } = await agent.run("Go");
  assert.deepEqual(got[0], { userMail: data.email });
  assert.equal(steps[0].result, '{"friend":"[EMAIL_2]"}');
  assert.match(steps[1].result, /the tool failed: no \[EMAIL_3\]/);
  assert.doesNotMatch(sent.join(), /@example/);
  assert.equal(agent.tools().at(-1).name, "look_up");
});

test("a chat asks the user, remembers, and extracts", async (t) => {
  const replies = [
    { type: "ASK_USER", question: "Whom?" },
    "Noted [EMAIL_2]",
    { type: "EXTRACT", data: { mail_to: "[EMAIL_2]" } },
  ];
  const { agent, sent } = await setUp(t, replies, { ask: () => "bob@example.org" });
  assert.equal((await agent.chat("Hi")).answer, "Noted bob@example.org");
  const schema = { type: "object", properties: { mail_to: { type: "string" } } };
  assert.deepEqual((await agent.chat("As data", { schema })).data, { mail_to: "bob@example.org" });
  assert.match(sent.at(-1), /Noted \[EMAIL_2\]/);
  agent.newChat();
  await agent.chat("As data", { schema });
  assert.doesNotMatch(sent.at(-1), /Noted|bob@/);
});

test("a model of one's own, on wasm, with a Date as data and a lone surrogate in the goal", async (t) => {
  await setUp(t, []);
  const [replies, prompts] = [[{ type: "TYPE", target: "input", value: "[DOB_1]" }, DONE], []];
  const complete = ({ messages }) => {
    prompts.push(messages.at(-1).content);
    return JSON.stringify(replies.shift() ?? DONE);
  };
  const agent = await wasm.createAgent(page, {
    model: { complete },
    data: { dob: new Date(1987, 2, 14) },
    maxSteps: 3,
  });
  assert.equal((await agent.run("Enter it \ud83d")).status, "complete");
  assert.equal(await page.inputValue("input"), "1987-03-14");
  assert.doesNotMatch(withoutPorts(prompts.join()), /1987/);
  await agent.close();
});

test("a model server gets no proxy and no redirect", async (t) => {
  const requests = [];
  const other = await serve(t, (request, _, response) =>
    response.end(String(requests.push(request.url))),
  );
  t.mock.method(globalThis, "fetch", () => assert.fail("the program's fetch may have a proxy"));
  t.mock.method(http.globalAgent, "addRequest", () => assert.fail("so may its agent"));
  const { agent } = await setUp(t, [
    (response) => response.writeHead(307, { location: other }).end(),
  ]);
  assert.match((await agent.run("Go")).error.message, /redirect/);
  assert.deepEqual(requests, []);
});

for (const [kind, reply] of Object.entries({
  timeout: (response) => response.write("\n"),
  model: (response) => response.write("{", () => response.destroy()),
})) {
  test(`a server that stops in mid-reply ends the run with ${kind}`, async (t) => {
    const { agent } = await setUp(t, [reply], {}, { timeout: 0.5, retries: 0 });
    assert.equal((await agent.run("Go")).error.kind, kind);
  });
}

test("a busy server is tried again, and one that is down is named", async (t) => {
  const { agent } = await setUp(t, [
    (response) => response.writeHead(429, { "retry-after": "0.1" }).end(),
    DONE,
  ]);
  assert.equal((await agent.run("Go")).status, "complete");
  const server = http.createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const baseUrl = `http://127.0.0.1:${server.address().port}`;
  await once(server.close(), "close");
  await assert.rejects(ollama({ baseUrl }).models(), { kind: "model_unreachable" });
});

test("a model lists and describes, and never shows its key", async (t) => {
  const model = ollama({ baseUrl: (await scripted(t)).baseUrl });
  assert.deepEqual([await model.models(), (await model.info()).picked], [["scripted"], true]);
  const keyed = openai("any", { apiKey: "sk-qorvath" });
  assert.doesNotMatch(inspect(keyed, { showHidden: true }) + JSON.stringify(keyed), /qorvath/);
  assert.match(JSON.stringify(await actionSchema()), /"CLICK"/);
});

test("wrong arguments are named", async () => {
  await assert.rejects(createGuard({}), /Puppeteer page/);
  await assert.rejects(createGuard(page, { maxTabs: "two" }), /maxTabs: expected/);
  await assert.rejects(createGuard(page, { tools: [{ name: "a" }] }), /execute function/);
  await assert.rejects(createAgent(page, { model: "qwen3" }), /ollama\("qwen3:4b"\)/);
  await assert.rejects(createAgent(page, { colour: 1 }), /unknown field `colour`/);
});

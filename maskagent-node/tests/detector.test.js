import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import * as napi from "maskagent";
import * as wasm from "maskagent/wasm";
import { LAUNCHERS, SCREEN } from "./browsers.js";
import { scripted, website } from "./servers.js";

function detector(text) {
  if (text.includes("poison")) throw new RangeError(text);
  return [...text.matchAll(/zolpidem/g)].map(({ index }) => ({
    kind: "DRUG",
    start: index,
    end: index + 8,
  }));
}

let [page, close] = [];
before(async () => ({ page, close } = await LAUNCHERS.playwright(SCREEN)));
after(() => close());

for (const [backend, { createAgent, createGuard, createRedactor, ollama }] of Object.entries({
  napi,
  wasm,
})) {
  describe(`a detector of the user's own, in ${backend}`, () => {
    test("adds findings for its own redactor alone", async () => {
      const [own, plain] = [await createRedactor({ detector }), await createRedactor()];
      assert.equal(own.mask("😀 zolpidem for ann@example.com"), "😀 [DRUG_1] for [EMAIL_1]");
      assert.equal(plain.mask("zolpidem"), "zolpidem");
    });

    test("fails with an error that quotes no text, and then works again", async () => {
      const redactor = await createRedactor({ detector });
      assert.throws(
        () => redactor.mask("Some poison"),
        ({ kind, message }) =>
          kind === "detector" && /RangeError/.test(message) && !/poison/.test(message),
      );
      assert.equal(redactor.mask("zolpidem"), "[DRUG_1]");
    });

    test("must give spans of the text, and at once", async () => {
      const answers = [undefined, Promise.resolve([]), [{ kind: "DRUG", start: 2, end: 99 }], [{}]];
      for (const answer of answers) {
        const redactor = await createRedactor({ detector: () => answer });
        assert.throws(() => redactor.mask("Some text"), { kind: "detector" });
      }
    });

    test("may use another redactor, but not its own", async () => {
      const inner = await createRedactor({ detector });
      const outer = await createRedactor({ detector: (text) => inner.detect(text) });
      assert.equal(outer.mask("zolpidem"), "[DRUG_1]");
      const circular = await createRedactor({ detector: (text) => circular.detect(text) });
      assert.throws(() => circular.mask("Some text"), { kind: "detector" });
    });

    test("keeps its findings from an agent's model", async (t) => {
      await page.goto((await website(t)).add("<p>On zolpidem</p>"));
      const { baseUrl, sent } = await scripted(t, { type: "DONE", answer: "[DRUG_1]" });
      const agent = await createAgent(page, { model: ollama({ baseUrl }), detector });
      t.after(() => agent.close());
      assert.equal((await agent.run("Find zolpidem")).answer, "zolpidem");
      assert.match(JSON.stringify(sent), /On \[DRUG_1\]/);
      assert.doesNotMatch(JSON.stringify(sent), /zolpidem/);
    });

    test("stops a guard that borrows its redactor", async (t) => {
      await page.goto((await website(t)).add("<p>Some poison</p>"));
      const guard = await createGuard(page, { redactor: await createRedactor({ detector }) });
      t.after(() => guard.close());
      await assert.rejects(guard.observe(), { kind: "detector" });
    });
  });
}

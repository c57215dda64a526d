import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { inspect } from "node:util";
import * as napi from "maskagent";
import * as wasm from "maskagent/wasm";

const CASES = JSON.parse(
  readFileSync(new URL("../../maskagent-core/tests/cases/shared.json", import.meta.url)),
);

function call(redactor, name, given) {
  const [text, kind, part] = given;
  switch (name) {
    case "masked":
      return redactor.masked;
    case "detect":
      return redactor.detect(text).map((found) => [found.kind, text.slice(found.start, found.end)]);
    case "mask_spans":
      return redactor.mask(text, [
        { kind, start: text.indexOf(part), end: text.indexOf(part) + part.length },
      ]);
    case "stream": {
      const stream = redactor.restoreStream();
      return [...given.map(stream.push), stream.finish()];
    }
    default:
      return redactor[name.replace(/_./, (own) => own[1].toUpperCase())](...given);
  }
}

for (const [backend, { createRedactor, MaskAgentError }] of Object.entries({ napi, wasm })) {
  describe(backend, () => {
    test("is the build that is used", async () =>
      assert.equal((await createRedactor()).backend, backend));

    for (const { name, options, steps, fails } of CASES) {
      test(name, async () => {
        if (fails) return assert.rejects(createRedactor(options), { kind: fails });
        const redactor = await createRedactor(options);
        for (const step of steps) {
          const run = () => call(redactor, step.call, step.with);
          if (step.fails) assert.throws(run, { kind: step.fails });
          else assert.deepEqual(run(), step.gives);
        }
      });
    }

    test("lone surrogates come back, and move no offset", async () => {
      const redactor = await createRedactor({ terms: ["x\ud800y"] });
      const text = "\udc00 😀 \ud83d ann@example.com \ud800 aspirin \ud83d";
      assert.deepEqual(call(redactor, "detect", [text]), [["EMAIL", "ann@example.com"]]);
      const masked = call(redactor, "mask_spans", [text, "DRUG", "aspirin"]);
      assert.equal(masked, "\udc00 😀 \ud83d [EMAIL_1] \ud800 [DRUG_1] \ud83d");
      assert.equal(redactor.restore(masked), text);
      assert.equal(redactor.mask("\ufffd ann@example.com"), "\ufffd [EMAIL_1]");
      const value = { password: "ab\ud800cd", "\\ud800": "\udfff" };
      assert.deepEqual(redactor.restoreJson(redactor.maskJson(value)), value);
    });

    test("options are in JavaScript's own terms", async () => {
      const redactor = await createRedactor({
        patterns: { TICKET: /t\/\d+/gi },
        terms: new Set(["Falcon"]),
        region: undefined,
      });
      assert.equal(redactor.redact("T/12 falcon"), "[TICKET] [TERM]");
      await assert.rejects(createRedactor({ minConfidence: 2 }), /minConfidence must be/);
    });

    test("bad input is an error with a kind", async () => {
      const [redactor, loop] = [await createRedactor(), {}];
      loop.loop = loop;
      const attempts = [
        () => redactor.mask(undefined),
        () => redactor.detect(7),
        () => redactor.maskJson(loop),
        () => redactor.mask("ab", [{ kind: "A", start: 1, end: 9 }]),
        () => redactor.mask("ab", [{ kind: "A", start: 0.5 }]),
      ];
      for (const attempt of attempts) {
        assert.throws(
          attempt,
          (error) => error instanceof MaskAgentError && error.kind === "invalid_option",
        );
      }
      await assert.rejects(createRedactor(null), (error) => error instanceof napi.MaskAgentError);
      assert.equal(redactor.mask("ann@example.com"), "[EMAIL_1]");
    });

    test("shows no value, and has none once closed", async () => {
      const redactor = await createRedactor();
      redactor.mask("ann@example.com");
      assert.doesNotMatch(inspect(redactor, { showHidden: true, getters: true }), /ann@/);
      redactor.close();
      redactor.close();
      assert.throws(() => redactor.restore("[EMAIL_1]"), /closed/);
    });

    test("a panic is an error, and spares the other redactors", () => {
      // The core panics at a method that it lacks, so the one for `declare` is renamed on its way in.
      const program = `
        import { createRedactor } from "${backend === "wasm" ? "maskagent/wasm" : "maskagent"}";
        const [broken, other] = [await createRedactor(), await createRedactor()];
        other.mask("ann@example.com");
        const core = Object.getPrototypeOf(await (${stolenCore})(broken));
        const { call } = core;
        core.call = function (method, ...rest) { return call.call(this, method.replace("declare", "nothing"), ...rest) };
        const failure = (work) => { try { work() } catch (error) { return [error.kind, error.message] } };
        const first = failure(() => broken.declare("name", "Qorvath"));
        for (let round = 0; round < 20; round++) { const own = await createRedactor(); failure(() => own.declare("a", "b")) }
        console.log(JSON.stringify([first, failure(() => broken.mask("a"))[0], other.restore("[EMAIL_1]"),
          (await createRedactor()).mask("bob@example.com")]));`;
      const done = spawnSync(process.execPath, ["--input-type=module", "-e", program], {
        encoding: "utf8",
      });
      assert.equal(done.stderr, "");
      const [[kind, message], ...rest] = JSON.parse(done.stdout);
      assert.match(message, /^MaskAgent has a bug in lib.rs, line \d+/);
      assert.deepEqual([kind, ...rest], ["internal", "internal", "ann@example.com", "[EMAIL_1]"]);
    });
  });
}

/** A redactor's private handle, as a debugger sees it. */
async function stolenCore(redactor) {
  const session = new (await import("node:inspector/promises")).Session();
  session.connect();
  globalThis.held = redactor;
  const { result } = await session.post("Runtime.evaluate", { expression: "held" });
  const { privateProperties } = await session.post("Runtime.getProperties", {
    objectId: result.objectId,
  });
  const { objectId } = privateProperties.find((own) => own.name === "#core").value;
  await session.post("Runtime.callFunctionOn", {
    objectId,
    functionDeclaration: "function () { held = this }",
  });
  session.disconnect();
  return globalThis.held;
}

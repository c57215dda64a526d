import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import * as napi from "maskagent";
import * as wasm from "maskagent/wasm";

const STORED = readFileSync(
  new URL("../../maskagent-core/tests/cases/vault-1.bin", import.meta.url),
);
const CHAT = "http://127.0.0.1:9/v1/chat/completions";

for (const [name, own] of Object.entries({ napi, wasm })) {
  describe(name, () => {
    test("a vault is saved and loaded, also one from another language", async () => {
      const [key, text] = [own.generateKey(), "Falcon: bob@example.com \ud800"];
      const redactor = await own.loadRedactor(STORED, new Uint8Array(32).fill(7));
      assert.equal(redactor.mask(text), "[TERM_1]: [EMAIL_2] \ud800");
      const loaded = await own.loadRedactor(redactor.save(key), key, { reveal: ["domain"] });
      assert.equal(loaded.mask("bob@example.com"), "[EMAIL_2 domain=example.com]");
      assert.deepEqual(loaded.unknownPlaceholders("[PERSON_1] [PERSON_2]"), ["[PERSON_2]"]);
      assert.throws(() => loaded.restore("[PERSON_2]", { strict: true }), {
        kind: "unknown_placeholder",
      });
      await assert.rejects(own.loadRedactor(STORED, key), /the key is wrong/);
    });

    test("an age is counted from today", async () => {
      const redactor = await own.createRedactor({ reveal: ["age"] });
      const age = new Date().getUTCFullYear() - 1984;
      assert.equal(redactor.declare("dob", "1984-01-01"), `[DOB_1 age=${age}]`);
    });

    test("a guard shares a redactor's vault", async () => {
      const redactor = await own.createRedactor();
      redactor.mask("bob@example.com");
      const guard = await own.createGuard(null, { redactor, data: { email: "ann@example.com" } });
      assert.equal(guard.mask("bob@example.com eve@example.com"), "[EMAIL_1] [EMAIL_3]");
      await guard.close();
      assert.equal(redactor.restore("[EMAIL_2] [EMAIL_3]"), "ann@example.com eve@example.com");
      await assert.rejects(own.createGuard(null, { redactor: {} }), /expected a redactor/);
    });

    test("a table keeps its shape", async () => {
      const [redactor, table] = [await own.createRedactor(), 'id;password;note\n1;"a;b";late\n'];
      const masked = redactor.maskCsv(table, { note: "REMARK" });
      assert.equal(masked, 'id;password;note\n1;"[PASSWORD_1]";[REMARK_1]\n');
      assert.equal(redactor.restoreCsv(masked), table);
      assert.equal(redactor.redactCsv("dob\n3 May 1990"), "dob\n[DOB]");
    });

    test("the fetch masks, restores, and refuses with a remedy", async () => {
      const sent = [];
      async function server(_, { body }) {
        sent.push(body);
        return Response.json({ choices: [{ message: { content: "To [EMAIL_1]" } }] });
      }
      const fetch = own.maskingFetch(await own.createRedactor(), { fetch: server });
      const ask = (content) =>
        fetch(
          new Request(CHAT, { method: "POST", body: JSON.stringify({ messages: [{ content }] }) }),
        );
      const reply = await (await ask("Mail ann@example.com")).json();
      assert.equal(reply.choices[0].message.content, "To ann@example.com");
      const refused = await ask([{ type: "image_url" }]);
      assert.equal(refused.status, 400);
      assert.match((await refused.json()).error.message, /add "image" to letPass/);
      assert.deepEqual(sent, ['{"messages":[{"content":"Mail [EMAIL_1]"}]}']);
    });
  });
}

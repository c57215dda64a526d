// The hook for an engine that reads pictures, with Tesseract as that engine.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, before, test } from "node:test";
import { createGuard, createRedactor } from "maskagent";
import { LAUNCHERS, SCREEN } from "./browsers.js";
import { website } from "./servers.js";

const CANVAS = `<canvas id=c width=600 height=90></canvas><script>
  const pen = c.getContext('2d'); pen.font = '24px sans-serif';
  pen.fillText('Write to zorblat@example.com today', 10, 50)</script>`;

const env = { ...process.env, OMP_THREAD_LIMIT: "1" };
const tesseract = (png, ...format) =>
  execFileSync("tesseract", ["-", "-", "--psm", "6", ...format], {
    input: png,
    env,
    stdio: "pipe",
  }).toString();

const pictureReader = {
  async read(png) {
    const rows = tesseract(png, "tsv")
      .trim()
      .split("\n")
      .map((row) => row.split("\t"));
    const words = rows
      .filter(([level]) => level === "5")
      .map((cells) => {
        const [left, top, width, height, percent] = cells.slice(6, 11).map(Number);
        return {
          text: cells[11],
          area: [left, top, left + width, top + height],
          confidence: percent / 100,
        };
      });
    return { lines: [words], faces: [], codes: [] };
  },
};

let [page, close] = [];
before(async () => ({ page, close } = await LAUNCHERS.playwright(SCREEN)));
after(() => close());

function assertMasked(png) {
  assert.match(tesseract(png), /Write to.*today/s);
  assert.doesNotMatch(tesseract(png), /zorblat/);
}

test("a guard reads a canvas with the user's engine, and covers it without one", async (t) => {
  await page.goto((await website(t)).add(CANVAS));
  const seen = await (await createGuard(page, { pictureReader })).observe({ screenshot: true });
  assert.match(seen.text, /<picture text="Write to \[EMAIL_1\] today">/);
  assertMasked(seen.screenshot);
  const covered = await (await createGuard(page)).observe({ screenshot: true });
  assert.doesNotMatch(covered.text + tesseract(covered.screenshot), /Write/);
  await assert.rejects(
    createGuard(page, { pictureReader: () => {} }),
    /an object with a read function/,
  );
});

test("a redactor masks a file with it, also one that is transparent", async (t) => {
  await page.goto((await website(t)).add(CANVAS));
  const file = await page.screenshot({ omitBackground: true });
  const redactor = await createRedactor();
  assertMasked(await redactor.redactImage(file, pictureReader));
  assert.deepEqual(redactor.masked, {});
  assertMasked(await redactor.maskImage(file, pictureReader));
  assert.equal(redactor.restore("[EMAIL_1]"), "zorblat@example.com");
  await assert.rejects(redactor.maskImage(file, { read: () => ({}) }), { kind: "detector" });
  await assert.rejects(redactor.maskImage(new Uint8Array(9), pictureReader), /not a PNG/);
});

test("a PDF goes to the engine's readPdf", async (t) => {
  const site = await website(t);
  const pdf = await page.pdf();
  await page.route("**/a.pdf", (route) =>
    route.fulfill({ contentType: "application/pdf", body: pdf }),
  );
  await page.goto(site.add("<a href=/a.pdf>Bill</a>"));
  const readPdf = (bytes) => [`${bytes.length} bytes for zorblat@example.com`];
  const guard = await createGuard(page, { pictureReader: { ...pictureReader, readPdf } });
  await guard.act({ type: "CLICK", target: "a" });
  assert.match(
    await guard.act({ type: "READ_PDF" }),
    new RegExp(`${pdf.length} bytes for .EMAIL_1`),
  );
});

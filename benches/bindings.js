// The JavaScript side of bindings.py: `rounds PACKAGE FILE`, or `start PACKAGE`.

import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const [mode, from, file] = process.argv.slice(2);
const began = performance.now();
/** @type {typeof import("maskagent")} */
const { createRedactor } = await import(from);
const redactor = await createRedactor();

if (mode === "start") {
  redactor.mask("Ann Keller, 12 High Street, Leeds LS1 4DY, ann@example.com, +44 20 7946 0958");
  console.log(performance.now() - began);
} else {
  const texts = readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line).text);
  for await (const job of createInterface({ input: process.stdin })) {
    const start = performance.now();
    for (const text of texts) {
      if (job === "detect") {
        redactor.detect(text);
      } else {
        const fresh = await createRedactor();
        fresh.mask(text);
        fresh.close();
      }
    }
    console.log((performance.now() - start) / 1000);
  }
}

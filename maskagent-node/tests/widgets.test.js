// Real widget libraries, through DevTools and through an extension. Each case asserts on what the
// form would submit, or on the component's own state.

import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { LAUNCHERS, SCREEN } from "./browsers.js";
import { CHOICES } from "./widgets/choices.js";
import { EDITORS } from "./widgets/editors.js";
import { FIELDS } from "./widgets/fields.js";
import { GRIDS } from "./widgets/grids.js";
import { servePage } from "./widgets/pages.js";

const DATA = {
  name: "Ann Keller",
  email: "ann.keller@example.com",
  phone: "+1 415 555 0173",
  birth_date: "1984-11-03",
  otp: "482917",
  ssn: "512-44-9021",
  card: "4000 0566 5566 5556",
};
const VALUES = /Keller|415|0173|1984|482917|512-44|5566/;

/** Takes the steps as a model would, finding each target in the view by a text in its tag. */
async function play({ createGuard }, page, data, steps) {
  const guard = await createGuard(page, { data, approve: ["free_text"] });
  const results = [];
  let { text } = await guard.observe();
  const refOf = (words) =>
    text
      .match(/<e\d+ [^\n>]*>/g)
      ?.find((tag) => tag.includes(words))
      ?.match(/e\d+/)[0] ?? words;
  for (const [type, target, value] of steps) {
    const action =
      type === "FILL"
        ? {
            type,
            fields: Object.entries(target).map(([words, value]) => ({
              target: refOf(words),
              value,
            })),
          }
        : { type, target: type === "SCROLL" ? target : target && refOf(target), value };
    results.push(await guard.act(action).catch((error) => `FAILED: ${error.message}\nin ${text}`));
    ({ text } = await guard.observe());
  }
  await guard.close();
  return { results, text };
}

for (const adapter of ["playwright", "chrome"]) {
  describe(adapter, () => {
    let browser;
    before(async () => (browser = await LAUNCHERS[adapter](SCREEN)));
    after(() => browser.close());

    for (const [name, widget] of Object.entries({ ...FIELDS, ...EDITORS, ...CHOICES, ...GRIDS })) {
      if (widget.only && widget.only !== adapter) continue;
      test(name, async (t) => {
        const { page, inside } = browser;
        await page.goto(await servePage(t, widget));
        await page.waitForFunction(widget.ready ?? "form.innerHTML");
        const { results, text } = await inside(play, DATA, widget.steps);
        widget.steps.forEach(({ message }, index) => {
          assert.equal(results[index].startsWith("FAILED"), message !== undefined, results[index]);
          assert.match(results[index], message ?? /./);
        });
        assert.equal(await page.evaluate(widget.state), widget.is, text);
        assert.match(text, widget.shows ?? /./);
        const seen = [...results, text].join("\n").replace(/URL: .*/g, "");
        assert.doesNotMatch(seen, VALUES);
        if (widget.hides) assert.doesNotMatch(seen, widget.hides);
      });
    }
  });
}

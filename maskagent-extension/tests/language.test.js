// The interface in a browser whose language is Simplified Chinese.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { KINDS, PRESETS, TOOLS } from "maskagent";
import { messageName } from "../src/ui/message-name.js";
import { DETAILS, done, FILL_FORM, launch } from "./harness.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const CHINESE = JSON.parse(readFileSync(join(ROOT, "maskagent-extension/locales/zh_CN.json")));

test("each translation has its text's values, and is of a text that exists", () => {
  const folders = [
    "maskagent-extension/src",
    "maskagent-extension/public",
    "maskagent-node/src",
    "maskagent-core/src",
  ];
  const files = folders.flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true }).map((name) => join(ROOT, folder, name)),
  );
  const source = files
    .filter((path) => /\.(tsx?|rs|json)$/.test(path))
    .map((path) => readFileSync(path, "utf8"))
    .join();
  const generated = [...KINDS.map((kind) => kind.replaceAll("_", " ")), ...Object.values(TOOLS)];
  const valuesIn = (text) => (text.match(/\$\d/g) ?? []).sort();
  for (const [english, chinese] of Object.entries(CHINESE)) {
    assert.deepEqual(valuesIn(chinese), valuesIn(english), english);
    assert.ok(
      generated.includes(english) ||
        source.includes(`"${english}"`) ||
        source.includes(`"${english} {}`),
      english,
    );
  }
  const all = Object.keys(CHINESE);
  assert.equal(new Set(all.map(messageName)).size, all.length);
  for (const { name, description } of PRESETS)
    assert.ok(name in CHINESE && description in CHINESE, name);
});

test("a form is filled in Chinese, and no page has an English sentence", async (t) => {
  const replies = [...FILL_FORM.slice(0, 2), done("已为 **[PERSON_1]** 提交。")];
  const { ui, site, model } = await launch(t, {
    chrome: { language: "zh_CN" },
    details: DETAILS,
    replies,
  });
  async function look(name) {
    await ui.look(`zh-${name}`);
    const texts = await ui.panel.$$eval("body, [aria-label], [placeholder]", (all) =>
      all.flatMap((own) => [
        own.localName === "body" ? own.innerText : own.ariaLabel,
        own.placeholder,
      ]),
    );
    assert.equal(texts.join("\n").match(/\b[A-Z]?[a-z]+ [a-z]+ [a-z]+\b/g), null, name);
  }
  await ui.sees("本机");
  assert.equal(await ui.panel.evaluate(() => document.documentElement.lang), "zh-CN");
  await look("welcome");
  await ui.fill({ 目标或消息: "@表单填写 请填写" });
  await ui.click("运行");
  await ui.control("不允许");
  await look("confirmation");
  await ui.click("本次任务允许", "保存为录制");
  await ui.sees(/已点击“Send”.*已为 Ann Keller 提交/s);
  assert.equal(site.posted.email, DETAILS.email);
  assert.match(model.prompt(), /Your role/);
  await look("filled");
  for (const page of ["对话", "隐私", "我的资料", "智能体", "录制", "MCP 服务器", "设置"]) {
    await ui.click("菜单", page);
    await look(page);
    await ui.click("返回对话");
  }
  await ui.click("菜单", "设置", "逐个开关工具", "设置口令");
  await look("passphrase");
});

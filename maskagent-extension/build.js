// Builds maskagent-extension/dist for Chrome, dist-firefox, and a zip of each, from the npm package as it was last built.

import {
  copyFileSync,
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { zipSync } from "fflate";
import { VERSION } from "maskagent";
import { firefoxManifest } from "./firefox-manifest.js";
import { messageName } from "./src/ui/message-name.js";

const HERE = fileURLToPath(new URL(".", import.meta.url));
const DIST = join(HERE, "dist");
const FIREFOX_DIST = join(HERE, "dist-firefox");

/** @param {string} name */
const packaged = (name) => fileURLToPath(import.meta.resolve(`maskagent/${name}`));

/**
 * The licences of the libraries that were bundled.
 * @param {string[]} inputs
 */
function notices(inputs) {
  const folders = inputs.flatMap(
    (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
  );
  const texts = [...new Set(folders)].sort().map((folder) => {
    const files = readdirSync(join(HERE, folder)).filter((name) => /^licen[cs]e/i.test(name));
    const texts = files.map((name) => readFileSync(join(HERE, folder, name), "utf8"));
    return [folder.replace(/^.*node_modules\//, ""), ...texts].join("\n\n");
  });
  return texts.join(`\n\n${"-".repeat(80)}\n\n`);
}

/**
 * Writes the file that `chrome.i18n` reads.
 * @param {string} locale
 * @param {Record<string, string>} translations by their English text
 */
function writeMessages(locale, translations) {
  const messages = Object.entries(translations).map(([english, message]) => [
    messageName(english),
    { message },
  ]);
  mkdirSync(join(DIST, "_locales", locale), { recursive: true });
  writeFileSync(
    join(DIST, "_locales", locale, "messages.json"),
    JSON.stringify(Object.fromEntries(messages)),
  );
}

/**
 * @param {string} folder
 * @param {string} name
 */
function writeZip(folder, name) {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" });
  const files = names.filter((file) => statSync(join(folder, file)).isFile());
  const entries = files.map((file) => [
    file.replaceAll("\\", "/"),
    readFileSync(join(folder, file)),
  ]);
  writeFileSync(join(HERE, name), zipSync(Object.fromEntries(entries)));
}

for (const folder of [DIST, FIREFOX_DIST]) rmSync(folder, { recursive: true, force: true });
cpSync(join(HERE, "public"), DIST, { recursive: true });
for (const name of ["page-script.js", "maskagent.wasm", "maskagent.model"])
  copyFileSync(packaged(name), join(DIST, name));
const manifest = JSON.parse(readFileSync(join(DIST, "manifest.json"), "utf8"));
/** @param {string} english */
const localised = (english) => `__MSG_${messageName(english)}__`;
manifest.description = localised(manifest.description);
manifest.action.default_title = localised(manifest.action.default_title);
writeFileSync(
  join(DIST, "manifest.json"),
  JSON.stringify({ ...manifest, version: VERSION }, null, 2),
);

for (const file of readdirSync(join(HERE, "locales"))) {
  const translations = JSON.parse(readFileSync(join(HERE, "locales", file), "utf8"));
  writeMessages(basename(file, ".json"), translations);
  // The type check holds this file to every text of the interface.
  if (file === "zh_CN.json")
    writeMessages(
      "en",
      Object.fromEntries(Object.keys(translations).map((english) => [english, english])),
    );
}

const { metafile } = await build({
  absWorkingDir: HERE,
  entryPoints: {
    background: "src/background.ts",
    "mcp-client": packaged("mcp"),
    panel: "src/panel.tsx",
    preview: "src/preview/page.tsx",
    sandbox: "src/preview/sandbox.ts",
    style: "src/style/index.css",
  },
  alias: {
    maskagent: packaged("fetched"),
    "maskagent/chrome": packaged("chrome"),
    "maskagent/mcp": "/mcp-client.js",
  },
  outdir: DIST,
  bundle: true,
  // It is large, so it is loaded only when there is a server.
  external: ["/mcp-client.js"],
  minify: true,
  metafile: true,
  format: "esm",
  target: `chrome${manifest.minimum_chrome_version}`,
});
writeFileSync(join(DIST, "THIRD-PARTY.txt"), notices(Object.keys(metafile.inputs)));

writeZip(DIST, "maskagent-extension.zip");

cpSync(DIST, FIREFOX_DIST, { recursive: true });
writeFileSync(
  join(FIREFOX_DIST, "manifest.json"),
  JSON.stringify(firefoxManifest({ ...manifest, version: VERSION }), null, 2),
);
for (const locale of readdirSync(join(FIREFOX_DIST, "_locales"))) {
  const path = join(FIREFOX_DIST, "_locales", locale, "messages.json");
  /** @type {(key: string, value: any) => unknown} */
  const renamed = (key, value) =>
    key === "message" ? value.replaceAll("Chrome", "Firefox") : value;
  writeFileSync(path, JSON.stringify(JSON.parse(readFileSync(path, "utf8"), renamed)));
}
writeZip(FIREFOX_DIST, "maskagent-firefox.zip");

// Builds maskagent-extension/dist and its zip, from the npm package as it was last built.

import {
  copyFileSync,
  cpSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { zipSync } from "fflate";
import { VERSION } from "maskagent";

const HERE = fileURLToPath(new URL(".", import.meta.url));
const DIST = join(HERE, "dist");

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

rmSync(DIST, { recursive: true, force: true });
cpSync(join(HERE, "public"), DIST, { recursive: true });
for (const name of ["page-script.js", "maskagent.wasm"])
  copyFileSync(packaged(name), join(DIST, name));
const manifest = JSON.parse(readFileSync(join(DIST, "manifest.json"), "utf8"));
writeFileSync(
  join(DIST, "manifest.json"),
  JSON.stringify({ ...manifest, version: VERSION }, null, 2),
);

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

const names = readdirSync(DIST, { recursive: true, encoding: "utf8" });
const files = names.filter((name) => statSync(join(DIST, name)).isFile());
const entries = files.map((name) => [name.replaceAll("\\", "/"), readFileSync(join(DIST, name))]);
writeFileSync(join(HERE, "maskagent-extension.zip"), zipSync(Object.fromEntries(entries)));

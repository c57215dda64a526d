// Builds the npm package into maskagent-node/dist: `npm run build`, or `-- napi`, `wasm` or `js` for a part.

import { copyFileSync, cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { attempt, cargoBuild, DIST, ROOT, say, WASM, wasmEnvironment } from "./tools.js";

const SOURCE = join(ROOT, "maskagent-node/src");
const MODEL = join(ROOT, "maskagent-core/src/detect/words/world/world.bin");
const BOUND = join(ROOT, "target/bindgen");

/** With `--profile=dev` nothing is optimised, which saves minutes. */
const isQuick = process.argv.includes("--profile=dev");

function napi() {
  say("Building the Node addon (the first time takes a few minutes)");
  const addon = join(DIST, `maskagent.${process.platform}-${process.arch}.node`);
  // Writing into the old file would crash a process that has it loaded.
  rmSync(addon, { force: true });
  copyFileSync(cargoBuild("maskagent-node", isQuick ? [] : ["--release"]), addon);
}

/** With similar functions side by side, it compresses 5% better. Optimising it further undoes that. */
function sortFunctions() {
  const features = [
    "simd",
    "bulk-memory",
    "reference-types",
    "multivalue",
    "sign-ext",
    "nontrapping-float-to-int",
  ];
  const sorting = [
    process.execPath,
    join(ROOT, "node_modules/binaryen/bin/wasm-opt"),
    "--reorder-functions-by-name",
    "--strip-debug",
  ];
  const files = [join(BOUND, "maskagent_wasm_bg.wasm"), "-o", join(DIST, "maskagent.wasm")];
  if (
    attempt([...sorting, ...features.map((name) => `--enable-${name}`), ...files]) === undefined
  ) {
    throw new Error("wasm-opt failed");
  }
}

function wasm() {
  say("Building the wasm module (the first time takes a few minutes)");
  const env = {
    ...wasmEnvironment(),
    CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS: "-Ctarget-feature=+simd128",
  };
  // A folder of its own: the toolchain may differ from the one that fills target/.
  const flags = [
    `--profile=${isQuick ? "dev" : "wasm"}`,
    `--target=${WASM}`,
    "--target-dir=target/wasm",
  ];
  const module = cargoBuild("maskagent-wasm", flags, env);
  if (attempt([cargoBuild("maskagent-bindgen", []), module, BOUND]) === undefined) {
    throw new Error("wasm-bindgen failed");
  }
  if (isQuick) copyFileSync(join(BOUND, "maskagent_wasm_bg.wasm"), join(DIST, "maskagent.wasm"));
  else sortFunctions();
  copyFileSync(MODEL, join(DIST, "maskagent.model"));
  const inlined = {
    module: readFileSync(join(DIST, "maskagent.wasm"), "base64"),
    model: readFileSync(MODEL, "base64"),
  };
  writeFileSync(join(DIST, "inlined.js"), `export default ${JSON.stringify(inlined)};\n`);
  // As a function, the bindings can hold any number of instances.
  const bindings = readFileSync(join(BOUND, "maskagent_wasm.js"), "utf8");
  writeFileSync(
    join(BOUND, "bindings.js"),
    `export default (throwPanic, callDetector) => {\n${bindings}\nreturn wasm_bindgen;\n};\n`,
  );
}

/**
 * @param {string} entry
 * @param {string} platform
 * @param {string} outfile
 */
function bundle(entry, platform, outfile) {
  const format = outfile.endsWith(".cjs") ? "cjs" : "esm";
  /** @type {import("esbuild").Plugin} */
  const built = {
    name: "built",
    setup({ onResolve }) {
      onResolve({ filter: /^#platform$/ }, () => ({
        path: join(SOURCE, `platform/${platform}.ts`),
      }));
      onResolve({ filter: /^#bindings$/ }, () => ({ path: join(BOUND, "bindings.js") }));
      onResolve({ filter: /^#inlined$/ }, () => ({ path: "./inlined.js", external: true }));
    },
  };
  return build({
    absWorkingDir: ROOT,
    entryPoints: [join(SOURCE, entry)],
    outfile: join(DIST, outfile),
    bundle: true,
    format,
    platform: platform.startsWith("node") ? "node" : "browser",
    target: ["node20", "chrome116"],
    define: format === "cjs" ? { "import.meta.url": "undefined" } : {},
    external: ["@modelcontextprotocol/client"],
    plugins: [built],
  });
}

async function js() {
  for (const platform of ["node", "node-wasm"]) {
    for (const ending of ["js", "cjs"]) await bundle("index.ts", platform, `${platform}.${ending}`);
  }
  for (const platform of ["browser", "fetched"])
    await bundle("index.ts", platform, `${platform}.js`);
  for (const part of ["chrome", "mcp"]) {
    for (const ending of ["js", "cjs"])
      await bundle(`${part}/index.ts`, "browser", `${part}.${ending}`);
  }
  copyFileSync(join(ROOT, "maskagent-core/page-script/bundle.js"), join(DIST, "page-script.js"));

  for (const folder of ["types", "types-cjs"])
    rmSync(join(DIST, folder), { recursive: true, force: true });
  const tsc = [
    process.execPath,
    join(ROOT, "node_modules/typescript/bin/tsc"),
    "-p",
    "maskagent-node",
  ];
  if (attempt(tsc, { stdio: "inherit" }) === undefined) throw new Error("the types did not build");
  // TypeScript takes a declaration file's module format from the nearest package.json.
  cpSync(join(DIST, "types"), join(DIST, "types-cjs"), { recursive: true });
  writeFileSync(join(DIST, "types-cjs/package.json"), '{ "type": "commonjs" }\n');
}

const wanted = process.argv.slice(2).filter((word) => !word.startsWith("--"));
mkdirSync(DIST, { recursive: true });
try {
  for (const part of [napi, wasm, js]) {
    if (wanted.length === 0 || wanted.includes(part.name)) await part();
  }
} catch (error) {
  console.error(`maskagent: ${/** @type {Error} */ (error).message}`);
  process.exitCode = 1;
}

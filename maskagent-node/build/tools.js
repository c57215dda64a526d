// Runs cargo and other programs for the build, and finds a Rust that can build wasm.

import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const DIST = join(ROOT, "maskagent-node/dist");
export const WASM = "wasm32-unknown-unknown";
const CONDA_RUST = "1.96.0";

/** @param {string} message */
export function say(message) {
  console.error(`==> ${message}`);
}

/**
 * Runs a program in the repository, and returns its output.
 * @param {string[]} command
 * @param {import("node:child_process").SpawnSyncOptions} options
 * @returns {string | undefined} nothing if it failed
 */
export function attempt([program = "", ...rest], options = {}) {
  const stdio = /** @type {const} */ (["ignore", "pipe", "inherit"]);
  const done = spawnSync(program, rest, {
    cwd: ROOT,
    stdio: [...stdio],
    maxBuffer: 1 << 28,
    ...options,
  });
  return done.status === 0 ? String(done.stdout) : undefined;
}

/**
 * Builds a crate, and returns the path of its library.
 * @param {string} name
 * @param {string[]} flags
 * @param {NodeJS.ProcessEnv} env
 * @returns {string}
 */
export function cargoBuild(name, flags, env = process.env) {
  const command = [
    "cargo",
    "build",
    "--locked",
    "-p",
    name,
    "--message-format=json-render-diagnostics",
  ];
  const output = attempt([...command, ...flags], { env });
  if (output === undefined)
    throw new Error(`${name} did not build. It needs Rust, from https://rustup.rs`);
  const messages = output
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const last = messages.findLast((message) => message.reason === "compiler-artifact");
  return (
    last.executable ??
    last.filenames.find((/** @type {string} */ file) => /\.(so|dylib|dll|wasm)$/.test(file))
  );
}

/**
 * An environment in which cargo can build for wasm: the user's own, or one from conda-forge.
 * @returns {NodeJS.ProcessEnv}
 */
export function wasmEnvironment() {
  const library = attempt(["rustc", "--print", "target-libdir", "--target", WASM]);
  if (library === undefined || existsSync(library.trim())) return process.env;
  const prefix = join(
    process.env.MASKAGENT_CACHE || join(homedir(), ".cache/maskagent"),
    "rust-wasm",
  );
  const isCached = () => existsSync(join(prefix, "bin/cargo"));
  if (!isCached()) {
    say(`Adding Rust's target ${WASM}`);
    if (attempt(["rustup", "target", "add", WASM], { timeout: 45_000 }) !== undefined)
      return process.env;
    say(`Downloading a Rust with that target from conda-forge into ${prefix}`);
    const packages = [`rust=${CONDA_RUST}`, `rust-std-${WASM}=${CONDA_RUST}`];
    for (const conda of ["micromamba", "mamba", "conda"]) {
      if (!isCached())
        attempt([conda, "create", "-y", "-p", prefix, "-c", "conda-forge", ...packages]);
    }
  }
  if (!isCached()) throw new Error(`Rust's wasm target is missing. Run: rustup target add ${WASM}`);
  return { ...process.env, PATH: join(prefix, "bin") + delimiter + process.env.PATH };
}

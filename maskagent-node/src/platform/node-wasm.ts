// The platform for Node with the wasm module.

import { readFile, stat } from "node:fs/promises";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import type { Platform } from "../engine.js";
import { VERSION } from "../generated.js";
import { fetchDirect } from "./direct.js";
import { files } from "./files.js";
import { instantiate } from "./wasm.js";

/** The path of a file that was built with this package. It throws if a bundle has left them behind. */
export function built(name: string): string {
  const load = createRequire(typeof __filename === "string" ? __filename : import.meta.url);
  if (load("maskagent/package.json").version !== VERSION) throw new Error("another version");
  return resolve(load.resolve("maskagent/package.json"), "../maskagent-node/dist", name);
}

async function bytesOf(part: "module" | "model"): Promise<Uint8Array<ArrayBuffer>> {
  try {
    return await readFile(built(part === "module" ? "maskagent.wasm" : "maskagent.model"));
  } catch {
    return Buffer.from((await import("#inlined")).default[part], "base64");
  }
}

export const platform: Platform = {
  load: () =>
    instantiate({
      compile: async () => WebAssembly.compile(await bytesOf("module")),
      model: () => bytesOf("model"),
      atOnce: true,
    }),
  environment: process.env,
  fetchDirect,
  files,
  async locate(path) {
    const found = await stat(path).catch(() => undefined);
    return found?.isFile() ? resolve(path) : undefined;
  },
};

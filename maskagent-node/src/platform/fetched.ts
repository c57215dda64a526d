// For browsers, with the module as a file beside the bundle. It starts sooner than the inlined one.

import type { Platform } from "../engine.js";
import { instantiate } from "./wasm.js";
import { web } from "./web.js";

export const platform: Platform = {
  ...web,
  load: () =>
    instantiate(() =>
      WebAssembly.compileStreaming(fetch(new URL("./maskagent.wasm", import.meta.url))),
    ),
};

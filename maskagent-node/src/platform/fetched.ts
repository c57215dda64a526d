// For browsers, with the module and its model as files beside the bundle. It starts sooner than the inlined one.

import type { Platform } from "../engine.js";
import { instantiate } from "./wasm.js";
import { web } from "./web.js";

export const platform: Platform = {
  ...web,
  load: () =>
    instantiate({
      compile: () =>
        WebAssembly.compileStreaming(fetch(new URL("./maskagent.wasm", import.meta.url))),
      async model() {
        const response = await fetch(new URL("./maskagent.model", import.meta.url));
        return new Uint8Array(await response.arrayBuffer());
      },
    }),
};

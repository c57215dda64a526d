// Pages, workers and extensions. The module is inlined, so that no bundler has to be told of a
// file, and imported statically, since an extension's service worker has no `import()`.

import inlined from "#inlined";
import { fromBase64 } from "../base64.js";
import type { Platform } from "../engine.js";
import { instantiate } from "./wasm.js";
import { web } from "./web.js";

export const platform: Platform = {
  ...web,
  load: () =>
    instantiate({
      compile: () => WebAssembly.compile(fromBase64(inlined.module)),
      model: async () => fromBase64(inlined.model),
    }),
};

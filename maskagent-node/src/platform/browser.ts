// Pages, workers and extensions. The module is inlined, so that no bundler has to be told of a
// file, and imported statically, since an extension's service worker has no `import()`.

import inlined from "#inlined";
import { fromBase64 } from "../base64.js";
import type { Platform } from "../engine.js";
import { instantiate } from "./wasm.js";

export const platform: Platform = {
  load: () => instantiate(fromBase64(inlined)),
  environment: {},
  fetchDirect: (url, init) => fetch(url, init),
  // The path is on the browser's machine, which may be another.
  locate: async (path) => path,
};

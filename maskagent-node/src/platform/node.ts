// The platform for Node: the native addon, or the wasm module where that does not load.

import { createRequire } from "node:module";
import { callDetector } from "../detector.js";
import type { Platform } from "../engine.js";
import { built, platform as wasm } from "./node-wasm.js";

export const platform: Platform = {
  ...wasm,
  async load() {
    try {
      const addon = built(`maskagent.${process.platform}-${process.arch}.node`);
      const { Handle, setDetect } = createRequire(addon)(addon);
      setDetect(callDetector);
      return { name: "napi", Handle };
    } catch {
      // There is none for this system or its C library, or addons are switched off.
      return wasm.load();
    }
  },
};

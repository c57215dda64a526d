// Starts the wasm module, for each platform that uses it.

import bindings from "#bindings";
import type { Engine } from "../engine.js";
import { MaskAgentError, messageOf } from "../errors.js";

/**
 * A new instance of the module each time. A page may not make one of more than 8 MB `atOnce`. Node
 * may, and saves the 50 ms that the bindings' other way spends on setting up `Response`.
 */
export async function instantiate(
  compile: () => Promise<WebAssembly.Module>,
  { atOnce = false } = {},
): Promise<Engine> {
  const instance = bindings((failure) => {
    throw new Error(failure);
  });
  try {
    const module = await compile();
    if (atOnce) instance.initSync({ module });
    else await instance({ module_or_path: module });
  } catch (error) {
    const advice = "It needs wasm with SIMD, and 'wasm-unsafe-eval' in a Content Security Policy";
    throw new MaskAgentError(
      `the wasm module did not load: ${messageOf(error)}. ${advice}`,
      "unsupported",
    );
  }
  return { name: "wasm", Handle: instance.Handle };
}

// Starts the wasm module, for each platform that uses it.

import bindings from "#bindings";
import type { Engine } from "../engine.js";
import { MaskAgentError, messageOf } from "../errors.js";

/** A new instance of the module each time. */
export async function instantiate(compile: () => Promise<WebAssembly.Module>): Promise<Engine> {
  const instance = bindings((failure) => {
    throw new Error(failure);
  });
  try {
    // The bindings' own loader would look for `Response`, which takes Node 50 ms to set up.
    instance.initSync({ module: await compile() });
  } catch (error) {
    const advice = "It needs wasm with SIMD, and 'wasm-unsafe-eval' in a Content Security Policy";
    throw new MaskAgentError(
      `the wasm module did not load: ${messageOf(error)}. ${advice}`,
      "unsupported",
    );
  }
  return { name: "wasm", Handle: instance.Handle };
}

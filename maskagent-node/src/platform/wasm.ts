// Starts the wasm module, for each platform that uses it.

import bindings from "#bindings";
import { callDetector } from "../detector.js";
import type { Engine } from "../engine.js";
import { MaskAgentError, messageOf } from "../errors.js";

interface Sources {
  compile(): Promise<WebAssembly.Module>;
  /** The model for names in other languages. It is a file apart, so that the module stays quick to compile. */
  model(): Promise<Uint8Array>;
  /**
   * A page may not make an instance of more than 8 MB at once. Node may, and saves the 50 ms that
   * the bindings' other way spends on setting up `Response`.
   */
  atOnce?: boolean;
}

/** A new instance of the module each time. */
export async function instantiate({ compile, model, atOnce }: Sources): Promise<Engine> {
  const throwPanic = (failure: string) => {
    throw new Error(failure);
  };
  const instance = bindings(throwPanic, callDetector);
  const reading = model().catch(() => undefined);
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
  if (!instance.loadModel((await reading) ?? new Uint8Array())) {
    const advice = "Copy maskagent/maskagent.model beside maskagent.wasm";
    throw new MaskAgentError(
      `the model for names is missing, or of another version. ${advice}`,
      "unsupported",
    );
  }
  return { name: "wasm", Handle: instance.Handle };
}

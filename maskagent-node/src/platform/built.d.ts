// What the build makes from the wasm module.

declare module "#bindings" {
  interface Bindings extends Pick<import("../engine.js").Engine, "Handle"> {
    (source: { module_or_path: WebAssembly.Module }): Promise<unknown>;
    loadModel(bytes: Uint8Array): boolean;
    initSync(source: { module: WebAssembly.Module }): unknown;
  }
  export default function bindings(
    throwPanic: (failure: string) => never,
    callDetector: (text: string) => string,
  ): Bindings;
}

declare module "#inlined" {
  /** The module and its model, in Base64. */
  const inlined: { module: string; model: string };
  export default inlined;
}

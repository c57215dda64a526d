// What the build makes from the wasm module.

declare module "#bindings" {
  interface Bindings extends Pick<import("../engine.js").Engine, "Handle"> {
    (source: { module_or_path: WebAssembly.Module }): Promise<unknown>;
    initSync(source: { module: WebAssembly.Module }): unknown;
  }
  export default function bindings(throwPanic: (failure: string) => never): Bindings;
}

declare module "#inlined" {
  /** The module in Base64. */
  const inlined: string;
  export default inlined;
}

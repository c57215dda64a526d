/** An object in the core. `bridge/src/lib.rs` has its methods. */
export interface Handle {
  call(method: string, text: string, extra: string, checked: boolean): string | null | undefined;
  free(): void;
}

/** The core, as a Node addon or as an instance of the wasm module. */
export interface Engine {
  name: "napi" | "wasm";
  Handle: new (of: string, options: string) => Handle;
  /** A panic has left the instance's stack unwound by half, so it gets no new handles. */
  damaged?: boolean;
}

/** As much of a `Response` as is needed. */
export interface Reply {
  status: number;
  type?: string;
  headers: Iterable<[string, string]>;
  body: ReadableStream<Uint8Array> | null;
}

/** What differs between Node and a browser. `#platform` is one of those in `platform/`. */
export interface Platform {
  load(): Promise<Engine>;
  environment: Record<string, string | undefined>;
  /** Like `fetch`, for a server on this machine, and past any proxy. */
  fetchDirect(url: string, init: RequestInit): Promise<Reply>;
  /** Starts a file that only the user can read. A browser has no such thing. */
  createFile?(
    path: string,
  ): Promise<{ write(text: string): Promise<unknown>; close(): Promise<void> }>;
  /** The whole path of a file, if there is one. */
  locate(path: string): Promise<string | undefined>;
}

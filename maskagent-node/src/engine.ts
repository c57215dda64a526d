// The interfaces behind which Node and browsers, and the addon and wasm, differ.

/** An object in the core. `bridge/src/lib.rs` has its methods. */
export interface Handle {
  call(method: string, text: string, extra: string, checked: boolean): string | null | undefined;
  share(of: string, options: string): Handle;
  free(): void;
}

/** The core, as a Node addon or as an instance of the wasm module. */
export interface Engine {
  name: "napi" | "wasm";
  Handle: new (of: string, options: string, hasDetector: boolean) => Handle;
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

export interface OpenFile {
  append(text: string): Promise<void>;
  close(): Promise<void>;
}

/** Files that only the user can read, and that are either whole or as they were before. */
export interface Files {
  /** Fails if the file's folder is missing or closed to the user. */
  checkWritable(path: string): Promise<void>;
  write(path: string, text: string): Promise<void>;
  /** Makes a folder if it is missing, and returns its whole path. */
  makeFolder(path: string): Promise<string>;
  /** Resolves to false if a file has that name already. */
  moveUnlessTaken(from: string, to: string): Promise<boolean>;
  /** A file to append to, which takes the place of the old one once it holds `first`. */
  start(path: string, first: string): Promise<OpenFile>;
}

/** What differs between Node and a browser. `#platform` is one of those in `platform/`. */
export interface Platform {
  load(): Promise<Engine>;
  environment: Record<string, string | undefined>;
  /** Like `fetch`, for a server on this machine, and past any proxy. */
  fetchDirect(url: string, init: RequestInit): Promise<Reply>;
  /** A browser has none. */
  files?: Files;
  /** The whole path of a file, if there is one. */
  locate(path: string): Promise<string | undefined>;
}

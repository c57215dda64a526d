// Loads the Rust core, and wraps its handles so that failures become `MaskAgentError`s.

import { platform } from "#platform";
import { type Detector, withDetector } from "./detector.js";
import type { Engine, Handle } from "./engine.js";
import { invalid, MaskAgentError } from "./errors.js";
import { withOwnNames } from "./json.js";
import { Carried, uncarry } from "./surrogates.js";

let loading: Promise<Engine> | undefined;

/** Loads the core once, and anew after a failure. */
export async function engine(): Promise<Engine> {
  loading ??= platform.load();
  const awaited = loading;
  const forget = () => {
    if (loading === awaited) loading = undefined;
  };
  const loaded = await awaited.catch((error) => {
    forget();
    throw error;
  });
  if (!loaded.damaged) return loaded;
  forget();
  return engine();
}

/** The core throws the JSON of its error. Anything else is a trap of the wasm module. */
function failure(thrown: unknown): MaskAgentError {
  const text = thrown instanceof Error ? thrown.message : String(thrown);
  if (!text.startsWith('{"kind"')) {
    return new MaskAgentError("MaskAgent ran out of memory, or has a bug", "internal");
  }
  const { kind, message } = JSON.parse(text);
  return new MaskAgentError(withOwnNames(message), kind);
}

/** A handle that takes any string, and fails with a `MaskAgentError`. */
export class Core {
  readonly engine: Engine;
  /** Once it is closed or broken, why. */
  #handle: Handle | MaskAgentError;
  #carries = false;
  /** A call is under way, so that only its detector can be running. */
  #isBusy = false;
  readonly #detector: Detector | undefined;

  /** With a `lender`, it uses that redactor's vault and detector. */
  constructor(loaded: Engine, of: string, options: string, lender?: Core, detector?: Detector) {
    if (detector !== undefined && typeof detector !== "function")
      throw invalid("detector: expected a function of a text");
    if (detector && lender)
      throw invalid("a guard detects what its redactor does: give the detector to the redactor");
    this.#detector = lender ? lender.#detector : detector;
    this.engine = lender?.engine ?? loaded;
    // A vault that is not new may hold a value that came with a lone surrogate.
    this.#carries = lender !== undefined || of === "saved_redactor";
    const shared = lender ? lender.#usable() : undefined;
    const json = this.#into(options);
    this.#handle = this.#guarded(
      () => shared?.share(of, json) ?? new loaded.Handle(of, json, Boolean(detector)),
    );
  }

  #usable(): Handle {
    if (this.#handle instanceof MaskAgentError) throw this.#handle;
    if (this.#isBusy)
      throw new MaskAgentError("a detector cannot use what has called it", "protocol");
    return this.#handle;
  }

  #guarded<T>(work: () => T): T {
    this.#isBusy = true;
    try {
      return withDetector(this.#detector, work);
    } catch (thrown) {
      const error = failure(thrown);
      if (error.kind === "internal") {
        this.#handle = error;
        this.engine.damaged = this.engine.name === "wasm";
      }
      throw error;
    } finally {
      this.#isBusy = false;
    }
  }

  #into(text: string): string {
    if (text.isWellFormed()) return text;
    this.#carries = true;
    return new Carried(text).text;
  }

  /** Whether any text so far has had a lone surrogate. */
  get carries(): boolean {
    return this.#carries;
  }

  get isUsable(): boolean {
    return !(this.#handle instanceof MaskAgentError);
  }

  call(method: string, text = "", extra = ""): string {
    const handle = this.#usable();
    const second = this.#into(extra);
    const attempt = (first: string, checked: boolean) =>
      this.#guarded(() => handle.call(method, first, second, checked));
    const result = attempt(text, false) ?? attempt(this.#into(text), true) ?? "";
    return this.#carries ? uncarry(result) : result;
  }

  /** Wipes the vault now, and not when the garbage collector comes round. */
  close(): void {
    if (this.#handle instanceof MaskAgentError) return;
    this.#usable().free();
    this.#handle = new MaskAgentError("it has been closed", "protocol");
  }
}

export function string(text: unknown): string {
  if (typeof text !== "string") throw invalid(`expected a string, and got ${typeof text}`);
  return text;
}

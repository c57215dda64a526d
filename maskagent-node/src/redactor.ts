// `Redactor`: masks and restores text, JSON and HTML, with no browser.

import { fromBase64, toBase64 } from "./base64.js";
import { Core, engine, string } from "./core.js";
import type { Detector, Span } from "./detector.js";
import { invalid } from "./errors.js";
import type { Finding, Options } from "./generated.js";
import { snakeKeys, toJson } from "./json.js";
import { checkedReader, type PictureReader } from "./pictures.js";
import { Carried } from "./surrogates.js";

/** What to look for. A pattern may be a `RegExp`, within the syntax of Rust's `regex`. */
export interface RedactorOptions extends Omit<Options, "patterns"> {
  /** Kinds of your own, each with a regular expression. */
  patterns?: Record<string, string | RegExp>;
  /** A detector of your own, beside the built-in ones. `save` does not keep it. */
  detector?: Detector;
}

/** Holds back the end of a chunk for as long as it may be the start of a placeholder. */
export interface RestoreStream {
  /** Takes a chunk, and returns as much restored text as is certain. */
  push(chunk: string): string;
  /** Returns what was held back. */
  finish(): string;
}

type Row = [kind: string, start: number, end: number, confidence: number, rule: string];

function spansIn(text: string, spans: Iterable<Span>): string {
  const all = [...spans];
  if (all.length === 0) return "[]";
  const carried = new Carried(string(text));
  return toJson(
    all.map(({ kind, start, end }) => [kind, carried.toCore(start), carried.toCore(end)]),
  );
}

/** 32 random bytes, or those in Base64 or hex. */
export type VaultKey = string | Uint8Array;

const keyText = (key: VaultKey) => (key instanceof Uint8Array ? toBase64(key) : string(key));

/** A new random key for `Redactor.save`. */
export function generateKey(): string {
  return toBase64(crypto.getRandomValues(new Uint8Array(32)));
}

/** Swaps personal data in text for placeholders, and back. */
export class Redactor {
  readonly #core: Core;
  #streams = 0;

  /** @internal */
  constructor(core: Core) {
    this.#core = core;
  }

  /** @internal */
  static coreOf(redactor: unknown): Core {
    if (redactor instanceof Redactor) return redactor.#core;
    throw invalid("redactor: expected a redactor, as `await createRedactor()` gives");
  }

  /** Its values and options, encrypted, for `loadRedactor`. */
  save(key: VaultKey): Uint8Array {
    return fromBase64(this.#core.call("save", keyText(key)));
  }

  /** Which build of the core it runs on. */
  get backend(): "napi" | "wasm" {
    return this.#core.engine.name;
  }

  /** How many distinct values it holds of each kind. */
  get masked(): Record<string, number> {
    return JSON.parse(this.#core.call("counts"));
  }

  /** Makes a value known, so that it is masked everywhere, and returns its placeholder. */
  declare(key: string, value: string): string {
    return this.#core.call("declare", string(value), string(key));
  }

  /** Where the personal data is, in order and without overlaps. Offsets index the string. */
  detect(text: string): Finding[] {
    const found: Row[] = JSON.parse(this.#core.call("detect", string(text)));
    const carried = this.#core.carries ? new Carried(text) : undefined;
    const inText = (offset: number) => carried?.fromCore(offset) ?? offset;
    return found.map(([kind, start, end, confidence, rule]) => ({
      kind,
      start: inText(start),
      end: inText(end),
      confidence,
      rule,
    }));
  }

  /** Replaces each value with a placeholder that stays the same in this redactor. */
  mask(text: string, spans: Iterable<Span> = []): string {
    return this.#core.call("mask", string(text), spansIn(text, spans));
  }

  /** Replaces each value with its kind alone, such as `[EMAIL]`. Nothing is remembered. */
  redact(text: string, spans: Iterable<Span> = []): string {
    return this.#core.call("redact", string(text), spansIn(text, spans));
  }

  /** Puts the real values back. A placeholder that was never issued stays as it is, or if `strict` throws. */
  restore(text: string, { strict = false } = {}): string {
    return this.#core.call(strict ? "restore_strictly" : "restore", string(text));
  }

  /** The placeholders in the text that this vault never issued. */
  unknownPlaceholders(text: string): string[] {
    return JSON.parse(this.#core.call("unknown_placeholders", string(text)));
  }

  /** Masks an object, an array or a JSON text, whose layout is kept. A key says what its value is. */
  maskJson<T extends object | string>(value: T): Same<T> {
    return this.#onJson("mask_json", value);
  }

  /** Like `maskJson`, with each value's kind alone. Nothing is remembered. */
  redactJson<T extends object | string>(value: T): Same<T> {
    return this.#onJson("redact_json", value);
  }

  /** Restores inside an object, an array or a JSON text, such as a tool call's arguments. */
  restoreJson<T extends object | string>(value: T): Same<T> {
    return this.#onJson("restore_json", value);
  }

  /** Masks the text, attributes and fields of HTML, with no browser. The markup is kept. */
  maskHtml(html: string): string {
    return this.#core.call("mask_html", string(html));
  }

  /** Like `maskHtml`, with each value's kind alone. Nothing is remembered. */
  redactHtml(html: string): string {
    return this.#core.call("redact_html", string(html));
  }

  /** Puts the real values back into HTML, escaped so that each stays text. */
  restoreHtml(html: string): string {
    return this.#core.call("restore_html", string(html));
  }

  /** Masks CSV or TSV in any dialect. `columns` gives, by heading, a column's kind or "keep". */
  maskCsv(text: string, columns: Record<string, string> = {}): string {
    return this.#core.call("convert_csv", string(text), toJson({ mode: "mask", columns }));
  }

  /** Like `maskCsv`, with each value's kind alone. Nothing is remembered. */
  redactCsv(text: string, columns: Record<string, string> = {}): string {
    return this.#core.call("convert_csv", string(text), toJson({ mode: "redact", columns }));
  }

  /** Puts the real values back into CSV, quoted so that each stays in its cell. */
  restoreCsv(text: string): string {
    return this.#core.call("convert_csv", string(text), toJson({ mode: "restore" }));
  }

  /** Covers the values, faces and codes that `reader` finds in a PNG. The new one has no metadata. */
  maskImage(png: Uint8Array, reader: PictureReader): Promise<Uint8Array> {
    return this.#onImage("mask_image", png, reader);
  }

  /** Like `maskImage`, with each value's kind alone. Nothing is remembered. */
  redactImage(png: Uint8Array, reader: PictureReader): Promise<Uint8Array> {
    return this.#onImage("redact_image", png, reader);
  }

  /** Restores a reply that arrives in chunks. */
  restoreStream(): RestoreStream {
    const name = String(this.#streams++);
    return {
      push: (chunk) => this.#core.call("push", string(chunk), name),
      finish: () => this.#core.call("finish", "", name),
    };
  }

  /** Wipes the values from the core's memory. The garbage collector would do so later. */
  close(): void {
    this.#core.close();
  }

  async #onImage(method: string, png: Uint8Array, reader: PictureReader): Promise<Uint8Array> {
    if (!(png instanceof Uint8Array)) throw invalid("expected the bytes of a PNG file");
    const opaque = this.#core.call("opaque_png", toBase64(png));
    const reading = await checkedReader(reader).read(fromBase64(opaque));
    return fromBase64(JSON.parse(this.#core.call(method, opaque, toJson(reading))));
  }

  #onJson<T>(method: string, value: T): Same<T> {
    if (typeof value === "string") return this.#core.call(method, value) as Same<T>;
    return JSON.parse(this.#core.call(method, toJson(value)));
  }
}

/** A text for a text, and otherwise a value of the same shape. A masked number is a string in it. */
type Same<T> = T extends string ? string : T;

export function optionsObject<T>(options: T): T {
  if (typeof options !== "object" || options === null || Array.isArray(options)) {
    throw invalid("the options must be an object");
  }
  return options;
}

/** Loads the core if need be. The redactor's methods for text are all synchronous. */
export async function createRedactor(options: RedactorOptions = {}): Promise<Redactor> {
  const { detector, ...rest } = optionsObject(options);
  const json = toJson(snakeKeys(rest));
  return new Redactor(new Core(await engine(), "redactor", json, undefined, detector));
}

/** The redactor that was saved. An option that is given takes the place of the saved one. */
export async function loadRedactor(
  saved: Uint8Array,
  key: VaultKey,
  options: RedactorOptions = {},
): Promise<Redactor> {
  if (!(saved instanceof Uint8Array)) throw invalid("expected the bytes that `save` gave");
  const { detector, ...rest } = optionsObject(options);
  const json = toJson([toBase64(saved), keyText(key), snakeKeys(rest)]);
  return new Redactor(new Core(await engine(), "saved_redactor", json, undefined, detector));
}

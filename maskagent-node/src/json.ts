// Between JavaScript's values and names, and the core's JSON.

import { invalid, messageOf } from "./errors.js";
import { OPTION_NAMES } from "./generated.js";

const snake = (name: string) => name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
const camel = (name: string) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
const SNAKED = new RegExp(
  `\\b(${Object.values(OPTION_NAMES).flat().map(snake).join("|")})\\b`,
  "g",
);

function renamed<T>(object: object, rename: (name: string) => string): T {
  const given = Object.entries(object).filter(([, value]) => value !== undefined);
  return Object.fromEntries(given.map(([name, value]) => [rename(name), value])) as T;
}

/** Only the object's own keys change. Those deeper down may be the user's. */
export const snakeKeys = (object: object) => renamed<Record<string, unknown>>(object, snake);
export const camelKeys = <T>(object: object) => renamed<T>(object, camel);

/** A message of the core's, with options called as they are here. */
export function withOwnNames(message: string): string {
  return message.replace(SNAKED, camel);
}

/** `new Date("1987-03-14")` is midnight in UTC, and `new Date(1987, 2, 14)` midnight here. */
function dayOf(date: Date): string {
  const isUtc = date.getTime() % 86_400_000 === 0;
  const shift = isUtc ? 0 : date.getTimezoneOffset() * 60_000;
  return new Date(date.getTime() - shift).toISOString().slice(0, 10);
}

/** For what JSON has no place for. Left to `JSON.stringify`, it would vanish, or hide a value. */
function plain(value: unknown): unknown {
  if (typeof value === "bigint") return String(value);
  if (value instanceof Set) return [...value];
  if (value instanceof Map) return Object.fromEntries(value);
  if (value instanceof Uint8Array) return new TextDecoder().decode(value);
  if (value instanceof RegExp) {
    const flags = value.flags.replace(/[^ims]/g, "");
    return flags ? `(?${flags})${value.source}` : value.source;
  }
  return value;
}

/** `JSON.stringify` writes a lone surrogate as an escape, which Rust refuses. */
export function wellFormed(json: string, carry: (lone: string) => string = () => "\ufffd"): string {
  if (!json.includes("\\ud")) return json;
  return json.replace(/\\\\|\\ud[89a-f]../g, (sequence) =>
    sequence.length > 2 ? carry(JSON.parse(`"${sequence}"`)) : sequence,
  );
}

/** JSON of the user's values, with lone surrogates as they are. */
export function toJson(value: unknown, dates: "days" | "times" = "times"): string {
  function replace(this: Record<string, unknown>, key: string, converted: unknown): unknown {
    const original = this[key];
    if (original instanceof Date && dates === "days") return dayOf(original);
    return original instanceof Uint8Array ? plain(original) : plain(converted);
  }
  try {
    return wellFormed(JSON.stringify(value, replace) ?? "null", (lone) => lone);
  } catch (error) {
    throw invalid(`the value is not JSON: ${messageOf(error).split("\n")[0]}`);
  }
}

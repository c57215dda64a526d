// The package's one error class, and helpers that make it.

import type { ErrorKind } from "./generated.js";

const BRAND = Symbol.for("maskagent.error");

/** A failure, with its cause and where possible its remedy. It never quotes a masked value. */
export class MaskAgentError extends Error {
  /** The cause. It has the same name in every language. */
  readonly kind: ErrorKind;

  constructor(message: string, kind: ErrorKind) {
    super(message);
    this.kind = kind;
  }

  /** Each entry point has a copy of this class, and a program may load several. */
  static override [Symbol.hasInstance](value: unknown): value is MaskAgentError {
    return value instanceof Error && BRAND in value;
  }
}
Object.defineProperties(MaskAgentError.prototype, {
  [BRAND]: { value: true },
  name: { value: "MaskAgentError", writable: true },
});

export function invalid(message: string): MaskAgentError {
  return new MaskAgentError(message, "invalid_option");
}

export function cancelled(): MaskAgentError {
  return new MaskAgentError("the run was cancelled", "cancelled");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

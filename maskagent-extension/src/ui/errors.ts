// Turns errors into sentences for the user.

import { t } from "./language.js";

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function sentence(text: string): string {
  const isAddress = /^https?:/.test(text);
  const begun = isAddress ? text : text.charAt(0).toUpperCase() + text.slice(1);
  return begun + (/[\p{L}\d)]$/u.test(text) ? t(".") : "");
}

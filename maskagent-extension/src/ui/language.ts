// The interface's texts, in the browser's language. The files in `locales/` translate them from English.

import { messageName } from "./message-name.js";

/** A text that is missing from this file does not pass the type check. */
export type English = keyof typeof import("../../locales/zh_CN.json");

/** `values` take the places of `$1`, `$2` and so on. */
export function t(english: English, ...values: (string | number)[]): string {
  return chrome.i18n.getMessage(messageName(english), values.map(String));
}

/** For a text of the library's, which stays in English unless there is a translation. */
export function translated(english: string): string {
  return chrome.i18n.getMessage(messageName(english)) || english;
}

/** The tag of the language that the texts are in. */
export const LANGUAGE = t("en");

export const asList = (items: string[]) => items.join(t(", "));

// Typing and choosing, with the events that a person's input fires.
//
// The text goes in from here, and not through the browser's keyboard. Keystrokes go to whatever has
// the focus, and another site's frame can take the focus between two of them.

import { focused, nextTask, pause } from "./dom";
import { write } from "./editors";
import { contentOf } from "./fields";
import { slideTo } from "./slider";

type Input = HTMLInputElement | HTMLTextAreaElement;

/** Inputs that have a picker rather than a caret. */
const PICKED = /^(date|month|week|time|datetime-local|range|color)$/;
/** Longer text goes in at once, as if pasted. */
const MAX_KEYSTROKES = 300;

function isInput(element: Element | null): element is Input {
  return element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
}

function fire(element: Element, type: string): void {
  element.dispatchEvent(new Event(type, { bubbles: true, composed: type === "input" }));
}

function key(element: Element, type: string, name: string): boolean {
  const typed = name.length === 1;
  // 229 is for text that no one key stands for.
  let down = name === "Backspace" ? 8 : 229;
  if (typed && /\w/.test(name)) down = name.toUpperCase().charCodeAt(0);
  const keyCode = type === "keypress" ? name.charCodeAt(0) : down;
  const charCode = type === "keypress" ? keyCode : 0;
  const init = { key: name, keyCode, which: keyCode, charCode, cancelable: true };
  return element.dispatchEvent(new KeyboardEvent(type, { ...init, bubbles: true, composed: true }));
}

/** One keystroke. The page may cancel it at each stage, as input masks do. */
function strike(element: Element, name: string, data: string | null): void {
  const inputType = data === null ? "deleteContentBackward" : "insertText";
  const init = { inputType, data, bubbles: true, cancelable: true, composed: true };
  const accepted =
    key(element, "keydown", name) &&
    (name.length > 1 || key(element, "keypress", name)) &&
    element.dispatchEvent(new InputEvent("beforeinput", init));
  // A handler may have moved the focus, and the text must not follow it.
  if (accepted && focused() === element) {
    document.execCommand(data === null ? "delete" : "insertText", false, data ?? undefined);
  }
  key(element, "keyup", name);
}

let swallowing: AbortController | undefined;

/** Fires `change` now, and swallows the one that the browser fires when the focus leaves. */
function commit(element: Input): void {
  const value = element.value;
  // The browser fires none for a value that ends as it began, so the last listener may still wait.
  swallowing?.abort();
  const controller = new AbortController();
  swallowing = controller;
  const swallow = (event: Event) => {
    if (event.target !== element || !event.isTrusted) return;
    controller.abort();
    if (element.value === value) event.stopImmediatePropagation();
  };
  fire(element, "change");
  element
    .getRootNode()
    .addEventListener("change", swallow, { capture: true, signal: controller.signal });
}

/** What a person means who types into a picker: it takes dates in the browser's own order. */
function forPicker(type: string, text: string): string {
  const two = (number: unknown) => String(number).padStart(2, "0");
  const clock = /^(\d{1,2}):(\d\d) ?(?:([ap])\.?m\.?)?$/i.exec(text);
  if (type === "time" && clock) {
    const [, hour, minute, half] = clock;
    if (!half) return `${two(hour)}:${minute}`;
    const afternoon = /p/i.test(half) ? 12 : 0;
    return `${two((Number(hour) % 12) + afternoon)}:${minute}`;
  }
  const date = /^(\d{1,2})[-/.](\d{1,2})[-/.](\d{4})$/.exec(text);
  if (type !== "date" || !date) return text;
  const [, first, second, year] = date;
  const parts = new Intl.DateTimeFormat().formatToParts().map((part) => part.type);
  const usual = parts.indexOf("day") < parts.indexOf("month");
  const dayFirst = Number(first) > 12 || (usual && Number(second) <= 12);
  return `${year}-${two(dayFirst ? second : first)}-${two(dayFirst ? first : second)}`;
}

/**
 * How the text goes in: in one insertion, key by key, key by key with time for the page to react,
 * or as the field's value. `none` only empties the field, for the browser's own keys to follow.
 */
export type Way = "whole" | "keys" | "slow" | "value" | "none";

export interface Typed {
  /** What the field holds afterwards, as a view would read it. */
  value: string;
  /** All of an editor's text, if it shows only a part. */
  whole?: string;
  /** The text as it was put in. */
  given: string;
  /** The page has taken text out of the field, as one for tags does, so a second try would repeat it. */
  consumed?: boolean;
}

/** Gives the field as it is now, since a page may replace it at each keystroke. */
type Current = () => Element | undefined;

function focusedInput(current: Current): Input | undefined {
  const field = current() ?? null;
  if (!isInput(field)) return undefined;
  if (focused() !== field) field.focus();
  return focused() === field ? field : undefined;
}

function setValue(field: Input, text: string): void {
  field.value = text;
  field.dispatchEvent(
    new InputEvent("input", { bubbles: true, composed: true, inputType: "insertFromPaste" }),
  );
}

/** Returns whether the page emptied the field in between. */
async function strikeAll(current: Current, pieces: string[], isSlow: boolean): Promise<boolean> {
  let [last, hadText, consumed] = [current(), false, false];
  for (const piece of pieces) {
    const field = focusedInput(current);
    if (!field) break;
    // A field that the page has just drawn has its caret at the start.
    if (field !== last) getSelection()?.modify("move", "forward", "documentboundary");
    last = field;
    strike(field, piece.length > 2 || piece < " " ? "Unidentified" : piece, piece);
    if (isSlow) await pause(15);
    const hasText = Boolean((current() as Input | undefined)?.value);
    consumed ||= hadText && !hasText;
    hadText = hasText;
  }
  await nextTask();
  return consumed || (hadText && (current() as Input | undefined)?.value === "");
}

/** Ends the typing, and reads the field back. With `leave`, it loses the focus. */
export async function finish(
  current: Current,
  given: string,
  leave: boolean,
): Promise<Typed | undefined> {
  const field = current() as HTMLElement | undefined;
  if (!field) return undefined;
  if (leave) field.blur();
  else if (isInput(field) && focused() === field) commit(field);
  await nextTask();
  return { value: contentOf(current() ?? field), given };
}

async function typeIntoInput(current: Current, text: string, way: Way, leave: boolean) {
  const first = focusedInput(current);
  if (!first) return undefined;
  // A line break must not act as Enter, which sends a form without the check that PRESS has.
  const given = first instanceof HTMLInputElement ? text.replace(/[\r\n]+/g, " ") : text;
  const isSlow = way === "slow";
  // A mask may move the caret a moment after the field has got the focus.
  if (isSlow) await pause(60);
  if (first.value) {
    first.select();
    if (way !== "value") strike(first, "Backspace", null);
    if (isSlow) await pause(15);
  }
  if (way === "none") return { value: first.value, given };
  let consumed = false;
  if (way === "value") setValue(first, given);
  else {
    const isWhole = way === "whole" || given.length > MAX_KEYSTROKES;
    consumed = await strikeAll(current, isWhole && given ? [given] : [...given], isSlow);
  }
  // A page may send a finished code by itself, and take the field away.
  const typed = (await finish(current, given, leave)) ?? { value: first.value, given };
  return { ...typed, consumed };
}

/** Replaces a field's content. Resolves to nothing if it takes no text. */
export async function type(
  current: Current,
  text: string,
  way: Way,
  leave: boolean,
): Promise<Typed | undefined> {
  const field = current();
  if (field instanceof HTMLInputElement && PICKED.test(field.type)) {
    const given = forPicker(field.type, text.trim());
    field.focus();
    field.value = given;
    fire(field, "input");
    fire(field, "change");
    return { value: contentOf(current() ?? field), given };
  }
  if (isInput(field ?? null)) return typeIntoInput(current, text, way, leave);
  if (field?.matches("[role=slider], [role=spinbutton]")) {
    await slideTo(current, Number(text));
    return finish(current, text, leave);
  }
  if (!(field instanceof HTMLElement)) return undefined;
  const written = await write(field, text, way !== "slow");
  const typed = written && (await finish(current, text, leave));
  return typed && { ...typed, ...written };
}

export function choose(element: Element, index: number): boolean {
  const option = element instanceof HTMLSelectElement ? element.options[index] : undefined;
  if (!option) return false;
  (element as HTMLElement).focus();
  option.selected = true;
  fire(element, "input");
  fire(element, "change");
  return true;
}

/** The file input that an element is, labels, or stands in for. Pages often hide the real one. */
export function fileInputFor(element: Element): Element | undefined {
  const control = element instanceof HTMLLabelElement ? element.control : element;
  if (control?.matches("input[type=file]")) return control;
  let around: Element | null = element;
  for (let level = 0; around && level < 4; level++, around = around.parentElement) {
    const inputs = around.querySelectorAll("input[type=file]");
    if (inputs.length) return inputs.length === 1 ? inputs[0] : undefined;
  }
  return undefined;
}

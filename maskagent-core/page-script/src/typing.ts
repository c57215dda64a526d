// Typing and choosing, with the events that a person's input fires.
//
// The text goes in from here, in one task, and not through the browser's keyboard. Keystrokes go to
// whatever has the focus, and another site's frame can take the focus between two of them.

import { focused } from "./dom";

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
  let down = 8; // Backspace
  if (typed) down = /\w/.test(name) ? name.toUpperCase().charCodeAt(0) : 229;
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
    (data === null || key(element, "keypress", name)) &&
    element.dispatchEvent(new InputEvent("beforeinput", init));
  // A handler may have moved the focus, and the text must not follow it.
  if (accepted && focused() === element) {
    document.execCommand(data === null ? "delete" : "insertText", false, data ?? undefined);
  }
  key(element, "keyup", name);
}

function selectAll(element: HTMLElement): void {
  if (isInput(element)) element.select();
  else getSelection()?.selectAllChildren(element);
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

export interface Typed {
  /** What the field holds afterwards. */
  value: string;
  /** The text as it was put in. */
  given: string;
}

/** Replaces a field's content. Returns undefined if it takes no text. */
export function type(element: Element, text: string, leave: boolean): Typed | undefined {
  if (!(element instanceof HTMLElement)) return undefined;
  const content = () => (isInput(element) ? element.value : element.innerText.trim());
  element.focus();
  if (element instanceof HTMLInputElement && PICKED.test(element.type)) {
    const given = forPicker(element.type, text.trim());
    element.value = given;
    fire(element, "input");
    fire(element, "change");
    return { value: content(), given };
  }
  if (focused() !== element || !(isInput(element) || element.isContentEditable)) return undefined;
  if (content()) {
    selectAll(element);
    strike(element, "Backspace", null);
  }
  // A code is often spread over boxes of one character, each passing the focus to the next.
  const isBox = (box: Element | null) => isInput(box) && box.maxLength === 1;
  let target: HTMLElement = element;
  // A line break must not act as Enter, which sends a form without the check that PRESS has.
  const given = element instanceof HTMLInputElement ? text.replace(/[\r\n]+/g, " ") : text;
  for (const piece of given.length > MAX_KEYSTROKES ? [given] : given) {
    if (isBox(element) && isBox(focused())) target = focused() as Input;
    else if (focused() !== target) target.focus();
    strike(target, piece.length > 2 || piece < " " ? "Unidentified" : piece, piece);
  }
  if (leave) target.blur();
  else if (isInput(element) && focused() === element) commit(element);
  return { value: content(), given };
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

// Input without a mouse or keyboard: for an element that has no point to aim at, and for an
// extension, which has neither. The events are not trusted, so a key's usual effect is played out here.

import { elementAt, focused, isInside, isRendered, parentOf } from "./dom";
import { isEditable } from "./focus";
import { scroll } from "./scrolling";
import { defaultButton } from "./surroundings";

/** `src/action/keys.rs` documents each field. */
export interface Key {
  key: string;
  code: string;
  key_code: number;
  text: string;
  modifiers: number;
}

const SPREADING = { bubbles: true, cancelable: true, composed: true, view: window };
const DRAG_MOVES = 8;
const BUTTONS =
  "button, summary, input:is([type=button], [type=submit], [type=reset], [type=image])";
const SCROLLS: Record<string, string> = {
  PageDown: "down",
  PageUp: "up",
  End: "bottom",
  Home: "top",
};

const KEY_CODES: Record<string, number> = {
  Backspace: 8,
  PageUp: 33,
  PageDown: 34,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
  a: 65,
};

let hovered: Element | undefined;

function middleOf(element: Element): { clientX: number; clientY: number } {
  const box = element.getBoundingClientRect();
  return { clientX: box.left + box.width / 2, clientY: box.top + box.height / 2 };
}

/** What the mouse would hit of an element, if that cannot be a control of its own. */
export function innermost(element: Element): Element {
  const { clientX, clientY } = middleOf(element);
  const hit = elementAt(clientX, clientY);
  const holdsControl = element.querySelector("a, button, input, [role], [onclick], [data-action]");
  return hit && isInside(hit, element) && !holdsControl ? hit : element;
}

function point(element: Element, type: string, init: MouseEventInit): boolean {
  const pointer = { ...SPREADING, ...init, pointerType: "mouse", isPrimary: true, pointerId: 1 };
  element.dispatchEvent(new PointerEvent(`pointer${type}`, pointer));
  return element.dispatchEvent(new MouseEvent(`mouse${type}`, { ...SPREADING, ...init }));
}

export function hover(element: Element): void {
  const from = hovered;
  const to = innermost(element);
  const cross = (crossed: Element, other: Element | undefined, over: string, enter: string) => {
    const init = { ...middleOf(to), relatedTarget: other };
    point(crossed, over, init);
    for (let at: Element | null = crossed; at && !isInside(other ?? null, at); at = parentOf(at)) {
      point(at, enter, { ...init, bubbles: false });
    }
  };
  if (from?.isConnected && from !== to) cross(from, to, "out", "leave");
  if (from !== to) cross(to, from?.isConnected ? from : undefined, "over", "enter");
  point(to, "move", middleOf(to));
  hovered = to;
}

export function click(element: Element, detail = 1): void {
  const target = innermost(element);
  const init = { ...middleOf(element), detail };
  if (point(target, "down", { ...init, buttons: 1 })) {
    const before = focused();
    (element as HTMLElement).focus?.();
    if (focused() === before && before !== element) (before as HTMLElement | null)?.blur?.();
  }
  point(target, "up", init);
  target.dispatchEvent(new MouseEvent("click", { ...SPREADING, ...init }));
}

/** The cell that holds all of a row's words, or else the element itself. */
function wordedCell(element: Element): Element {
  const cells = [...element.querySelectorAll("td, [role=gridcell], [role=cell]")];
  const words = element.textContent?.trim();
  return cells.find((cell) => words && cell.textContent?.trim() === words) ?? element;
}

export function doubleClick(target: Element): void {
  const element = wordedCell(target);
  click(element);
  click(element, 2);
  const init = { ...SPREADING, ...middleOf(element), detail: 2 };
  innermost(element).dispatchEvent(new MouseEvent("dblclick", init));
}

export function rightClick(element: Element): void {
  const target = innermost(element);
  const init = { ...middleOf(element), button: 2, buttons: 2 };
  point(target, "down", init);
  target.dispatchEvent(new MouseEvent("contextmenu", { ...SPREADING, ...init }));
  point(target, "up", { ...init, buttons: 0 });
}

/** Only the events of a key, without its usual effect. Returns false if the page has taken it. */
export function pressKey(target: Element, key: string, withCommand = false): boolean {
  const keyCode = KEY_CODES[key];
  const isMac = navigator.platform.startsWith("Mac");
  const held = { ctrlKey: withCommand && !isMac, metaKey: withCommand && isMac };
  const code = key.length === 1 ? `Key${key.toUpperCase()}` : key;
  const init = { ...SPREADING, ...held, key, code, keyCode, which: keyCode };
  const isLeft = target.dispatchEvent(new KeyboardEvent("keydown", init));
  target.dispatchEvent(new KeyboardEvent("keyup", init));
  return isLeft;
}

export async function drag(from: Element, to: Element): Promise<void> {
  const start = middleOf(from);
  const end = middleOf(to);
  point(from, "down", { ...start, buttons: 1 });
  const source = from.closest("[draggable=true]");
  const dataTransfer = new DataTransfer();
  const fire = (element: Element, type: string, at: MouseEventInit) =>
    element.dispatchEvent(new DragEvent(type, { ...SPREADING, ...at, dataTransfer }));
  if (source && fire(source, "dragstart", start)) {
    await new Promise((resolve) => setTimeout(resolve));
    fire(to, "dragenter", end);
    if (!fire(to, "dragover", end)) fire(to, "drop", end);
    fire(source, "dragend", end);
    return;
  }
  for (let step = 1; step <= DRAG_MOVES; step++) {
    const clientX = start.clientX + ((end.clientX - start.clientX) * step) / DRAG_MOVES;
    const clientY = start.clientY + ((end.clientY - start.clientY) * step) / DRAG_MOVES;
    point(elementAt(clientX, clientY) ?? to, "move", { clientX, clientY, buttons: 1 });
    await new Promise((resolve) => setTimeout(resolve));
  }
  point(to, "up", end);
}

function tab(from: Element, step: number): void {
  const stops = [...document.querySelectorAll<HTMLElement>("*")].filter(
    (element) =>
      element === from ||
      (element.tabIndex >= 0 &&
        !element.matches(":disabled, a:not([href])") &&
        isRendered(element)),
  );
  stops.at((stops.indexOf(from as HTMLElement) + step) % stops.length)?.focus();
}

function usualEffect(target: HTMLElement, name: string, shift: boolean): void {
  const isToggle = target.matches("input:is([type=checkbox], [type=radio])");
  const form = target instanceof HTMLInputElement ? target.form : null;
  if (name === "Tab") tab(target, shift ? -1 : 1);
  else if (name === "Escape") document.querySelector<HTMLDialogElement>("dialog:modal")?.close();
  else if (name === " " && (isToggle || target.matches(BUTTONS))) target.click();
  else if (name === "Enter" && target.matches(`${BUTTONS}, a[href]`)) target.click();
  else if (name === "Enter" && form) {
    const submit = defaultButton(form);
    if (submit) (submit as HTMLElement).click();
    else if ([...form.elements].filter(isEditable).length < 2) form.requestSubmit();
  } else if (name === "Enter" && isEditable(target) && !target.matches("input")) {
    document.execCommand("insertLineBreak");
  } else if (name in SCROLLS && !isEditable(target)) scroll(undefined, SCROLLS[name]);
}

export function press({ key, code, key_code: keyCode, text, modifiers }: Key): void {
  const target = (focused() ?? document.documentElement) as HTMLElement;
  const [altKey, ctrlKey, metaKey, shiftKey] = [1, 2, 4, 8].map((bit) => (modifiers & bit) > 0);
  const held = { altKey, ctrlKey, metaKey, shiftKey };
  const init = { ...SPREADING, ...held, key, code, keyCode, which: keyCode };
  const fire = (type: string, charCode = 0) =>
    target.dispatchEvent(new KeyboardEvent(type, { ...init, charCode }));
  const accepted = fire("keydown") && (!text || fire("keypress", text.charCodeAt(0)));
  if (accepted && !(altKey || ctrlKey || metaKey)) usualEffect(target, key, shiftKey === true);
  fire("keyup");
}

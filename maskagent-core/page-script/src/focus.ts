// Where a key would go.

import { focused } from "./dom";
import type { Refs } from "./refs";

const NO_CARET = /^(button|submit|reset|image|checkbox|radio|file|range|color)$/;

export interface Focus {
  /** The focused element, unless it is the page itself. */
  ref?: number;
  frame?: boolean;
  /** Keys may edit text there. */
  editable?: boolean;
  empty?: boolean;
  /** The up and down keys change its value. */
  steps?: boolean;
  range?: boolean;
  list?: boolean;
}

export function isEditable(element: Element | null): boolean {
  if (element instanceof HTMLInputElement) return !NO_CARET.test(element.type);
  return (
    element instanceof HTMLElement && (element.isContentEditable || element.matches("textarea"))
  );
}

export function takeFocus(element: Element): boolean {
  (element as HTMLElement).focus?.();
  return focused() === element;
}

/** Also moves the caret to the end, where a line break cannot split a value. */
export function prepareForKeys(refs: Refs): Focus {
  const element = focused();
  if (!(element instanceof HTMLElement || element instanceof SVGElement)) return {};
  if (element === document.body && !isEditable(element)) return {};
  const ref = refs.of(element);
  if (element.matches("iframe, frame")) return { ref, frame: true };
  if (element instanceof HTMLTextAreaElement) {
    element.setSelectionRange(element.value.length, element.value.length);
  } else if (element instanceof HTMLElement && element.isContentEditable) {
    getSelection()?.selectAllChildren(element);
    getSelection()?.collapseToEnd();
  }
  // An element that cannot take the focus is reported as focused only when the real focus is inside
  // its closed shadow root, where a text field may be.
  const opaque = element.tabIndex < 0 && !element.hasAttribute("tabindex");
  const input = element instanceof HTMLInputElement ? element : undefined;
  return {
    ref,
    editable: isEditable(element) || opaque,
    empty: element.matches("input, textarea") && !(element as HTMLInputElement).value,
    steps: /^(number|date|month|week|time|datetime-local)$/.test(input?.type ?? ""),
    range: input?.type === "range",
    list: element instanceof HTMLSelectElement,
  };
}

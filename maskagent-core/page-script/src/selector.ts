// CSS selectors run against an inert copy of the page that has no text, no state, and only a few
// attributes, with their values masked. So a selector cannot probe what the model may not see.

import { isInPrivateCalendar } from "./calendar";
import { roots } from "./dom";

const ATTRIBUTES = `id class name type role href for placeholder title alt aria-label autocomplete
  disabled required readonly contenteditable action method rel lang data-testid data-test data-qa
  data-cy value`.split(/\s+/);
/** Where `value` is the page's own wording, and not something a person entered. */
const FIXED_VALUE = "button, input:is([type=submit], [type=button], [type=radio], [type=checkbox])";

const picked = new Map<string, WeakRef<Element>>();

/** A selector that matches just this element for as long as it lives, for an element picker. */
export function selectorFor(element: Element): string {
  const selector = `:picked(${crypto.getRandomValues(new Uint32Array(2)).join("-")})`;
  picked.set(selector, new WeakRef(element));
  return selector;
}

function attributesIn(selector: string): string[] {
  const lower = selector.toLowerCase();
  const shorthand: Record<string, string> = { id: "#", class: "." };
  return ATTRIBUTES.filter(
    (name) => lower.includes(name) || lower.includes(shorthand[name] ?? name),
  );
}

function shownValue(element: Element, name: string): string | null {
  return name === "value" && !element.matches(FIXED_VALUE) ? null : element.getAttribute(name);
}

/** The attribute values that the selector could test, for the core to mask. */
export function testedValues(selector: string): string[] {
  const values = new Set<string>();
  for (const name of attributesIn(selector)) {
    for (const element of roots().flatMap((root) => [...root.querySelectorAll(`[${name}]`)])) {
      values.add(shownValue(element, name) ?? "");
    }
  }
  return [...values].filter((value) => value.length <= 4000);
}

/** The elements that match, or undefined if the selector is not valid. */
export function matches(selector: string, masked: Map<string, string>): Element[] | undefined {
  if (selector.startsWith(":picked(")) {
    const element = picked.get(selector)?.deref();
    return element?.isConnected ? [element] : [];
  }
  const names = attributesIn(selector);
  const inert = document.implementation.createHTMLDocument("");
  const originals = new Map<Element, Element>();
  const copy = (root: Document | ShadowRoot): DocumentFragment => {
    const fragment = inert.createDocumentFragment();
    const copies = new Map<Node | null, Node>([[root, fragment]]);
    for (const element of root.querySelectorAll("*")) {
      if (isInPrivateCalendar(element)) continue;
      const tag = /^[a-z][a-z0-9-]*$/i.test(element.localName) ? element.localName : "span";
      const twin = inert.createElement(tag);
      for (const name of names) {
        // A value that appeared since the core masked them is left out.
        const value = shownValue(element, name);
        const safe = value === null ? undefined : masked.get(value);
        if (safe !== undefined) twin.setAttribute(name, safe);
      }
      copies.get(element.parentNode)?.appendChild(twin);
      copies.set(element, twin);
      originals.set(twin, element);
    }
    return fragment;
  };
  const fragments = roots().map(copy);
  try {
    const found = fragments.flatMap((fragment) => [...fragment.querySelectorAll(selector)]);
    return found.flatMap((twin) => originals.get(twin) ?? []);
  } catch {
    return undefined;
  }
}

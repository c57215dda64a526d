// Controls that a page builds from plain boxes. They are told by their form and structure, which
// hold for any library, and not by its names.

import { isRendered, isVisible, parentOf } from "./dom";

const NATIVE = "a[href], button, input, select, textarea";
const BOX_CLASS = /(?:^|[\s_-])(check-?box|radio)(?:$|\s|[_-](?:btn|button|box|option|item))/i;

export function isFloating({ position }: CSSStyleDeclaration): boolean {
  return position === "absolute" || position === "fixed";
}

/** Whether a field is there only for the keyboard and the form, and something else is drawn for it. */
export function isOutOfSight(field: Element): boolean {
  const { width, height } = field.getBoundingClientRect();
  const isClipped = () => field.parentElement?.clientHeight === 0;
  return width < 20 || height < 4 || getComputedStyle(field).opacity === "0" || isClipped();
}

/** Whether two elements are entries of one list, such as the cards of a board. */
export function isOfOneKind(one: Element, other: Element): boolean {
  return one.className !== "" && one.className === other.className;
}

function isPill(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  if (height < 12 || height > 40 || width < 1.4 * height || width > 2.8 * height) return false;
  const isRound = Number.parseFloat(getComputedStyle(element).borderTopLeftRadius) >= height / 2.5;
  if (!isRound || /\S/.test(element.textContent ?? "") || element.querySelector("svg, img, i"))
    return false;
  const hasKnob = (pseudo: string) => getComputedStyle(element, pseudo).content !== "none";
  return element.childElementCount > 0 || hasKnob("::before") || hasKnob("::after");
}

/** The track of a switch: the element itself, or the one inside it beside a short label. */
export function pillOf(element: Element): Element | undefined {
  const inner = element.getElementsByTagName("*");
  if (inner.length > 6 || element.querySelector(NATIVE)) return undefined;
  return [element, ...inner].find(isPill);
}

/** The list that unfolds from an element: a floating box of entries, which follows it in the markup. */
export function listAfter(element: Element): Element | undefined {
  const list = element.nextElementSibling;
  if (!list?.firstElementChild || isOfOneKind(list, element)) return undefined;
  if (list.getAttribute("role") === "tooltip" || !isFloating(getComputedStyle(list)))
    return undefined;
  const hasEntries = (box: Element) => {
    const last = box.lastElementChild;
    const before = last?.previousElementSibling;
    return last?.localName === before?.localName && /\S/.test(before?.textContent ?? "");
  };
  return [list, ...list.children].some(hasEntries) ? list : undefined;
}

/** The `<select>` that a library has hidden in order to draw this list in its place. */
export function selectBehind(list: Element): HTMLSelectElement | undefined {
  let at: Element | null = list;
  for (let level = 0; at && level < 4; level++, at = at.parentElement) {
    const beside = [at.previousElementSibling, at.nextElementSibling];
    const select = beside.find((other) => other instanceof HTMLSelectElement);
    if (select) return isOutOfSight(select) ? select : undefined;
  }
  return undefined;
}

export function isReplacedSelect(select: Element): boolean {
  const LIST = "[role=combobox]";
  const isList = (other: Element | null) =>
    other !== null && isRendered(other) && (other.matches(LIST) || other.querySelector(LIST));
  const beside = [select.previousElementSibling, select.nextElementSibling];
  return beside.some(isList) && isOutOfSight(select);
}

/** The boxes that are drawn in place of a field that is out of sight, each with that field. */
export function standIns(root: Document | ShadowRoot): Map<Element, HTMLElement> {
  const found = new Map<Element, HTMLElement>();
  for (const field of root.querySelectorAll<HTMLElement>(PROXIES)) {
    const box = field.checkVisibility() && isOutOfSight(field) ? boxAround(field) : undefined;
    if (box) found.set(box, field);
  }
  return found;
}

/** The search field of a list, and the text area through which a code editor takes its keys. */
const PROXIES = "input[role=combobox], textarea[autocorrect=off], textarea[wrap=off]";

function boxAround(field: Element): Element | undefined {
  const isList = field.localName === "input";
  let at = parentOf(field);
  for (let level = 0; at && level < 4; level++, at = parentOf(at)) {
    const { width, height } = at.getBoundingClientRect();
    if (at.matches("body, form") || (isList && height > 200)) return undefined;
    // A list's box also holds the chosen value, which the wrappers of its input do not.
    if (width >= 40 && height >= 14 && at.childElementCount > 1) return at;
  }
  return undefined;
}

/** The field that takes the keys for this box, if the box stands in for one. */
export function proxyIn(box: Element): HTMLElement | undefined {
  const field = box.querySelector<HTMLElement>(PROXIES);
  return field && isOutOfSight(field) && boxAround(field) === box ? field : undefined;
}

/** The role of an element that reacts to clicks, and has none in its markup. */
export function inferredRole(element: Element): string {
  const proxy = proxyIn(element);
  if (proxy) return proxy.localName === "input" ? "combobox" : "textbox";
  if (pillOf(element)) return "switch";
  const text = element.textContent ?? "";
  const box = BOX_CLASS.exec(element.getAttribute("class") ?? "")?.[1];
  if (box && text.length < 200 && !element.querySelector(NATIVE)) {
    return box.toLowerCase() === "radio" ? "radio" : "checkbox";
  }
  const opensList = element.getAttribute("aria-haspopup") === "listbox" || listAfter(element);
  return opensList && /[\p{L}\p{N}]/u.test(text) ? "combobox" : "clickable";
}

/** The label that a view shows in place of a checkbox or radio button, if one can. */
export function labelFor(box: HTMLInputElement): HTMLLabelElement | undefined {
  if (box.type !== "checkbox" && box.type !== "radio") return undefined;
  const label = [...(box.labels ?? [])].find(isVisible);
  if (!label || !isRendered(box)) return label;
  const isAllOfIt = label.contains(box) && label.querySelectorAll(NATIVE).length === 1;
  return isAllOfIt && !box.matches("[aria-label], [aria-labelledby]") ? label : undefined;
}

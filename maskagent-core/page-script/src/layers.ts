// What lies in front of the page: dialogs and menus, whether or not their markup says so.

import { holdsCalendar } from "./calendar";
import { isOfOneKind, listAfter } from "./custom";
import { elementAt, isInside, parentOf } from "./dom";
import type { Entry } from "./model";

const LISTS = "[role=menu], [role=listbox]";

function alphaOf(style: CSSStyleDeclaration): number {
  const alpha = /(?:^rgba\(.*,|\/) *([\d.]+)\)$/.exec(style.backgroundColor)?.[1] ?? 1;
  return Number(alpha) * Number(style.opacity);
}

function isFixed(element: Element | null): boolean {
  return element !== null && getComputedStyle(element).position === "fixed";
}

/** Whether a floating element dims the whole window. */
export function isBackdrop(element: Element, style: CSSStyleDeclaration, box: DOMRect): boolean {
  if (box.width < 0.95 * innerWidth || box.height < 0.85 * innerHeight) return false;
  const alpha = alphaOf(style);
  const dims = (alpha > 0.05 && alpha < 1) || style.backdropFilter !== "none";
  return dims && style.pointerEvents !== "none" && (isFixed(element) || isFixed(parentOf(element)));
}

/** The middle of the part of an element that is on the screen. */
function middleOf(element: Element): [number, number] | undefined {
  const box = element.getBoundingClientRect();
  const left = Math.max(box.left, 0);
  const right = Math.min(box.right, innerWidth);
  const top = Math.max(box.top, 0);
  const bottom = Math.min(box.bottom, innerHeight);
  return left < right && top < bottom ? [(left + right) / 2, (top + bottom) / 2] : undefined;
}

/** Whether an element is drawn over the backdrop or under it, if the two overlap. */
function sideOf(element: Element, backdrop: Element): "over" | "under" | undefined {
  if (isInside(element, backdrop)) return "over";
  if (isInside(backdrop, element)) {
    const wrapsDialog = element.firstElementChild === backdrop && isFixed(element);
    return wrapsDialog ? "over" : undefined;
  }
  const middle = middleOf(element);
  const stack = middle ? (element.getRootNode() as Document).elementsFromPoint(...middle) : [];
  const mine = stack.findIndex((hit) => isInside(hit, element));
  const its = stack.indexOf(backdrop);
  if (mine < 0 || its < 0) return undefined;
  return mine < its ? "over" : "under";
}

function topmost(backdrops: Element[]): Element | undefined {
  const isOnTop = (one: Element) =>
    backdrops.every((other) => other === one || sideOf(one, other) !== "under");
  return backdrops.findLast(isOnTop);
}

function within(entries: Entry[], index: number): Entry[] {
  const outer = entries[index]?.element;
  let end = index + 1;
  while (outer && isInside(entries[end]?.element ?? null, outer)) end++;
  return entries.slice(index + 1, end);
}

/** A toast tells something and goes away. It stays in the page's text. */
function isNotice(element: Element): boolean {
  const notices = "[role=status], [role=alert], [class*=toast i], [class*=snackbar i]";
  return element.matches(notices) || Boolean(element.firstElementChild?.matches(notices));
}

/** The role of a floating box that has popped up, as opposed to a bar or a card that belongs to the page. */
function popupRole(element: Element, inner: Entry[]): "menu" | "dialog" | undefined {
  const controls = inner.filter(({ node }) => node.ref !== undefined);
  const box = element.getBoundingClientRect();
  if (!controls.length || box.width > 0.9 * innerWidth || box.height > 0.85 * innerHeight)
    return undefined;
  const trigger = element.previousElementSibling;
  const isList = element.matches(LISTS) || element.querySelector(LISTS) !== null;
  const isUnfolded = trigger !== null && listAfter(trigger) === element && controls.length > 1;
  const style = getComputedStyle(element);
  const isCard = [trigger, element.nextElementSibling].some(
    (other) => other && isOfOneKind(other, element) && other.checkVisibility(),
  );
  const drawn = element.childElementCount === 1 ? (element.firstElementChild ?? element) : element;
  const hasShadow = [element, drawn].some((part) => getComputedStyle(part).boxShadow !== "none");
  const isRaised = hasShadow && style.zIndex !== "auto" && !isCard;
  if (!isList && !isUnfolded && !(isRaised && controls.length > 1) && !holdsCalendar(element))
    return undefined;
  const fields = controls.filter(({ node }) => node.role === "textbox");
  return fields.length > 1 || inner.some(({ node }) => node.role === "heading") ? "dialog" : "menu";
}

function addState({ node }: Entry, state: string): void {
  node.states = [...(node.states ?? []), state];
}

function markCovered(entries: Entry[], popup: Element): void {
  const box = popup.getBoundingClientRect();
  for (const entry of entries) {
    if (!entry.node.rect) continue;
    const [x, y, width, height] = entry.node.rect;
    const isUnder =
      x >= box.left && y >= box.top && x + width <= box.right && y + height <= box.bottom;
    if (!isUnder || isInside(entry.element, popup)) continue;
    if (isInside(elementAt(x + width / 2, y + height / 2), popup)) addState(entry, "covered");
  }
}

/** Which option is chosen can be private, so each learns what its list asks for. */
function groupOptions(entries: Entry[], options: Entry[]): void {
  const owner = entries.find(({ node }) => node.facts && node.states?.includes("expanded"));
  const label = owner?.node.facts?.label || owner?.node.facts?.nearby;
  if (!label) return;
  for (const { node } of options) if (node.ref !== undefined) node.group = label;
}

function findBlocker(entries: Entry[], backdrops: Element[]): Element | undefined {
  const hit = elementAt(innerWidth / 2, innerHeight / 2);
  const dialogs = entries.filter(({ node }) => node.role === "dialog");
  const native = dialogs.find(({ element }) => element.matches(":modal") && isInside(hit, element));
  if (native) return native.element;
  const backdrop = topmost(backdrops);
  if (!backdrop) return undefined;
  // A tint over a background picture has nothing under it.
  const onScreen = entries.filter(({ element }) => middleOf(element)).slice(0, 40);
  const coversPage = onScreen.some(({ element }) => sideOf(element, backdrop) === "under");
  return coversPage || dialogs.length > 0 ? backdrop : undefined;
}

/**
 * Turns the floating boxes that are dialogs or menus into such, and marks what is in `front` and
 * what is `covered`. Returns whether a dialog blocks the rest of the page.
 */
export function markLayers(entries: Entry[], backdrops: Element[]): boolean {
  const blocker = findBlocker(entries, backdrops);
  const layers: Element[] = [];
  entries.forEach((entry, index) => {
    const { element, node } = entry;
    if (node.role !== "float" && node.role !== "dialog") return;
    const isNested = layers.some((layer) => isInside(element, layer));
    if (!middleOf(element) || (blocker && sideOf(element, blocker) !== "over")) return;
    const inner = within(entries, index);
    if (node.role === "float") {
      if (inner.some((other) => other.node.role === "dialog")) return;
      // Over a dialog it must stay a layer, since all else is left out of the view.
      if (isNotice(element) && !blocker) return;
      const popup = popupRole(element, inner);
      const isModal = blocker && !isNested && (popup !== "menu" || isInside(element, blocker));
      const role = isModal ? "dialog" : popup;
      if (!role || (isNested && inner.length === within(entries, index - 1).length - 1)) return;
      node.role = role;
    }
    if (node.role === "menu") groupOptions(entries, inner);
    if (!blocker || node.role === "menu") markCovered(entries, element);
    addState(entry, "front");
    layers.push(element);
  });
  return blocker !== undefined && layers.length > 0;
}

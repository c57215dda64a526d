// The elements that a view mentions although they are no controls.

import { attribute, canScroll, canScrollSideways, clip, toRect } from "./dom";
import { labelOf } from "./fields";
import type { PageNode } from "./model";
import type { Refs } from "./refs";
import { statesByClass } from "./states";

/** Elements whose content cannot be read. */
export const OPAQUE = new Set("canvas video audio embed object img".split(" "));

function part(role: string, more: Partial<PageNode> = {}): PageNode {
  return { role, start: 0, end: 0, ...more };
}

/** The sides on which a pane has more to show. */
function hiddenSides(pane: Element, style: CSSStyleDeclaration): string[] {
  const sides: string[] = [];
  if (canScroll(pane, style)) {
    if (pane.scrollTop > 1) sides.push("more-above");
    if (pane.scrollTop + pane.clientHeight < pane.scrollHeight - 1) sides.push("more-below");
  }
  if (canScrollSideways(pane, style)) {
    const room = pane.scrollWidth - pane.clientWidth;
    const fromLeft = style.direction === "rtl" ? room + pane.scrollLeft : pane.scrollLeft;
    if (fromLeft > 1) sides.push("more-left");
    if (fromLeft < room - 1) sides.push("more-right");
  }
  return sides;
}

function describePicture(element: Element): PageNode | undefined {
  const tag = element.localName;
  const title = tag === "svg" ? clip(element.querySelector(":scope > title")?.textContent) : "";
  const name = attribute(element, "alt") || labelOf(element) || title;
  const isPicture = tag === "img" || tag === "svg";
  return isPicture && !name ? undefined : part(isPicture ? "image" : tag, { name });
}

/**
 * Whether an empty element takes up room that no style gives it, which only a closed shadow root
 * explains. Its parent's height may be the cause if it `isInRow`, unless it is a custom element.
 */
export function hasClosedRoot(
  element: Element,
  style: CSSStyleDeclaration,
  box: DOMRect,
  isInRow: boolean,
): boolean {
  if (box.height < 8 || box.width < 8 || element.firstElementChild || element.shadowRoot)
    return false;
  if (element.firstChild && /\S/.test(element.textContent ?? "")) return false;
  const isCustom = element.localName.includes("-");
  if (!isCustom && (isInRow || !/^(div|span|section|p)$/.test(element.localName))) return false;
  const pixels = (name: string) => Number.parseFloat(style.getPropertyValue(name)) || 0;
  const frame = ["padding-top", "padding-bottom", "border-top-width", "border-bottom-width"];
  const own = frame.reduce((sum, name) => sum + pixels(name), pixels("min-height"));
  const isInFlow =
    style.position !== "absolute" && style.position !== "fixed" && style.flexGrow === "0";
  const isFree =
    String(element.computedStyleMap?.().get("height")) === "auto" && style.aspectRatio === "auto";
  const isPlain = !style.display.includes("table") && !(element as HTMLElement).isContentEditable;
  return (
    box.height > own + 4 && (isCustom ? element.matches(":defined") : isFree && isInFlow && isPlain)
  );
}

export function describePart(
  element: Element,
  style: CSSStyleDeclaration,
  box: DOMRect,
  refs: Refs,
): PageNode | undefined {
  const tag = element.localName;
  if (tag === "iframe" || tag === "frame") {
    if (box.width < 4 || box.height < 4) return undefined;
    return part("frame", { ref: refs.of(element), name: labelOf(element), rect: toRect(box) });
  }
  const aria = element.getAttribute("role");
  if (tag === "dialog" || aria === "dialog" || aria === "alertdialog") {
    return part("dialog", { name: labelOf(element) });
  }
  if (OPAQUE.has(tag) || tag === "svg") return describePicture(element);
  if (/^h[1-6]$/.test(tag) || aria === "heading") {
    return part("heading", { level: Number(element.getAttribute("aria-level") ?? tag[1]) || 2 });
  }
  if (box.height > 30 && element !== document.body && element !== document.documentElement) {
    const states = hiddenSides(element, style);
    if (states.length)
      return part("scrollable", { ref: refs.of(element), states, rect: toRect(box) });
  }
  if (tag === "table" || aria === "table" || aria === "grid") return part("table");
  if (tag === "tr" || tag === "li" || aria === "row") {
    const states = statesByClass(element).filter(
      (state) => state === "unread" || (state === "selected" && tag !== "li"),
    );
    if (element.ariaSelected === "true") states.push("selected");
    if (states.length) return part("row", { states: [...new Set(states)] });
  }
  return tag === "li" && style.listStyleType !== "none" ? part("item") : undefined;
}

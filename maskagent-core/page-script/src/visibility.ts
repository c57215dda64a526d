// What a person cannot see, although the browser lays it out.

import { parentOf } from "./dom";

const OFTEN_RESTYLED = "input[type=checkbox], input[type=radio], input[type=file], select";

/**
 * Whether nothing in an element can be seen. A doubtful one counts as visible, so that it gets
 * masked.
 */
export function isConcealed(
  element: Element,
  style: CSSStyleDeclaration,
  box: DOMRect,
  display: string,
) {
  if (display === "contents") return false;
  const clipsAtAll = display !== "inline" && !display.startsWith("table");
  const tiny = box.width <= 1 || box.height <= 1;
  const away =
    (box.right < 0 && box.right + scrollX < -200) ||
    (box.bottom < 0 && box.bottom + scrollY < -2000);
  const hidden =
    style.opacity === "0" ||
    (tiny && /^(hidden|clip)$/.test(style.overflow) && clipsAtAll && !letsOut(element)) ||
    (away && style.position === "absolute" && isPushedAway(style) && !reachesIn(element)) ||
    (clipsAtAll && style.contentVisibility === "hidden");
  if (!hidden || element === document.body || element === document.documentElement) return false;
  // Pages hide the real box and draw their own in its label.
  return !element.matches(OFTEN_RESTYLED);
}

/** A pane that was scrolled far puts its content as far away, but not by `left` or `top`. */
function isPushedAway(style: CSSStyleDeclaration): boolean {
  return Number.parseFloat(style.left) < -200 || Number.parseFloat(style.top) < -2000;
}

/** Whether a descendant is positioned against something outside, and shows after all. */
function letsOut(element: Element): boolean {
  return [...element.querySelectorAll("*")].some((inner) => {
    if (!(inner instanceof HTMLElement) || !inner.offsetWidth) return false;
    const parent = inner.offsetParent;
    if (parent && (element.contains(parent) || parent === (element as HTMLElement).offsetParent)) {
      if (element.contains(parent) || getComputedStyle(inner).position !== "absolute") return false;
    }
    const box = inner.getBoundingClientRect();
    return (
      box.width > 1 &&
      box.height > 1 &&
      box.right > 0 &&
      /absolute|fixed/.test(getComputedStyle(inner).position)
    );
  });
}

/** Whether any of an element's content reaches into the page from far outside it. */
function reachesIn(element: Element): boolean {
  const range = document.createRange();
  range.selectNodeContents(element);
  const boxes = [range, ...element.querySelectorAll("*")].map((part) =>
    part.getBoundingClientRect(),
  );
  return boxes.some((box) => box.width > 0 && box.right + scrollX > 0 && box.bottom + scrollY > 0);
}

export function isTextInvisible(element: Element, style: CSSStyleDeclaration): boolean {
  if (style.fontSize === "0px") return true;
  if (!/^rgba.*, 0\)$/.test(style.color)) return false;
  const outlined = style.getPropertyValue("-webkit-text-stroke-width") !== "0px";
  const filled = style.getPropertyValue("-webkit-text-fill-color") !== style.color;
  if (outlined || filled || style.textShadow !== "none" || element instanceof SVGElement)
    return false;
  // Text may be a window onto the background of any ancestor.
  for (let at: Element | null = element; at; at = parentOf(at)) {
    if (getComputedStyle(at).backgroundClip.includes("text")) return false;
  }
  return true;
}

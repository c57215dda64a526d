// Where to click.

import { controlRole } from "./controls";
import { pillOf } from "./custom";
import { elementAt, focused, isInside, isVisible, parentOf, pause } from "./dom";
import { isEditable } from "./focus";
import { hoverHost } from "./hover";
import type { Refs } from "./refs";

export type Point = [x: number, y: number];

/** A point to click and whether text is edited there, or else the element that is in the way. */
export type Aim = { point: Point; editable?: boolean } | { cover: Element | null };

function isDisabled(element: Element): boolean {
  return element.matches(":disabled, [aria-disabled=true]");
}

/** Many forms enable their button only once the last field has lost the focus. */
export async function staysDisabled(element: Element): Promise<boolean> {
  if (!isDisabled(element)) return false;
  (focused() as HTMLElement | null)?.blur?.();
  await pause(100);
  return isDisabled(element);
}

/** The element, and whatever a person would click in its place. */
export function targetsOf(element: Element): Element[] {
  if (!(element instanceof HTMLInputElement)) return [pillOf(element) ?? element, element];
  return [element, ...(element.labels ?? [])];
}

/** Whether a click on `hit` would go to a control inside the target, such as the star in a row. */
function hitsInnerControl(hit: Element | null, targets: Element[], refs: Refs): boolean {
  const control = targets.find((target) => refs.isListed(target));
  if (!control || control.matches("[role=combobox], label")) return false;
  for (let at = hit; at && !targets.includes(at); at = parentOf(at)) {
    if (refs.isListed(at)) return true;
    // A link that has all of a tab's words, and no ref of its own, is what makes the tab work.
    const hasAllWords: boolean =
      at.matches("a, button") && at.textContent?.trim() === control.textContent?.trim();
    const isPart =
      hasAllWords || control.matches("a, button") || at.matches("input[role=combobox]");
    if (controlRole(at) && !isPart) return true;
  }
  return false;
}

/** Where in a box to try, as shares of its width and height. */
const SPOTS: Point[] = [
  [0.5, 0.5],
  [0.15, 0.15],
  [0.85, 0.85],
  [0.3, 0.5],
  [0.7, 0.5],
  [0.03, 0.5],
  [0.97, 0.5],
];

function tryToHit(targets: Element[], refs: Refs): Aim {
  let cover: Element | null = null;
  for (const box of targets.flatMap((target) => [...target.getClientRects()].slice(0, 4))) {
    const left = Math.max(box.left, 0);
    const right = Math.min(box.right, innerWidth);
    const top = Math.max(box.top, 0);
    const bottom = Math.min(box.bottom, innerHeight);
    if (right - left < 1 || bottom - top < 1) continue;
    for (const [across, down] of SPOTS) {
      const point: Point = [left + (right - left) * across, top + (bottom - top) * down];
      const hit = elementAt(...point);
      if (!targets.some((target) => isInside(hit, target))) cover ??= hit;
      else if (!hitsInnerControl(hit, targets, refs)) {
        return { point, editable: isEditable(hit) || hit?.matches("iframe, frame") };
      }
    }
  }
  return { cover };
}

/** Whether the cover is only the box that a page draws over a checkbox of its own. */
function isItsDrawing(cover: Element | null, element: Element): boolean {
  const holder = parentOf(element);
  const isBox = element.matches("[type=checkbox], [type=radio]") && !isVisible(element);
  return isBox && holder !== null && holder.clientHeight < 80 && isInside(cover, holder);
}

/** Without `mayScroll`, it gives an element that is out of reach a moment to come back. */
export async function aim(element: Element, mayScroll: boolean, refs: Refs): Promise<Aim> {
  // The mouse goes to the row first, which brings out the control.
  const host = isVisible(element) ? undefined : hoverHost(element);
  const targets = host && mayScroll ? [host] : targetsOf(element);
  let found = tryToHit(targets, refs);
  const isHopeless = host !== undefined && !host.matches(":hover");
  for (let tries = 0; !mayScroll && !isHopeless && !("point" in found) && tries < 20; tries++) {
    await pause(20);
    found = tryToHit(targets, refs);
  }
  // In a frame, being in this viewport does not mean being on the screen.
  if (mayScroll && !("point" in found && window === window.top)) {
    const shown = targets.find((target) => target.checkVisibility()) ?? element;
    shown.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
    found = tryToHit(targets, refs);
  }
  const isReachable = "cover" in found && (host || isItsDrawing(found.cover, element));
  return isReachable ? { cover: null } : found;
}

/** Where a point of a frame's content lies in this document, if the frame is on top there. */
export function through(frame: Element, [x, y]: Point): Aim {
  const { left, top, across, down } = viewportOf(frame);
  const point: Point = [left + x * across, top + y * down];
  const hit = elementAt(...point);
  return hit === frame ? { point } : { cover: hit };
}

/** Where a frame's viewport begins, and how much it is stretched. */
function viewportOf(frame: Element): Record<"left" | "top" | "across" | "down", number> {
  const box = frame.getBoundingClientRect();
  const style = getComputedStyle(frame);
  const { offsetWidth, offsetHeight } = frame as HTMLElement;
  const across = box.width / offsetWidth;
  const down = box.height / offsetHeight;
  const left = box.left + (frame.clientLeft + Number.parseFloat(style.paddingLeft)) * across;
  const top = box.top + (frame.clientTop + Number.parseFloat(style.paddingTop)) * down;
  return { left, top, across, down };
}

const windowIn = (element: Element | null) =>
  element?.matches("iframe, frame") ? (element as HTMLIFrameElement).contentWindow : null;

/** The window of the frame at a point, and that point in its own viewport. */
export function frameAt(x: number, y: number): [Window, number, number] | undefined {
  const frame = elementAt(x, y, true);
  const inner = windowIn(frame);
  if (!frame || !inner) return undefined;
  const { left, top, across, down } = viewportOf(frame);
  return [inner, (x - left) / across, (y - top) / down];
}

export function focusedFrame(): Window | null {
  return windowIn(focused());
}

/** Whether the browser itself would drag what is at a point. */
export function isDraggableAt(x: number, y: number): boolean {
  for (let at = elementAt(x, y); at; at = parentOf(at))
    if ((at as HTMLElement).draggable) return true;
  return false;
}

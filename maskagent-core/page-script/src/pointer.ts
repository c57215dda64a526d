// Where to click, and scrolling.

import { canScroll, elementAt, focused, isInside, parentOf } from "./dom";
import { isEditable } from "./focus";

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
  await new Promise((resolve) => setTimeout(resolve, 100));
  return isDisabled(element);
}

function tryToHit(targets: Element[]): Aim {
  let cover: Element | null = null;
  for (const box of targets.flatMap((target) => [...target.getClientRects()].slice(0, 4))) {
    const left = Math.max(box.left, 0);
    const right = Math.min(box.right, innerWidth);
    const top = Math.max(box.top, 0);
    const bottom = Math.min(box.bottom, innerHeight);
    if (right - left < 1 || bottom - top < 1) continue;
    for (const share of [0.5, 0.15, 0.85]) {
      const point: Point = [left + (right - left) * share, top + (bottom - top) * share];
      const hit = elementAt(...point);
      if (targets.some((target) => isInside(hit, target)))
        return { point, editable: isEditable(hit) || hit?.matches("iframe, frame") };
      cover ??= hit;
    }
  }
  return { cover };
}

/** Without `mayScroll`, it gives an element that is out of reach a moment to come back. */
export async function aim(element: Element, mayScroll: boolean): Promise<Aim> {
  const labels = element instanceof HTMLInputElement ? [...(element.labels ?? [])] : [];
  const targets = [element, ...labels];
  let found = tryToHit(targets);
  for (let tries = 0; !mayScroll && !("point" in found) && tries < 20; tries++) {
    await new Promise((resolve) => setTimeout(resolve, 20));
    found = tryToHit(targets);
  }
  // In a frame, being in this viewport does not mean being on the screen.
  if (!mayScroll || ("point" in found && window === window.top)) return found;
  element.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  return tryToHit(targets);
}

/** Where a point of a frame's content lies in this document, if the frame is on top there. */
export function through(frame: Element, [x, y]: Point): Aim {
  const box = frame.getBoundingClientRect();
  const style = getComputedStyle(frame);
  const { offsetWidth, offsetHeight } = frame as HTMLElement;
  const left = frame.clientLeft + Number.parseFloat(style.paddingLeft);
  const top = frame.clientTop + Number.parseFloat(style.paddingTop);
  const point: Point = [
    box.left + ((left + x) * box.width) / offsetWidth,
    box.top + ((top + y) * box.height) / offsetHeight,
  ];
  const hit = elementAt(...point);
  return hit === frame ? { point } : { cover: hit };
}

/** The panes that the wheel would move over `element`, innermost first. */
function panesAround(element: Element | null): Element[] {
  const panes: Element[] = [];
  for (let at = element; at; at = parentOf(at)) {
    if (canScroll(at, getComputedStyle(at))) panes.push(at);
  }
  return panes;
}

/** Scrolls a pane, or else the page, and returns whether anything moved. */
export function scroll(element: Element | undefined, direction: string | undefined): boolean {
  if (element && !direction) {
    const before = element.getBoundingClientRect().top;
    element.scrollIntoView({ block: "center", behavior: "instant" });
    return element.getBoundingClientRect().top !== before;
  }
  const page = document.scrollingElement ? [document.scrollingElement] : [];
  const panes = element
    ? [...panesAround(element), ...page]
    : [...page, ...panesAround(elementAt(innerWidth / 2, innerHeight / 2)).reverse()];
  return panes.some((pane) => {
    const before = pane.scrollTop;
    const whole = direction === "top" || direction === "bottom";
    const distance = whole ? pane.scrollHeight : Math.min(pane.clientHeight, innerHeight) * 0.85;
    const sign = direction === "up" || direction === "top" ? -1 : 1;
    pane.scrollBy({ top: sign * distance, behavior: "instant" });
    return pane.scrollTop !== before;
  });
}

// Small helpers that see through shadow roots.

import type { Rect } from "./model";

/** Longer attributes are cut. The core shows far less, so no value is cut where it could show. */
const MAX_ATTRIBUTE = 4000;

export function clip(text: string | null | undefined): string {
  if (!text) return "";
  return text.slice(0, MAX_ATTRIBUTE).replace(/\s+/g, " ").trim();
}

export function attribute(element: Element, name: string): string {
  return clip(element.getAttribute(name));
}

/** The parent as rendered: a slot, an element or a shadow host. */
export function parentOf(node: Element | Text): Element | null {
  const parent = node.assignedSlot ?? node.parentElement;
  if (parent) return parent;
  return node.parentNode instanceof ShadowRoot ? node.parentNode.host : null;
}

export function isInside(node: Element | null, ancestor: Element): boolean {
  for (let at = node; at; at = parentOf(at)) if (at === ancestor) return true;
  return false;
}

/** The closed shadow roots that a driver has found, by their hosts. */
const closedRoots = new WeakMap<Element, ShadowRoot>();

export function revealClosedRoot(root: ShadowRoot): void {
  closedRoots.set(root.host, root);
}

export function elementAt(x: number, y: number, intoClosedRoots = false): Element | null {
  let element = document.elementFromPoint(x, y);
  while (element) {
    const root = element.shadowRoot ?? (intoClosedRoots ? closedRoots.get(element) : undefined);
    const inner = root?.elementFromPoint(x, y);
    if (!inner || inner === element) break;
    element = inner;
  }
  return element;
}

export function focused(): Element | null {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}

/** The document and every open shadow root in it. */
export function roots(): (Document | ShadowRoot)[] {
  const all: (Document | ShadowRoot)[] = [document];
  for (const root of all) {
    for (const element of root.querySelectorAll("*")) {
      if (element.shadowRoot) all.push(element.shadowRoot);
    }
  }
  return all;
}

export function toRect(box: DOMRect): Rect {
  return [Math.round(box.x), Math.round(box.y), Math.round(box.width), Math.round(box.height)];
}

export function isRendered(element: Element): boolean {
  return element.checkVisibility({ checkVisibilityCSS: true });
}

export function canScroll(element: Element, style: CSSStyleDeclaration): boolean {
  return /auto|scroll/.test(style.overflowY) && element.scrollHeight > element.clientHeight + 4;
}

export function canScrollSideways(element: Element, style: CSSStyleDeclaration): boolean {
  return /auto|scroll/.test(style.overflowX) && element.scrollWidth > element.clientWidth + 4;
}

/** Whether it is drawn, and takes up room. */
export function isVisible(element: Element): boolean {
  if (!element.checkVisibility({ checkVisibilityCSS: true, checkOpacity: true })) return false;
  const { width, height } = element.getBoundingClientRect();
  return width > 1 && height > 1;
}

export function pause(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** Lets the page draw what it has put off until its next task. A timer would be slower. */
export function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => {
    port1.onmessage = () => resolve();
  });
}

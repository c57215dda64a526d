// Scrolls the page, or a pane in it.

import { canScroll, canScrollSideways, elementAt, isVisible, parentOf, roots } from "./dom";

/** The panes that the wheel would move over `element`, innermost first. */
function panesAround(element: Element | null, isSideways: boolean): Element[] {
  const panes: Element[] = [];
  for (let at = element; at; at = parentOf(at)) {
    if ((isSideways ? canScrollSideways : canScroll)(at, getComputedStyle(at))) panes.push(at);
  }
  return panes;
}

function move(pane: Element, direction: string): boolean {
  const [top, left] = [pane.scrollTop, pane.scrollLeft];
  const sign = /up|top|left/.test(direction) ? -1 : 1;
  if (direction === "left" || direction === "right") {
    pane.scrollBy({
      left: sign * Math.min(pane.clientWidth, innerWidth) * 0.85,
      behavior: "instant",
    });
  } else {
    const isWhole = direction === "top" || direction === "bottom";
    const distance = isWhole ? pane.scrollHeight : Math.min(pane.clientHeight, innerHeight) * 0.85;
    pane.scrollBy({ top: sign * distance, behavior: "instant" });
  }
  return pane.scrollTop !== top || pane.scrollLeft !== left;
}

/** Scrolls a pane, or else the page, and returns whether anything moved. */
export function scroll(element: Element | undefined, direction: string | undefined): boolean {
  if (!direction) {
    const before = element?.getBoundingClientRect();
    element?.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
    const after = element?.getBoundingClientRect();
    return after?.top !== before?.top || after?.left !== before?.left;
  }
  const isSideways = direction === "left" || direction === "right";
  const page = document.scrollingElement ? [document.scrollingElement] : [];
  const under = (share: number) =>
    panesAround(elementAt(innerWidth / 2, innerHeight * share), isSideways).reverse();
  // A wide table is often low, and need not lie under the middle of the window.
  const shares = isSideways ? [0.5, 0.3, 0.7, 0.15, 0.85, 0.05] : [0.5];
  const panes = element
    ? [...panesAround(element, isSideways), ...page]
    : [...page, ...shares.flatMap(under)];
  return panes.some((pane) => move(pane, direction));
}

/** Whether this frame has content that scrolling the whole page down does not bring into view. */
export function scrollsApart(): boolean {
  const page = document.scrollingElement ?? document.documentElement;
  if (window !== top && page.scrollHeight > innerHeight + 4) return true;
  if (page.scrollWidth > innerWidth + 4) return true;
  const isPane = (element: Element) => {
    if (element === page || element.matches("select, input")) return false;
    const style = getComputedStyle(element);
    return (canScroll(element, style) || canScrollSideways(element, style)) && isVisible(element);
  };
  return roots().some((root) => [...root.querySelectorAll("*")].some(isPane));
}

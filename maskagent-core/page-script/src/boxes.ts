// A value that a form spreads over a row of short boxes, such as a code or a card's number.

import { isRendered, parentOf } from "./dom";

const MAX_BOX = 8;

/** How many characters a box takes, or 0 if it only looks short. */
export function sizeOf(box: HTMLInputElement): number {
  return Math.max(box.maxLength, 0);
}

function isBox(input: HTMLInputElement): boolean {
  if (!/^(text|tel|number|password)$/.test(input.type) || input.disabled) return false;
  const size = sizeOf(input);
  return size > 0 ? size <= MAX_BOX : input.getBoundingClientRect().width <= 90;
}

/** The row of boxes that begins with this one. It is empty if there is none. */
export function boxesFrom(first: Element): HTMLInputElement[] {
  if (!(first instanceof HTMLInputElement) || !isBox(first)) return [];
  const top = first.getBoundingClientRect().top;
  let row: HTMLInputElement[] = [];
  let holder = parentOf(first);
  for (let level = 0; holder && level < 4; level++, holder = parentOf(holder)) {
    const inputs = [...holder.querySelectorAll("input")].filter(isRendered);
    const following = inputs.slice(inputs.indexOf(first));
    const end = following.findIndex(
      (input) => !isBox(input) || Math.abs(input.getBoundingClientRect().top - top) > 10,
    );
    const found = end < 0 ? following : following.slice(0, end);
    // Words between two boxes make them two fields.
    const range = document.createRange();
    range.setStartAfter(first);
    range.setEndBefore(found.at(-1) ?? first);
    if (found.length > 1 && /\p{L}{2}/u.test(visibleText(range))) break;
    if (found.length > row.length) row = found;
  }
  return row.length > 1 ? row : [];
}

/** A label that is there only for screen readers does not count. */
function visibleText(range: Range): string {
  const walker = document.createTreeWalker(range.commonAncestorContainer, NodeFilter.SHOW_TEXT);
  let text = "";
  while (walker.nextNode()) {
    const { data, parentElement: holder } = walker.currentNode as Text;
    const isShown = (holder?.getBoundingClientRect().width ?? 0) > 2;
    if (isShown && range.intersectsNode(walker.currentNode)) text += data;
  }
  return text;
}

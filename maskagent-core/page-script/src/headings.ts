// The heading above a cell, in a table or in a grid made of any elements.

import { clip } from "./dom";

const MAX_COLUMNS = 60;
const MAX_HEADING = 60;
/** How many wrappers may stand between a list and its row of headings. */
const MAX_WRAPPERS = 3;
const FIELDS = "input:not([type=checkbox]), select, textarea";

interface Head {
  left: number;
  right: number;
  text: string;
}

function isStressed(element: Element | null): boolean {
  if (!element) return false;
  const style = getComputedStyle(element);
  return Number(style.fontWeight) >= 600 || style.textTransform === "uppercase";
}

/** Whether a row says by its markup or its look that it heads the other. */
function heads(candidate: Element, row: Element): boolean {
  const count = candidate.childElementCount;
  if (candidate === row || count < 2 || count > MAX_COLUMNS) return false;
  if (candidate.matches("thead > tr") || candidate.querySelector("[role=columnheader]"))
    return true;
  const isAsWide = Math.abs(count - row.childElementCount) <= 1;
  if (!isAsWide || candidate.querySelector(FIELDS)) return false;
  const isNamed = (element: Element) => /head/i.test(element.getAttribute("class") ?? "");
  if (isNamed(candidate) && !isNamed(row)) return true;
  const worded = (element: Element) => [...element.children].filter((cell) => cell.textContent);
  return worded(candidate).every(isStressed) && !worded(row).every(isStressed);
}

/** An element, and the first and the only children inside it. */
function unwrapped(outer: Element | null | undefined): Element[] {
  const found: Element[] = [];
  for (let at = outer; at && found.length <= MAX_WRAPPERS; at = at.firstElementChild) {
    found.push(at);
  }
  return found;
}

function headingRowOf(row: Element): Element | undefined {
  const table = row instanceof HTMLTableRowElement ? row.closest("table") : null;
  const candidates: Element[] = table?.tHead ? [...table.tHead.rows].reverse() : [];
  const grid = row.closest("[role=grid], [role=table], [role=treegrid]");
  const declared = grid?.querySelector("[role=columnheader]")?.parentElement;
  if (declared) candidates.push(declared);
  // A title may stand above the headings.
  const list = row.parentElement;
  candidates.push(...[0, 1, 2].flatMap((index) => list?.children[index] ?? []));
  for (let at = list, level = 0; at && level < MAX_WRAPPERS; at = at.parentElement, level++) {
    candidates.push(...unwrapped(at.previousElementSibling));
  }
  const isAbove = (candidate: Element) =>
    !candidate.contains(row) &&
    Boolean(candidate.compareDocumentPosition(row) & Node.DOCUMENT_POSITION_FOLLOWING);
  return candidates.find((candidate) => isAbove(candidate) && heads(candidate, row));
}

export class Headings {
  /** By the element that holds the rows. */
  private readonly lists = new Map<Element | null, Head[]>();
  private readonly misses = new Map<Element | null, number>();

  private headsOf(row: Element): Head[] {
    const list = row.parentElement;
    const known = this.lists.get(list);
    if (known) return known;
    const cells = [...(headingRowOf(row)?.children ?? [])];
    const found = cells.map((cell) => {
      const { left, right } = cell.getBoundingClientRect();
      return { left, right, text: clip(cell.textContent).slice(0, MAX_HEADING) };
    });
    // The first rows of a list may be its title and its headings, which have none above them.
    const misses = (this.misses.get(list) ?? 0) + 1;
    this.misses.set(list, misses);
    if (found.length || misses > 3 * row.childElementCount) this.lists.set(list, found);
    return found;
  }

  /** The text of the heading that covers most of the cell's width. */
  above(cell: Element): string | undefined {
    const row = cell.parentElement;
    const heads = row && row.childElementCount > 1 ? this.headsOf(row) : [];
    if (!heads.length) return undefined;
    const { left, right, width } = cell.getBoundingClientRect();
    const overlap = (head: Head) => Math.min(right, head.right) - Math.max(left, head.left);
    return heads.find((head) => overlap(head) > width / 2)?.text;
  }
}

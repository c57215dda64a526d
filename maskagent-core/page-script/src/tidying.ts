// What can be settled only once the whole page is read: one ref for each control, a name for each
// that has none, and which rows are unread.

import { isInside, parentOf } from "./dom";
import { iconName } from "./icons";
import { groupBy } from "./identity";
import type { Entry, PageNode } from "./model";
import type { Segment } from "./writer";

const WORDS = /[\p{L}\p{N}]/u;
/** Initials in an avatar make no name. */
const REAL_WORDS = /\p{Ll}|\p{Lo}|[\p{L}\p{N}]{3}/u;
const FIELDS = "input:not([type=hidden]), select, textarea";
const MAX_LABEL = 200;
/** How many pieces of text around a control are looked at. */
const REACH = 60;

const isControl = ({ node }: Entry) =>
  node.ref !== undefined && !/frame|scrollable/.test(node.role);
const holderOf = ({ source }: Segment) => (source instanceof Element ? source : parentOf(source));

/** Of a control that only wraps another, the one whose markup says less is left out. */
export function withoutWrappers(entries: Entry[], text: string): Entry[] {
  const controls = entries.filter(isControl);
  const dropped = new Set<Entry>();
  controls.forEach((outer, index) => {
    const [inner, further] = [controls[index + 1], controls[index + 2]];
    // What begins past a drawn control's text is not inside it, which spares most of the walks up the tree.
    if (!inner || (outer.node.rect && inner.node.start > outer.node.end)) return;
    if (!isInside(inner.element, outer.element)) return;
    if (
      further &&
      isInside(further.element, outer.element) &&
      !isInside(further.element, inner.element)
    )
      return;
    const around =
      text.slice(outer.node.start, inner.node.start) + text.slice(inner.node.end, outer.node.end);
    if (WORDS.test(around)) return;
    const isVague = ({ node }: Entry) => node.role === "clickable" || node.role === "cell";
    const isSearchField = outer.node.role === "combobox" && inner.node.field !== undefined;
    const saysLess = isSearchField && outer.node.name && !inner.node.field?.value;
    if (isVague(inner) || saysLess) dropped.add(inner);
    else if (isVague(outer) || isSearchField) dropped.add(outer);
    else if (!inner.node.field && /link|button|menuitem|tab/.test(inner.node.role))
      dropped.add(inner);
  });
  return entries.filter((entry) => !dropped.has(entry));
}

/** Finds the page's own words for a control, as a stretch of its text, so that they are masked in context. */
class Labels {
  private readonly headings = new Map<Element, PageNode["labelAt"]>();

  constructor(
    private readonly text: string,
    private readonly segments: Segment[],
    private readonly controls: Set<Element>,
    /** The controls, and all that is around them. */
    private readonly holders: Set<Element>,
  ) {}

  /** The first line or cell with words in `box`, among these segments. */
  private firstIn(box: Node, segments: Segment[]): PageNode["labelAt"] {
    const inside = segments.filter(({ source }) => box.contains(source));
    const first = inside.find(({ start, end }) => REAL_WORDS.test(this.text.slice(start, end)));
    if (!first) return undefined;
    let [start, end] = [first.start, first.end];
    const isBoundary = (at: number) => /[\n\t\ufffc]/.test(this.text.charAt(at));
    while (start > (inside[0]?.start ?? 0) && !isBoundary(start - 1)) start--;
    while (end < (inside.at(-1)?.end ?? 0) && !isBoundary(end)) end++;
    return end - start <= MAX_LABEL ? [start, end] : undefined;
  }

  private around({ start, end }: PageNode): Segment[] {
    let [low, high] = [0, this.segments.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.segments[middle]?.start ?? 0) < start) low = middle + 1;
      else high = middle;
    }
    const near = this.segments.slice(Math.max(low - REACH, 0), low + REACH);
    return near.filter((segment) => segment.end <= start || segment.start >= end);
  }

  private columnHeading(element: Element): PageNode["labelAt"] {
    const cell = element.closest("td");
    const heading = cell?.closest("table")?.rows[0]?.cells[cell.cellIndex];
    if (heading?.localName !== "th") return undefined;
    if (!this.headings.has(heading))
      this.headings.set(heading, this.firstIn(heading, this.segments));
    return this.headings.get(heading);
  }

  /** The text before the element, or before a wrapper that holds nothing else. */
  private before(element: Element, near: Segment[], levels: number) {
    let at: Element | null = element;
    for (let level = 0; at && level < levels; level++, at = parentOf(at)) {
      for (let other = at.previousSibling; other; other = other.previousSibling) {
        if (this.holders.has(other as Element)) return undefined;
        if (other instanceof Element && other.matches(FIELDS)) continue;
        const label = this.firstIn(other, near);
        if (label) return label;
      }
    }
    return undefined;
  }

  /** The first words of the smallest box around the element that has any. */
  private inRow(element: Element, near: Segment[]) {
    let at = parentOf(element);
    for (let level = 0; at && level < 5; level++, at = parentOf(at)) {
      if (at.getBoundingClientRect().height > 200) break;
      const label = this.firstIn(at, near);
      if (label) return { label, row: at };
    }
    return undefined;
  }

  private isInOtherControl(segment: Segment, own: Element): boolean {
    for (let at = holderOf(segment); at && !at.contains(own); at = parentOf(at)) {
      if (this.controls.has(at)) return true;
    }
    return false;
  }

  of({ element, node }: Entry): PageNode["labelAt"] {
    const near = this.around(node);
    if (node.field || node.role === "combobox") {
      const hasPlaceholder = Boolean(node.field?.facts.placeholder);
      const label =
        this.columnHeading(element) ?? this.before(element, near, hasPlaceholder ? 2 : 4);
      const hasOtherWords = node.role === "combobox" || hasPlaceholder;
      // The caption of a button beside a field says nothing about the field.
      const plain = () => near.filter((segment) => !this.isInOtherControl(segment, element));
      const found = label || hasOtherWords ? label : this.inRow(element, plain())?.label;
      const words = found && wordsAt(found, near);
      return node.field && words && isAboutOtherThings(words, element) ? undefined : found;
    }
    const found = this.inRow(element, near);
    // The words in a bar of buttons are not about the box beside them.
    const isInBar = found && !isRow(found.row) && found.row.querySelectorAll("button").length > 1;
    const words = found && !isRow(found.row) ? wordsAt(found.label, near) : undefined;
    const button = words && holderOf(words)?.closest("button");
    const isButtonsCaption = button && !button.contains(element);
    return isButtonsCaption || (isInBar && iconName(element)) ? undefined : found?.label;
  }
}

function wordsAt([start]: [number, number], segments: Segment[]): Segment | undefined {
  return segments.find(({ end }) => end > start);
}

/** Whether words stand in a table beside the field, or before a text area in a box with a field of its own. */
function isAboutOtherThings(words: Segment, field: Element): boolean {
  if (field.closest("table")?.contains(words.source)) return false;
  for (let box = holderOf(words); box && !box.contains(field); box = box.parentElement) {
    if (box instanceof HTMLTableElement && box.rows.length > 1) return true;
    if (field.localName === "textarea" && box.querySelector("input[type=text], input:not([type])"))
      return true;
  }
  return false;
}

function isRow(element: Element): boolean {
  const beside = [element.previousElementSibling, element.nextElementSibling];
  const isAlike = (other: Element | null) => other?.classList[0] === element.classList[0];
  return element.matches("tr, li, [role=row]") || beside.some((other) => other && isAlike(other));
}

/** Names the controls that show no words and have no label. */
export function nameTheRest(entries: Entry[], text: string, segments: Segment[]): void {
  const holders = new Set<Element>();
  const controls = entries.filter(isControl);
  for (const { element } of controls) {
    for (let at: Element | null = element; at && !holders.has(at); at = parentOf(at))
      holders.add(at);
  }
  const labels = new Labels(
    text,
    segments,
    new Set(controls.map(({ element }) => element)),
    holders,
  );
  for (const entry of controls) {
    const { element, node } = entry;
    if (node.name || node.field?.facts.label) continue;
    const holdsValue = node.field !== undefined || node.role === "combobox";
    if (!holdsValue && WORDS.test(text.slice(node.start, Math.min(node.end, node.start + 400))))
      continue;
    const isBox = /checkbox|radio|switch/.test(node.role);
    if (!holdsValue && !isBox) node.name = iconName(element) || undefined;
    if (!node.name) node.labelAt = labels.of(entry);
    if (isBox && !node.labelAt) node.name = iconName(element) || undefined;
  }
}

/** Lists of messages often tell the unread ones by nothing but a heavier type. */
export function markUnread(entries: Entry[], segments: Segment[]): void {
  const isWide = ({ node }: Entry) =>
    /clickable|link|option/.test(node.role) &&
    (node.rect?.[2] ?? 0) > 6 * (node.rect?.[3] ?? 0) &&
    (node.rect?.[2] ?? 0) > 300;
  const lists = groupBy(
    entries.filter(isWide),
    ({ node, element }) => `${node.rect?.[0]} ${node.rect?.[2]} ${element.classList[0]}`,
  );
  for (const rows of lists.values()) {
    if (rows.length < 2 || rows.some(({ node }) => node.states?.includes("unread"))) continue;
    let next = 0;
    const weights = rows.map(({ node }) => {
      while ((segments[next]?.start ?? node.end) < node.start) next++;
      const pieces = segments.slice(next, next + 8).filter(({ end }) => end <= node.end);
      const first = pieces.find(({ start, end }) => end - start > 2);
      const holder = first && pieces.length > 1 ? holderOf(first) : null;
      return holder ? Number(getComputedStyle(holder).fontWeight) : undefined;
    });
    if (!weights.some((weight) => weight !== undefined && weight < 600)) continue;
    rows.forEach(({ node }, index) => {
      const isMarked = node.states?.some((state) => /selected|current/.test(state));
      if ((weights[index] ?? 0) >= 600 && !isMarked)
        node.states = [...(node.states ?? []), "unread"];
    });
  }
}

// Where the things to hide are on the screen. The core asks before and after taking the picture,
// and uses the picture only if the answers agree.

import { focused, parentOf } from "./dom";
import type { Rect } from "./model";
import {
  isOnScreen as isInSight,
  isVeiled,
  type PictureKind,
  pictureIn,
  solidBoxes,
} from "./pictures";
import type { Reader } from "./reader";
import type { Refs } from "./refs";
import type { Segment } from "./writer";

/** A stretch of the snapshot's text, or a whole control by its ref. */
export type Target = [start: number, end: number] | number;

/** Which pictures to measure. "large" leaves out the icons. */
export type Wanted = "none" | "content" | "large" | "all";

interface Picture {
  kind: PictureKind;
  /** What its panes leave of it. */
  rect: Rect;
  whole: Rect;
  /** The solid boxes on top of a background. */
  holes: Rect[];
  /** Where the text before it ends. */
  offset: number;
}

export interface Measurement {
  /** For each target, its rectangles. */
  targets: Rect[][];
  pictures: Picture[];
  /** What cannot be read: closed shadow roots. */
  opaque: Rect[];
  /** Where the browser may be showing why a field is invalid, which can quote its value. */
  bubbles: Rect[];
  /** Each frame's content box. One that is turned or mirrored is not upright. */
  frames: { ref: number; rect: Rect; upright: boolean; veiled: boolean }[];
  /** The visible part of the layout viewport. */
  viewport: Rect;
  /** Something was changed since the snapshot, or cannot be measured. */
  unsure: boolean;
}

const range = document.createRange();

function exact(box: DOMRect): Rect {
  return [box.x, box.y, box.width, box.height];
}

function isOnScreen(rect: Rect): boolean {
  return isInSight(new DOMRect(...rect));
}

/** The offset in `data` of the character that is at `offset` once white space is collapsed. */
function rawOffset(data: string, collapsed: string, offset: number): number {
  let left = collapsed.slice(0, offset).replace(/\s/g, "").length;
  let at = 0;
  for (; at < data.length && (left > 0 || /\s/.test(data.charAt(at))); at++) {
    if (!/\s/.test(data.charAt(at))) left--;
  }
  return at;
}

/** Cuts a box down to the panes that clip it, so that it hides nothing beside them. */
function clipped(rect: Rect, element: Element | null): Rect {
  let left = rect[0];
  let top = rect[1];
  let right = rect[0] + rect[2];
  let bottom = rect[1] + rect[3];
  for (
    let at = element;
    at && at !== document.body && at !== document.documentElement;
    at = parentOf(at)
  ) {
    const style = getComputedStyle(at);
    const clips =
      style.overflowX !== "visible" && style.overflowY !== "visible" && style.overflow !== "clip";
    if (clips && at instanceof HTMLElement && /block|flex|grid/.test(style.display)) {
      const box = at.getBoundingClientRect();
      left = Math.max(left, box.left);
      top = Math.max(top, box.top);
      right = Math.min(right, box.right);
      bottom = Math.min(bottom, box.bottom);
    }
    // From here up, an ancestor's clipping may not apply.
    if (style.position === "absolute" || style.position === "fixed") break;
  }
  return [left, top, right - left, bottom - top];
}

/** How far ink reaches past a text's box: italics, accents, and shadows. */
function bleed(element: Element | null): number {
  if (!element) return 1;
  const style = getComputedStyle(element);
  const shadow = [...style.textShadow.matchAll(/([\d.]+)px/g)].map((length) => Number(length[1]));
  const slant = style.fontStyle === "normal" ? 0 : Number.parseFloat(style.fontSize) / 8;
  return 1 + slant + shadow.reduce((sum, length) => sum + length, 0);
}

function inked(boxes: Iterable<DOMRect>, element: Element | null): Rect[] {
  // Most of a page's values are far off the screen, and need no styles looked up.
  const near = [...boxes].filter((box) => box.bottom > -innerHeight && box.top < 2 * innerHeight);
  const by = near.length ? bleed(element) : 0;
  const grown = near.map((b): Rect => [b.x - by, b.y - by, b.width + 2 * by, b.height + 2 * by]);
  return grown
    .filter(isOnScreen)
    .map((rect) => clipped(rect, element))
    .filter(isOnScreen);
}

function hasMarker(style: CSSStyleDeclaration): boolean {
  return style.display.includes("list-item");
}

function isUpright(element: Element): boolean {
  for (let at: Element | null = element; at; at = parentOf(at)) {
    const style = getComputedStyle(at);
    const { is2D, a, b, c, d } = new DOMMatrix(style.transform);
    const turned =
      style.rotate !== "none" || style.offsetPath !== "none" || style.scale.includes("-");
    if (turned || !is2D || b !== 0 || c !== 0 || a <= 0 || d <= 0) return false;
  }
  return true;
}

function contentBox(frame: HTMLElement): Rect {
  const box = frame.getBoundingClientRect();
  const style = getComputedStyle(frame);
  const across = box.width / frame.offsetWidth;
  const down = box.height / frame.offsetHeight;
  const padding = (side: string) => Number.parseFloat(style.getPropertyValue(`padding-${side}`));
  return [
    box.x + (frame.clientLeft + padding("left")) * across,
    box.y + (frame.clientTop + padding("top")) * down,
    (frame.clientWidth - padding("left") - padding("right")) * across,
    (frame.clientHeight - padding("top") - padding("bottom")) * down,
  ];
}

/** Nothing tells whether the bubble is up or where, so a band above and below the field is given. */
function validationBubbles(): Rect[] {
  const field = focused() as HTMLInputElement | null;
  if (!field?.validationMessage || field.validity.valueMissing) return [];
  const charactersInLine = Math.max(innerWidth / 2 - 80, 80) / 16;
  const lines = Math.ceil((field.validationMessage + field.title).length / charactersInLine);
  const reach = 50 + 20 * lines;
  const box = field.getBoundingClientRect();
  const above = box.bottom + reach > innerHeight ? reach : 0;
  return [[0, box.top - above, innerWidth, above + box.height + reach]];
}

/** Holds on to one snapshot, and watches whether the page stays as it was. */
export class Scene {
  private readonly text: string;
  private readonly observer = new MutationObserver(() => this.disturb());
  private readonly values: string;
  /**
   * Each element's kind is cached, which is safe because a picture is dropped if the page
   * changes.
   */
  private readonly kinds = new Map<Element, ReturnType<typeof pictureIn>>();
  private unsure = false;

  constructor(
    private readonly reader: Reader,
    private readonly refs: Refs,
    private readonly closedRoots: ShadowRoot[],
  ) {
    this.text = reader.writer.text();
    this.values = this.fieldValues();
    const everything = { subtree: true, childList: true, attributes: true, characterData: true };
    for (const root of reader.roots) this.observer.observe(root, everything);
    for (const root of reader.roots) root.addEventListener("scroll", this, true);
  }

  handleEvent(): void {
    this.disturb();
  }

  private disturb(): void {
    this.unsure = true;
    this.close();
  }

  close(): void {
    this.observer.disconnect();
    for (const root of this.reader.roots) root.removeEventListener("scroll", this, true);
  }

  private fieldValues(): string {
    return JSON.stringify(
      [...this.reader.fields].map((field) => (field as HTMLInputElement).value),
    );
  }

  private textRects(segment: Segment, start: number, end: number): Rect[] {
    const { source } = segment;
    if (source instanceof Element) {
      // Generated text has no range. It lies within its element, unless it is positioned.
      const pseudos = ["::before", "::after"].map((pseudo) => getComputedStyle(source, pseudo));
      const strays = (style: CSSStyleDeclaration) =>
        style.position !== "static" || style.transform !== "none";
      const overflows = source.scrollWidth > source.clientWidth + 1 && source.clientWidth > 0;
      this.unsure ||=
        overflows || pseudos.some((style) => style.content.length > 4 && strays(style));
      const boxes = [...source.getClientRects()];
      if (![getComputedStyle(source), ...pseudos].some(hasMarker)) return inked(boxes, source);
      // A marker hangs out of its item by a width that nothing reports, so its whole band is covered.
      const bands = boxes.map((box) => new DOMRect(0, box.top, innerWidth, box.height));
      return inked(bands, parentOf(source));
    }
    return inked(this.select(source, segment, start, end).getClientRects(), parentOf(source));
  }

  /** Moves the shared range onto a stretch of a text node. */
  private select(source: Text, segment: Segment, start: number, end: number): Range {
    const collapsed = this.text.slice(segment.start, segment.end);
    const offset = (at: number) =>
      rawOffset(source.data, collapsed, Math.max(at - segment.start, 0));
    const from = offset(start);
    range.setStart(source, from);
    range.setEnd(source, from + source.data.slice(from, offset(end)).trimEnd().length);
    return range;
  }

  placesOf(target: Target): (Range | Element)[] {
    if (typeof target === "number") return [this.refs.element(target) ?? []].flat();
    return this.segmentsIn(...target).map((segment) =>
      segment.source instanceof Element
        ? segment.source
        : this.select(segment.source, segment, ...target).cloneRange(),
    );
  }

  private rectsOf(target: Target): Rect[] {
    if (typeof target === "number") {
      const element = this.refs.element(target);
      if (!element) return [];
      range.selectNodeContents(element);
      return inked([...element.getClientRects(), ...range.getClientRects()], parentOf(element));
    }
    return this.segmentsIn(...target).flatMap((segment) => this.textRects(segment, ...target));
  }

  private segmentsIn(start: number, end: number): Segment[] {
    const { segments } = this.reader.writer;
    let low = 0;
    let high = segments.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((segments[middle]?.end ?? 0) <= start) low = middle + 1;
      else high = middle;
    }
    while ((segments[high]?.start ?? end) < end) high++;
    return segments.slice(low, high);
  }

  private offsetOf(element: Element): number {
    let anchor = element;
    // Nodes in different trees have no order.
    while (anchor.getRootNode() !== document && parentOf(anchor))
      anchor = parentOf(anchor) ?? anchor;
    const isBefore = ({ source }: Segment) =>
      source.getRootNode() === document &&
      anchor.compareDocumentPosition(source) & Node.DOCUMENT_POSITION_PRECEDING;
    return this.reader.writer.segments.findLast(isBefore)?.end ?? 0;
  }

  private pictures(wanted: Wanted): Picture[] {
    const pictures: Picture[] = [];
    for (const element of this.reader.roots.flatMap((root) => [...root.querySelectorAll("*")])) {
      // The background of <html> or <body> fills the whole window, whatever the element's size.
      const isCanvas = element === document.body || element === document.documentElement;
      const box = isCanvas
        ? new DOMRect(0, 0, innerWidth, innerHeight)
        : element.getBoundingClientRect();
      if (!isInSight(box) || !element.checkVisibility({ checkOpacity: true })) continue;
      if (!this.kinds.has(element)) this.kinds.set(element, pictureIn(element, box));
      const kind = this.kinds.get(element);
      if (!kind || (wanted === "content" && kind !== "content")) continue;
      if (wanted === "large" && kind === "icon") continue;
      const solid = kind === "background" && isUpright(element) ? solidBoxes(element) : [];
      const isRead = wanted !== "large";
      pictures.push({
        kind: isRead && kind !== "icon" && isVeiled(element, box) ? "unreadable" : kind,
        rect: clipped(exact(box), element),
        whole: exact(box),
        holes: solid.map((inner) => exact(inner.getBoundingClientRect())),
        offset: isRead && kind === "content" ? this.offsetOf(element) : 0,
      });
    }
    return pictures;
  }

  private opaque(): Rect[] {
    return this.closedRoots.flatMap((root) => {
      range.selectNodeContents(root);
      const elements = [root.host, ...root.querySelectorAll("*")];
      const boxes = elements.map((element) => element.getBoundingClientRect());
      return [...boxes, ...range.getClientRects()].map(exact).filter(isOnScreen);
    });
  }

  measure(targets: Target[], pictures: Wanted): Measurement {
    const frames = this.reader.frames.map((frame) => {
      const upright = isUpright(frame);
      const rect = upright ? contentBox(frame) : exact(frame.getBoundingClientRect());
      return {
        ref: this.refs.of(frame),
        rect,
        upright,
        veiled: isVeiled(frame, frame.getBoundingClientRect()),
      };
    });
    const zoomed = visualViewport && visualViewport.scale !== 1 ? visualViewport : undefined;
    return {
      targets: targets.map((target) => this.rectsOf(target)),
      pictures: pictures === "none" ? [] : this.pictures(pictures),
      opaque: this.opaque(),
      bubbles: validationBubbles(),
      frames,
      viewport: zoomed
        ? [zoomed.offsetLeft, zoomed.offsetTop, zoomed.width, zoomed.height]
        : [0, 0, innerWidth, innerHeight],
      unsure:
        this.unsure || this.observer.takeRecords().length > 0 || this.values !== this.fieldValues(),
    };
  }
}

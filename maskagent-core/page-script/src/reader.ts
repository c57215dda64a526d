// Walks the rendered page once, in reading order. It changes nothing.

import { controlRole, describeControl, hintOf, isField } from "./controls";
import { attribute, canScroll, clip, elementAt, isRendered, parentOf, toRect } from "./dom";
import { labelOf } from "./fields";
import { contentStrings, markerStrings } from "./generators";
import type { PageNode } from "./model";
import type { Outline } from "./outline";
import type { Refs } from "./refs";
import { isConcealed, isTextInvisible } from "./visibility";
import { Break, Writer } from "./writer";

export interface Limits {
  elements: number;
  depth: number;
  text: number;
  milliseconds: number;
}

const SILENT = new Set("script style noscript template head datalist desc title".split(" "));
const OPAQUE = new Set("canvas video audio embed object img".split(" "));

/** What an element passes down to its children. */
interface Context {
  depth: number;
  /** The children stand side by side. */
  row: boolean;
  /** An ancestor is a control or shows the hand cursor. */
  pointer: boolean;
}

export class Reader {
  readonly writer = new Writer();
  readonly nodes: PageNode[] = [];
  readonly heights: number[] = [];
  readonly fields = new Set<Element>();
  readonly roots: (Document | ShadowRoot)[] = [document];
  readonly frames: HTMLElement[] = [];
  readonly skipped: [boolean, boolean] = [false, false];
  limit: string | undefined;
  /** Nodes that have begun, but whose first text is still to come. */
  private opening: PageNode[] = [];
  private top: number | undefined;
  private visited = 0;
  private onScreen: Set<Element> | undefined;
  private readonly began = performance.now();
  private readonly height = innerHeight;

  /** With a `reach`, what is further than that many pixels from the viewport is passed over. */
  constructor(
    private readonly refs: Refs,
    private readonly listeners: WeakSet<Element>,
    private readonly limits: Limits,
    private readonly reach: number | undefined,
    private readonly mayGenerate: (element: Element) => boolean,
    readonly outline: Outline | undefined,
  ) {}

  read(): void {
    const root = document.documentElement;
    if (root) this.element(root, { depth: 0, row: false, pointer: false });
  }

  private withinLimits(depth: number): boolean {
    const { elements, text, milliseconds } = this.limits;
    if (depth > this.limits.depth) {
      this.limit ??= "depth";
      return false;
    }
    if (++this.visited > elements) this.limit = "elements";
    else if (this.writer.length > text) this.limit = "text";
    else if (this.visited % 512 === 0 && performance.now() - this.began > milliseconds) {
      this.limit = "time";
    }
    return !this.stopped();
  }

  private stopped(): boolean {
    return this.limit !== undefined && this.limit !== "depth";
  }

  private isOutOfReach(element: Element, box: DOMRect): boolean {
    if (this.reach === undefined || box.height === 0) return false;
    const below = box.top > this.height + this.reach;
    if (!below && box.bottom >= -this.reach) return false;
    // A table's first row names its columns.
    if (
      !below &&
      (element.localName === "thead" || element.matches("tr:first-child, tr:first-child *"))
    ) {
      return false;
    }
    this.onScreen ??= ancestorsOfWhatShows();
    if (this.onScreen.has(element)) return false;
    this.skipped[below ? 1 : 0] = true;
    this.writer.separate(Break.Line);
    return true;
  }

  private element(element: Element, outer: Context): void {
    const tag = element.localName;
    if (SILENT.has(tag) || !this.withinLimits(outer.depth)) return;
    const box = element.getBoundingClientRect();
    if (this.isOutOfReach(element, box)) return;
    const style = getComputedStyle(element);
    const display = style.display;
    if (display === "none" || display === "") return;
    if (tag === "br") {
      this.writer.separate(Break.Line);
      return;
    }
    const isCell = display === "table-cell";
    if (isCell && element.previousElementSibling) this.writer.nextCell();
    if (isConcealed(element, style, box, display)) return;

    const inline = display.startsWith("inline") || display === "contents" || display === "ruby";
    const svgText = tag === "text" && element instanceof SVGElement;
    const flows = (inline || isCell || tag === "tspan") && !svgText;
    let edge = Break.None;
    if (!flows) edge = outer.row ? Break.Beside : Break.Line;
    this.writer.separate(edge);
    if (!inline && box.height > 0) this.top = box.top;

    const visible = style.visibility === "visible";
    const role = visible ? controlRole(element) : undefined;
    const pointer = role !== undefined || (!outer.pointer && style.cursor === "pointer");
    const node = visible ? this.describe(element, role, pointer, style, box) : undefined;
    if (node) {
      this.nodes.push(node);
      this.opening.push(node);
    }
    const outlined = this.outline?.open(element, this.writer.length, outer.depth, flows && !isCell);
    if (node?.field || tag === "input" || tag === "iframe" || tag === "frame" || OPAQUE.has(tag)) {
      if (node) this.standIn(box);
    } else if (tag !== "select" && tag !== "textarea") {
      const wasInCell = this.writer.inCell;
      if (isCell && box.height < 160) this.writer.inCell = true;
      const sideways = display.endsWith("flex") && style.flexDirection.startsWith("row");
      const row = sideways || display.endsWith("grid") || (display === "contents" && outer.row);
      const inner = { depth: outer.depth + 1, row, pointer: pointer || outer.pointer };
      this.content(element, style, visible, inner);
      this.writer.inCell = wasInCell;
    }
    if (node) this.close(node, element, box);
    if (outlined) outlined.end = this.writer.length;
    if (!inline && box.height > 200) this.heights.push(this.writer.length, Math.round(box.bottom));
    this.writer.separate(edge);
  }

  private describe(
    element: Element,
    role: string | undefined,
    pointer: boolean,
    style: CSSStyleDeclaration,
    box: DOMRect,
  ): PageNode | undefined {
    if (role) {
      if (isField(role)) this.fields.add(element);
      return describeControl(element, role, this.refs.of(element));
    }
    const tag = element.localName;
    const part = (kind: string, more: Partial<PageNode> = {}): PageNode => {
      return { role: kind, start: 0, end: 0, ...more };
    };
    if (tag === "iframe" || tag === "frame") {
      if (box.width < 4 || box.height < 4) return undefined;
      this.frames.push(element as HTMLElement);
      return part("frame", {
        ref: this.refs.of(element),
        name: labelOf(element),
        rect: toRect(box),
      });
    }
    const aria = element.getAttribute("role");
    if (tag === "dialog" || aria === "dialog" || aria === "alertdialog") {
      return part("dialog", { name: labelOf(element) });
    }
    if ((pointer || this.hasListener(element)) && this.couldBeTarget(element, box)) {
      return describeControl(element, "clickable", this.refs.of(element));
    }
    if (OPAQUE.has(tag) || tag === "svg") {
      const title = tag === "svg" ? clip(element.querySelector(":scope > title")?.textContent) : "";
      const name = attribute(element, "alt") || labelOf(element) || title;
      const isPicture = tag === "img" || tag === "svg";
      if (isPicture && !name) return undefined;
      return part(isPicture ? "image" : tag, { name });
    }
    if (/^h[1-6]$/.test(tag) || aria === "heading") {
      return part("heading", { level: Number(element.getAttribute("aria-level") ?? tag[1]) || 2 });
    }
    if (box.height > 30 && element !== document.body && element !== document.documentElement) {
      if (canScroll(element, style)) {
        const up = element.scrollTop > 1;
        const down = element.scrollTop + element.clientHeight < element.scrollHeight - 1;
        const states = [up && "more-above", down && "more-below"].filter((s) => s !== false);
        return part("scrollable", { ref: this.refs.of(element), states, rect: toRect(box) });
      }
    }
    if (tag === "table" || aria === "table" || aria === "grid") return part("table");
    return tag === "li" && style.listStyleType !== "none" ? part("item") : undefined;
  }

  private hasListener(element: Element): boolean {
    return this.listeners.has(element) || element.matches("[onclick], [draggable=true]");
  }

  /** Large containers listen for their children, and a label stands for its field. */
  private couldBeTarget(element: Element, box: DOMRect): boolean {
    if (element instanceof HTMLLabelElement && element.control) return !isRendered(element.control);
    const area = box.width * box.height;
    return (
      area > 0 && area < (innerWidth * this.height) / 3 && !element.matches("html, body, form")
    );
  }

  private content(element: Element, style: CSSStyleDeclaration, shown: boolean, inner: Context) {
    const generates = shown && this.mayGenerate(element);
    if (shown && style.display.includes("list-item")) this.marker(element, style, generates);
    if (generates) this.generated(element, "::before");
    let keepsLines: boolean | undefined;
    let invisible: boolean | undefined;
    for (const child of this.childrenOf(element)) {
      if (this.stopped()) return;
      const type = child.nodeType;
      if (type === Node.ELEMENT_NODE) this.element(child as Element, inner);
      else if (type === Node.TEXT_NODE && shown) {
        const { data } = child as Text;
        if (!/\S/.test(data) && !keepsLines && element.localName !== "pre") {
          this.writer.separate(Break.Space);
        } else {
          invisible ??= isTextInvisible(element, style);
          keepsLines ??= /^(pre|break-spaces)/.test(style.whiteSpace);
          if (!invisible) this.write(child as Text, data, keepsLines);
        }
      }
    }
    if (generates) this.generated(element, "::after");
  }

  private childrenOf(element: Element): Iterable<Node> {
    if (element.shadowRoot) {
      this.roots.push(element.shadowRoot);
      return element.shadowRoot.childNodes;
    }
    if (element instanceof HTMLSlotElement) {
      const assigned = element.assignedNodes();
      if (assigned.length) return assigned;
    }
    if (element instanceof HTMLDetailsElement && !element.open) {
      return element.querySelectorAll(":scope > summary");
    }
    const children: Node[] = [];
    for (let child = element.firstChild; child; child = child.nextSibling) children.push(child);
    return children;
  }

  /** Text that CSS puts before or after an element. */
  private generated(element: Element, pseudo: string): void {
    const style = getComputedStyle(element, pseudo);
    if (style.content.length < 3 || style.display === "none") return;
    const isItem = style.display.includes("list-item");
    this.writeGenerated(
      element,
      style,
      `${isItem ? markerStrings(style) : ""}${contentStrings(style)}`,
    );
  }

  /** The text of a list item's marker. */
  private marker(element: Element, style: CSSStyleDeclaration, mayHaveContent: boolean): void {
    const content = mayHaveContent ? contentStrings(getComputedStyle(element, "::marker")) : "";
    const text = content || markerStrings(style);
    if (text) this.writeGenerated(element, style, `${text} `);
  }

  /**
   * Skips text without a letter, digit or `@`, because icon fonts and ornaments carry no
   * meaning.
   */
  private writeGenerated(element: Element, style: CSSStyleDeclaration, text: string): void {
    if (/[\p{L}\p{N}@]/u.test(text) && style.visibility === "visible" && style.opacity !== "0") {
      this.write(element, text, false);
    }
  }

  private write(source: Text | Element, data: string, keepsLines: boolean): void {
    const room = this.limits.text - this.writer.length;
    if (data.length > room) this.limit = "text";
    const start = this.writer.write(source, data.slice(0, Math.max(room, 0)), keepsLines);
    if (start >= 0) this.begin(start);
  }

  private standIn(box: DOMRect): void {
    this.top = box.top;
    this.begin(this.writer.flush());
    this.writer.placeholder();
  }

  private begin(offset: number): void {
    if (this.opening.length) {
      for (const node of this.opening) node.start = offset;
      this.opening = [];
    }
    if (this.top !== undefined) this.heights.push(offset, Math.round(this.top));
    this.top = undefined;
  }

  private close(node: PageNode, element: Element, box: DOMRect): void {
    if (this.opening.includes(node)) {
      const worthShowing = node.ref !== undefined ? box.width * box.height > 0 : Boolean(node.name);
      if (!worthShowing) {
        this.opening.pop();
        this.nodes.pop();
        return;
      }
      this.standIn(box);
      if (node.ref !== undefined && !node.name) node.hint = hintOf(element);
    }
    node.end = this.writer.length;
  }
}

/**
 * These are read even when out of reach, because a visible dialog's parent may lie far down the
 * page.
 */
function ancestorsOfWhatShows(): Set<Element> {
  const shown: (Element | null)[] = [...document.querySelectorAll("dialog[open], [role*=dialog]")];
  for (const across of [0.1, 0.5, 0.9]) {
    for (const down of [0.03, 0.5, 0.97])
      shown.push(elementAt(across * innerWidth, down * innerHeight));
  }
  const ancestors = new Set<Element>();
  for (let at of shown) for (; at && !ancestors.has(at); at = parentOf(at)) ancestors.add(at);
  return ancestors;
}

// Walks the rendered page once, in reading order. It changes nothing.

import { fieldOf, holdsCalendar, isPrivateCalendar } from "./calendar";
import { controlRole, describeControl, hintOf, isField } from "./controls";
import {
  inferredRole,
  isFloating,
  isOutOfSight,
  isReplacedSelect,
  labelFor,
  standIns,
} from "./custom";
import { clip, elementAt, isRendered, parentOf, toRect } from "./dom";
import { Witness } from "./evidence";
import { contentStrings, markerStrings } from "./generators";
import { underMouse } from "./hover";
import { isLigature } from "./icons";
import { isBackdrop, markLayers } from "./layers";
import type { Listeners } from "./listeners";
import type { Entry, PageNode } from "./model";
import type { Outline } from "./outline";
import { describePart, hasClosedRoot, OPAQUE } from "./parts";
import type { Refs } from "./refs";
import { markUnread, nameTheRest, withoutWrappers } from "./tidying";
import { isConcealed, isTextInvisible } from "./visibility";
import { Break, Writer } from "./writer";

export interface Limits {
  elements: number;
  depth: number;
  text: number;
  milliseconds: number;
}

const SILENT = new Set("script style noscript template head datalist desc title".split(" "));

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
  readonly witness = new Witness();
  entries: Entry[] = [];
  modal = false;
  readonly calendarsOn: number[] = [];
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
  private readonly backdrops: Element[] = [];
  private readonly standIns = standIns(document);
  private readonly shownOnHover = underMouse("showing");
  private readonly pointedOnHover = underMouse("pointing");
  private onScreen: Set<Element> | undefined;
  private readonly began = performance.now();
  private readonly height = innerHeight;

  /** With a `reach`, what is further than that many pixels from the viewport is passed over. */
  constructor(
    private readonly refs: Refs,
    private readonly listeners: Listeners,
    private readonly limits: Limits,
    private readonly reach: number | undefined,
    private readonly mayGenerate: (element: Element) => boolean,
    readonly outline: Outline | undefined,
  ) {}

  read(): void {
    const root = document.documentElement;
    if (root) this.element(root, { depth: 0, row: false, pointer: false });
    const text = this.writer.text();
    this.entries = withoutWrappers(this.entries, text);
    this.modal = markLayers(this.entries, this.backdrops);
    this.entries = this.entries.filter(({ node }) => node.role !== "float");
    nameTheRest(this.entries, text, this.writer.segments);
    markUnread(this.entries, this.writer.segments);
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
    if (display === "none" || display === "") {
      this.hidden(element);
      return;
    }
    if (tag === "br") {
      this.writer.separate(Break.Line);
      return;
    }
    const isCell = display === "table-cell";
    if (isCell && element.previousElementSibling) this.writer.nextCell();
    if (isConcealed(element, style, box, display)) {
      this.hidden(element);
      return;
    }
    const visible = style.visibility === "visible";
    if (!visible && this.shownOnHover.has(element)) {
      this.hidden(element);
      return;
    }
    if ((tag === "select" || tag === "input") && this.isDrawnByAnother(element)) return;

    const inline = display.startsWith("inline") || display === "contents" || display === "ruby";
    const svgText = tag === "text" && element instanceof SVGElement;
    const flows = (inline || isCell || tag === "tspan") && !svgText;
    let edge = Break.None;
    if (!flows) edge = outer.row ? Break.Beside : Break.Line;
    this.writer.separate(edge);
    if (!inline && box.height > 0) this.top = box.top;

    const layer = visible && isFloating(style) ? this.floating(element, style, box) : undefined;
    if (layer?.role === "calendar") {
      this.close(layer, element, box);
      return;
    }
    const role = visible ? this.roleOf(element) : undefined;
    const showsHand = style.cursor === "pointer" || this.pointedOnHover.has(element);
    const pointer = role !== undefined || (!outer.pointer && showsHand);
    const node = visible ? this.describe(element, role, pointer, style, box) : undefined;
    if (node) this.open(node, element);
    const outlined = this.outline?.open(element, this.writer.length, outer.depth, flows && !isCell);
    const isSealed = (role && isField(role)) || /^(input|i?frame)$/.test(tag) || OPAQUE.has(tag);
    if (isSealed) {
      if (node) this.standIn(box);
      if (tag === "img" && box.width <= 160)
        this.witness.pictures.push([element, this.writer.length]);
    } else if (tag !== "select" && tag !== "textarea" && !isLigature(element, style)) {
      const wasInCell = this.writer.inCell;
      if (isCell && box.height < 160) this.writer.inCell = true;
      const sideways = display.endsWith("flex") && style.flexDirection.startsWith("row");
      const row = sideways || display.endsWith("grid") || (display === "contents" && outer.row);
      if (row) this.witness.rows.add(element);
      const inner = {
        depth: outer.depth + 1,
        row,
        pointer: pointer || outer.pointer || isLabel(element),
      };
      this.content(element, style, display, visible, inner);
      this.writer.inCell = wasInCell;
      if (visible && hasClosedRoot(element, style, box, outer.row) && !this.mayGenerate(element)) {
        const note = this.open({ role: "closed", start: 0, end: 0 }, element);
        this.standIn(box);
        note.end = this.writer.length;
      }
    }
    if (node) this.close(node, element, box);
    if (layer) this.close(layer, element, box);
    if (outlined) outlined.end = this.writer.length;
    if (!inline && box.height > 200) this.heights.push(this.writer.length, Math.round(box.bottom));
    this.writer.separate(edge);
  }

  private open(node: PageNode, element: Element): PageNode {
    this.entries.push({ element, node });
    this.opening.push(node);
    return node;
  }

  private roleOf(element: Element): string | undefined {
    if (this.standIns.has(element)) return inferredRole(element);
    const isListbox = element.getAttribute("role") === "listbox" && !isPoppedUp(element);
    return isListbox ? "listbox" : controlRole(element);
  }

  /** Whether it is a field for which a list or a label is the one control. */
  private isDrawnByAnother(element: Element): boolean {
    if (element.localName === "select") return isReplacedSelect(element);
    if (element.localName === "input" && labelFor(element as HTMLInputElement)) return true;
    if (!(element instanceof HTMLInputElement) || element.role !== "combobox") return false;
    return (
      element.value === "" && isOutOfSight(element) && [...this.standIns.values()].includes(element)
    );
  }

  /** Lists the controls that a person reaches although they are hidden. */
  private hidden(element: Element): void {
    if (!this.shownOnHover.has(element)) return;
    const inside = [element, ...element.querySelectorAll("*")].slice(0, 200);
    for (const control of inside) {
      const isTitled =
        control.matches("[title], [aria-label]") && getComputedStyle(control).cursor === "pointer";
      const role =
        controlRole(control) ?? (isTitled || this.listeners.has(control) ? "clickable" : undefined);
      if (!role || isField(role)) continue;
      const node = describeControl(control, role, this.refs.of(control));
      const caption = [control, ...control.children].some((part) => isLigature(part))
        ? ""
        : clip(control.textContent);
      if (/\p{L}/u.test(caption) && caption.length <= 80) node.name = caption;
      node.rect = undefined;
      this.writer.separate(Break.Space);
      this.open(node, control);
      this.begin(this.writer.flush());
      this.writer.placeholder();
      node.end = this.writer.length;
    }
  }

  /** Opens a node for a box that may turn out to be a dialog or a menu. */
  private floating(
    element: Element,
    style: CSSStyleDeclaration,
    box: DOMRect,
  ): PageNode | undefined {
    if (box.width < 40 || box.height < 20) return undefined;
    if (isBackdrop(element, style, box)) this.backdrops.push(element);
    if (isPrivateCalendar(element)) {
      const ref = this.refs.of(element);
      return this.open({ role: "calendar", ref, start: 0, end: 0, rect: toRect(box) }, element);
    }
    const field = holdsCalendar(element) ? fieldOf(element) : undefined;
    if (field?.value) this.calendarsOn.push(this.refs.of(field));
    return this.open({ role: "float", start: 0, end: 0 }, element);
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
      return describeControl(element, role, this.refs.of(element), box);
    }
    if (isLabel(element)) return this.describeLabel(element);
    const part = describePart(element, style, box, this.refs);
    if (part?.role === "frame") this.frames.push(element as HTMLElement);
    if (part?.role === "frame" || part?.role === "dialog") return part;
    if ((pointer || this.listeners.isTarget(element)) && this.couldBeTarget(element, box)) {
      return describeControl(element, inferredRole(element), this.refs.of(element));
    }
    if (this.listeners.editsCell(element))
      return describeControl(element, "cell", this.refs.of(element));
    return part;
  }

  /** A label is the control in place of a box that is inside it, or that is not drawn. */
  private describeLabel(label: HTMLLabelElement): PageNode | undefined {
    const field = label.control as HTMLInputElement;
    const role = controlRole(field) ?? "";
    if (!/checkbox|radio/.test(role)) {
      const isNeeded = !isRendered(field) && !field.matches("select, textarea");
      return isNeeded ? describeControl(label, "clickable", this.refs.of(label)) : undefined;
    }
    if (labelFor(field) !== label) return undefined;
    const node = describeControl(field, role, this.refs.of(field));
    return { ...node, rect: toRect(label.getBoundingClientRect()) };
  }

  /** Large containers listen for their children. */
  private couldBeTarget(element: Element, box: DOMRect): boolean {
    const area = box.width * box.height;
    return (
      area > 0 && area < (innerWidth * this.height) / 3 && !element.matches("html, body, form")
    );
  }

  private content(
    element: Element,
    style: CSSStyleDeclaration,
    display: string,
    shown: boolean,
    inner: Context,
  ) {
    const generates = shown && this.mayGenerate(element);
    if (shown && display.includes("list-item")) this.marker(element, style, generates);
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
      for (const [box, field] of standIns(element.shadowRoot)) this.standIns.set(box, field);
      return element.shadowRoot.childNodes;
    }
    const tag = element.localName;
    if (tag === "slot" && element instanceof HTMLSlotElement) {
      const assigned = element.assignedNodes();
      if (assigned.length) return assigned;
    }
    if (tag === "details" && element instanceof HTMLDetailsElement && !element.open) {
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
      `${isItem ? markerStrings(style) : ""}${contentStrings(element, style)}`,
    );
  }

  /** The text of a list item's marker. */
  private marker(element: Element, style: CSSStyleDeclaration, mayHaveContent: boolean): void {
    const content = mayHaveContent
      ? contentStrings(element, getComputedStyle(element, "::marker"))
      : "";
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
        this.entries.pop();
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

function isLabel(element: Element): element is HTMLLabelElement {
  return element.localName === "label" && Boolean((element as HTMLLabelElement).control);
}

function isPoppedUp(list: Element): boolean {
  let at: Element | null = list;
  for (let level = 0; at && level < 4; level++, at = parentOf(at)) {
    if (isFloating(getComputedStyle(at))) return true;
  }
  return false;
}

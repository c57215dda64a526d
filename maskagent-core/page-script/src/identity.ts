// What makes a control the same one after the page has drawn it anew: its position in the tree, its
// name, the row that it stands in, and the part of the application that it belongs to.

import { isRendered, parentOf, roots } from "./dom";

const ROWS = "tr, li, article, [role=row], [role=listitem]";
const FRAMEWORK = "nav, aside, header, [role=navigation], a[href]";
const NAMING = ["role", "type", "name", "href", "placeholder"];
const WORD = /[\p{L}\p{N}]+/gu;
const WORDLESS = new Set(["TEXTAREA", "SELECT", "STYLE", "SCRIPT"]);
const MAX_WORDS = 80;
/** Text further away than this many ancestors, or in a taller box, says nothing about a control. */
const NEAR_LEVELS = 4;
const NEAR_HEIGHT = 150;

export interface Identity {
  /** The tags from the root down to it. Controls of one shape are each other's neighbours. */
  shape: string;
  name: string;
  /** How many ancestors up its row is. With 0 it is its own row. */
  levels: number;
  /** The words of that row. */
  row: string;
  /** The markup calls it a row, so it stands for a record even when it is the only one. */
  isRecord: boolean;
  /** The address and the heading under which it stands. */
  section: string;
}

function collectWords(node: Node, words: string[]): string[] {
  for (let child = node.firstChild; child && words.length < MAX_WORDS; child = child.nextSibling) {
    if (child.nodeType === Node.TEXT_NODE) {
      const text = (child as Text).data.slice(0, 400);
      for (const word of text.match(WORD) ?? []) words.push(word);
    } else if (!WORDLESS.has(child.nodeName)) collectWords(child, words);
  }
  return words;
}

/** An id with a digit in it is often generated anew, or counts the rows. */
function lastingId(element: Element): string {
  const id = element.getAttribute("id") ?? "";
  return /[\d:«]/.test(id) ? "" : id;
}

function ancestor(element: Element, levels: number): Element {
  let at = element;
  for (let level = 0; level < levels; level++) at = parentOf(at) ?? at;
  return at;
}

function cached<K, V>(cache: Map<K, V>, key: K, make: () => V): V {
  let value = cache.get(key);
  if (value === undefined) {
    value = make();
    cache.set(key, value);
  }
  return value;
}

export function groupBy<T>(items: Iterable<T>, keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) cached(groups, keyOf(item), () => []).push(item);
  return groups;
}

/** Describes the page as it is at one moment. */
export class Census {
  private readonly shapes = new Map<Element, string>();
  private readonly names = new Map<Element, string>();
  private readonly texts = new Map<Element, string>();
  private readonly byTag = new Map<string, Map<string, Element[]>>();
  private readonly sections = new Map<Element | undefined, string>();
  private headings: Element[] | undefined;

  shape(element: Element): string {
    return cached(this.shapes, element, () => {
      const parent = parentOf(element);
      return `${parent ? this.shape(parent) : ""}/${element.localName}#${lastingId(element)}`;
    });
  }

  private words(element: Element): string {
    return cached(this.texts, element, () => collectWords(element, []).join(" "));
  }

  name(element: Element): string {
    return cached(this.names, element, () => this.readName(element));
  }

  private readName(element: Element): string {
    const markup = NAMING.map((name) => element.getAttribute(name) ?? "").join(" ");
    const isField = element.matches("select, textarea, [contenteditable]");
    // The text of a list with an id of its own is its value, and changes when it is used.
    const text = isField || this.isTrigger(element) ? "" : this.words(element);
    const value = element.matches("[type=radio], [type=checkbox], [type=submit], [type=button]")
      ? element.getAttribute("value")
      : "";
    const label = element.getAttribute("aria-label") ?? element.getAttribute("title");
    return `${markup} ${value ?? ""} ${text || label || element.classList[0] || ""}`;
  }

  private isTrigger(element: Element): boolean {
    return element.getAttribute("role") === "combobox" && lastingId(element) !== "";
  }

  row(element: Element, levels: number): string {
    return levels === 0 ? "" : this.words(ancestor(element, levels));
  }

  section(element: Element): string {
    if (element.closest(FRAMEWORK)) return "";
    this.headings ??= [...document.querySelectorAll("h1, h2")].slice(0, 50).filter(isRendered);
    const isAbove = (heading: Element) =>
      heading.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING;
    const heading = this.headings.findLast(isAbove);
    return cached(this.sections, heading, () => {
      const route = location.pathname + location.hash.split("?")[0];
      return `${route} ${(heading?.textContent ?? "").replace(/\(\d+\)/, "")}`;
    });
  }

  /** The rendered elements that have the shape of `model`, in the page's order. */
  shaped(shape: string, tag: string): Element[] {
    const ofTag = cached(this.byTag, tag, () => {
      const all = roots().flatMap((root) => [...root.querySelectorAll(CSS.escape(tag))]);
      return groupBy(all, (element) => this.shape(element));
    });
    const isShown = (element: Element) =>
      isRendered(element) || isRendered(ancestor(element, 1)) || isRendered(ancestor(element, 2));
    return (ofTag.get(shape) ?? []).filter(isShown);
  }

  /** The identities of all the controls of a view, in their order. */
  identify(controls: Element[]): Identity[] {
    const holders = new Set<Element>();
    for (const control of controls) {
      for (let at: Element | null = control; at && !holders.has(at); at = parentOf(at))
        holders.add(at);
    }
    const named = controls.map((element) => {
      return { element, shape: this.shape(element), name: this.name(element), levels: 0 };
    });
    const ancestors = new Ancestors(holders);
    for (const twins of groupBy(named, ({ shape, name }) => shape + name).values()) {
      const apart = levelsApart(twins.map(({ element }) => element));
      for (const twin of twins) twin.levels = Math.max(apart, ancestors.levelsToText(twin.element));
    }
    return named.map(({ element, shape, name, levels }) => ({
      shape,
      name,
      levels,
      row: this.row(element, levels),
      isRecord: ancestor(element, levels).matches(ROWS),
      section: this.section(element),
    }));
  }
}

/** How far up the ancestors of controls that look alike are still each one's own. */
function levelsApart(twins: Element[]): number {
  let levels = 0;
  for (let at = twins; twins.length > 1; levels++) {
    at = at.map((element) => parentOf(element) ?? document.documentElement);
    if (new Set(at).size < twins.length) break;
  }
  return levels;
}

/** Neighbouring controls share their ancestors, each of which is looked at once. */
class Ancestors {
  private readonly tall = new Map<Element, boolean>();
  private readonly worded = new Map<Element, boolean>();

  /** `holders` hold controls. */
  constructor(private readonly holders: Set<Element>) {}

  private isTall(box: Element): boolean {
    return cached(this.tall, box, () => box.getBoundingClientRect().height > NEAR_HEIGHT);
  }

  private hasOwnText(box: Element): boolean {
    return cached(this.worded, box, () => {
      for (let child = box.firstChild; child; child = child.nextSibling) {
        const isControls = this.holders.has(child as Element);
        if (!isControls && /[\p{L}\p{N}]/u.test(child.textContent ?? "")) return true;
      }
      return false;
    });
  }

  /** How far up a control's row is, or the nearest text that is no control's. */
  levelsToText(control: Element): number {
    const row = control.closest(ROWS);
    if (row === control) return 0;
    let at = control;
    for (let levels = 1; levels <= NEAR_LEVELS; levels++) {
      at = parentOf(at) ?? at;
      if (at === document.body || this.isTall(at)) break;
      if (at === row || (!row && this.hasOwnText(at))) return levels;
    }
    return 0;
  }
}

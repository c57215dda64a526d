// Where each short text of the page stands. `src/detect/evidence.rs` documents each field.

import { parentOf } from "./dom";
import { Headings } from "./headings";
import type { Cell, Evidence, Zone } from "./model";
import { isAvatar } from "./pictures";
import type { Segment } from "./writer";

const MAX_CELL = 200;
const MAX_COLUMNS = 60;
const ZONES: Record<string, Zone> = {
  nav: "interface",
  navigation: "interface",
  menubar: "interface",
  tablist: "interface",
  toolbar: "interface",
  button: "interface",
  label: "interface",
  legend: "interface",
  thead: "interface",
  columnheader: "interface",
  code: "code",
  pre: "code",
  kbd: "code",
  samp: "code",
};
const NAMING = ["itemprop", "data-field", "data-label", "col-id", "headers", "class"];

interface Place {
  zone: Zone;
  series: number;
  heading: string;
}

const TOP: Place = { zone: "content", series: 0, heading: "" };

function seriesWithin(outer: number, step: string): number {
  let hash = outer ^ 0x811c9dc5;
  for (let at = 0; at < step.length; at++) hash = Math.imul(hash ^ step.charCodeAt(at), 0x01000193);
  return hash >>> 0;
}

/** This is several times as fast as `classList`, which makes an object for each element. */
function firstClassOf(element: Element): string {
  return /[^ \t\n\f\r]+/.exec(element.getAttribute("class") ?? "")?.[0] ?? "";
}

function zoneOf(element: Element): Zone {
  const isMailLink = element.localName === "a" && element.matches("[href^='mailto:']");
  if (isMailLink) return "mailLink";
  const kind = element.getAttribute("role") ?? element.localName;
  return (Object.hasOwn(ZONES, kind) && ZONES[kind]) || "content";
}

function namesOf(element: Element): string {
  const parent = element.parentElement;
  const named = parent?.childElementCount === 1 ? [element, parent] : [element];
  const names: string[] = [];
  for (const one of named) {
    const present = one.getAttributeNames();
    for (const name of NAMING) if (present.includes(name)) names.push(one.getAttribute(name) ?? "");
  }
  return names.filter(Boolean).join(" ").slice(0, MAX_CELL);
}

/** Whether an element is a small disc or tile that is drawn around a person's initials. */
function holdsInitials(element: Element | null): boolean {
  if (!element) return false;
  if (/avatar|initials/i.test(element.getAttribute("class") ?? "")) return true;
  const { width, height } = element.getBoundingClientRect();
  if (width < 14 || width > 160 || Math.abs(width - height) > 3) return false;
  return (
    Number.parseFloat(getComputedStyle(element).borderTopLeftRadius) >= Math.min(width / 3, 25)
  );
}

export class Witness {
  /** The elements whose children stand side by side. */
  readonly rows = new Set<Element>();
  /** Each picture, with the offset at which it stands. */
  readonly pictures: [Element, number][] = [];
  private readonly places = new Map<Element, Place>();
  private readonly headings = new Headings();
  private readonly texts = new Map([["", 0]]);

  private columnOf(cell: Element, row: Element): number {
    // A grid may hold the cells of all its rows.
    if (row.childElementCount > MAX_COLUMNS) return Math.round(cell.getBoundingClientRect().left);
    let column = 0;
    for (let at = cell.previousElementSibling; at; at = at.previousElementSibling) column++;
    return column;
  }

  private placeOf(element: Element | null): Place {
    if (!element) return TOP;
    const known = this.places.get(element);
    if (known) return known;
    const parent = parentOf(element);
    const outer = this.placeOf(parent);
    const tag = element.localName;
    const isCell = parent !== null && (tag === "td" || tag === "th" || this.rows.has(parent));
    // The class of a row often tells no more than whether it is odd or even.
    const kind = tag === "tr" || tag === "li" ? "" : firstClassOf(element);
    const column = isCell ? this.columnOf(element, parent) : "";
    const zone = outer.zone === "content" ? zoneOf(element) : outer.zone;
    const heading = isCell && zone !== "interface" ? this.headings.above(element) : undefined;
    const series = seriesWithin(outer.series, `${tag} ${kind} ${column}`);
    const place = { zone, series, heading: heading ?? outer.heading };
    this.places.set(element, place);
    return place;
  }

  private indexOf(text: string): number {
    if (!this.texts.has(text)) this.texts.set(text, this.texts.size);
    return this.texts.get(text) ?? 0;
  }

  private cell(holder: Element, start: number, end: number, text: string): Cell {
    const { zone, series, heading } = this.placeOf(holder);
    const isInitials =
      end - start <= 3 &&
      /^\p{Lu}+$/u.test(text.slice(start, end)) &&
      (holdsInitials(holder) || holdsInitials(holder.parentElement));
    const names = this.indexOf(namesOf(holder));
    return [start, end, isInitials ? "avatar" : zone, series, this.indexOf(heading), names];
  }

  evidence(text: string, segments: Segment[]): Evidence {
    const cells: Cell[] = [];
    const standsApart = (start: number, end: number) =>
      !/\p{Ll} $/u.test(text.slice(Math.max(start - 2, 0), start)) ||
      !/^ \p{Ll}/u.test(text.slice(end, end + 2));
    for (let index = 0; index < segments.length; index++) {
      const { source, start } = segments[index] as Segment;
      const holder = source.parentElement;
      if (!holder || source instanceof Element) continue;
      // A framework may write "Keller", ", " and "Ann" as three nodes.
      while (segments[index + 1]?.source.previousSibling === segments[index]?.source) {
        if (!(segments[index + 1]?.source instanceof Text)) break;
        index++;
      }
      const { end } = segments[index] as Segment;
      const isInProse = holder.localName === "p" && holder.childElementCount > 0;
      const isWanted = holder.localName === "code" || (!isInProse && standsApart(start, end));
      if (end - start <= MAX_CELL && isWanted) cells.push(this.cell(holder, start, end, text));
    }
    for (const [picture, at] of this.pictures) {
      if (isAvatar(picture, getComputedStyle(picture))) cells.push([at, at, "avatar", 0, 0, 0]);
    }
    cells.sort((a, b) => a[0] - b[0] || a[1] - b[1]);
    return { cells, texts: [...this.texts.keys()] };
  }
}

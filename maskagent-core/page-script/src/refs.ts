// Gives elements the numbers by which the core and the model name them.
//
// A ref means the control that the model saw, and not a node of the DOM. Pages replace their nodes
// on each change, or reuse a node for another row. So a ref moves to the element that is
// unmistakably the same, and dies when there is doubt.

import { focused } from "./dom";
import { Census, groupBy, type Identity } from "./identity";

/** A control as a view showed it. */
interface Sighting extends Identity {
  ref: number;
  element: Element;
  /** All controls of its shape in that view, itself among them. */
  neighbours: Sighting[];
}

const textOf = ({ name, row }: Pick<Identity, "name" | "row">) => `${name}\n${row}`;
const wordsOf = ({ name, row }: Pick<Identity, "name" | "row">) => (row || name).trim().split(/ +/);

function lookAgain(sighting: Sighting, census: Census, element = sighting.element) {
  return { name: census.name(element), row: census.row(element, sighting.levels) };
}

function isUnchanged(sighting: Sighting, census: Census): boolean {
  return sighting.element.isConnected && textOf(lookAgain(sighting, census)) === textOf(sighting);
}

/** Works out what has become of a set of neighbours. */
class Succession {
  private readonly before: Map<string, Sighting[]>;
  /** By the levels of the rows, and then by text. */
  private readonly now = new Map<number, Map<string, Element[]>>();
  /** For each word, how many different rows had it. */
  private readonly rowsWith = new Map<string, number>();
  private readonly rowCount: number;
  private readonly changedCount: number;

  constructor(
    neighbours: Sighting[],
    private readonly census: Census,
  ) {
    this.before = groupBy(neighbours, textOf);
    const rows = new Set(neighbours.map((sighting) => wordsOf(sighting).join(" ")));
    for (const word of [...rows].flatMap((row) => [...new Set(row.split(" "))])) {
      this.rowsWith.set(word, (this.rowsWith.get(word) ?? 0) + 1);
    }
    this.rowCount = rows.size;
    this.changedCount = neighbours.filter((sighting) => !isUnchanged(sighting, census)).length;
  }

  private lookAlikes(sighting: Sighting): Element[] {
    let byText = this.now.get(sighting.levels);
    if (!byText) {
      const elements = this.census.shaped(sighting.shape, sighting.element.localName);
      byText = groupBy(elements, (element) => textOf(lookAgain(sighting, this.census, element)));
      this.now.set(sighting.levels, byText);
    }
    return byText.get(textOf(sighting)) ?? [];
  }

  /** The element that now reads as the control did. Equal ones must all still be there. */
  successor(sighting: Sighting): Element | undefined {
    const before = this.before.get(textOf(sighting)) ?? [];
    const now = this.lookAlikes(sighting);
    const found = now.length === before.length ? now[before.indexOf(sighting)] : undefined;
    if (found) return this.census.section(found) === sighting.section ? found : undefined;
    // A page that replaces a field while it is typed into hands the focus on to the new one.
    const heir = focused();
    const isHeir =
      heir?.matches("input:not([type=checkbox], [type=radio]), textarea") &&
      !sighting.element.isConnected &&
      sighting.neighbours.every((other) => other === sighting || other.name !== sighting.name) &&
      this.census.shape(heir) === sighting.shape &&
      this.census.name(heir) === sighting.name &&
      this.census.section(heir) === sighting.section &&
      !sighting.isRecord;
    return isHeir && heir ? heir : undefined;
  }

  /** Whether an element that reads differently has been given to another row, and not just updated. */
  isReused(sighting: Sighting): boolean {
    const isOneOfMany = this.rowCount > 1 && (sighting.row !== "" || this.changedCount > 1);
    if (!isOneOfMany && !sighting.isRecord) return false;
    const now = lookAgain(sighting, this.census);
    const isAnothersRow = now.row !== sighting.row && this.before.has(textOf(now));
    const telling = wordsOf(sighting).filter((word) => this.rowsWith.get(word) === 1);
    const present = new Set(wordsOf(now));
    const kept = telling.filter((word) => present.has(word));
    const isSingleCaption = sighting.row === "" && this.changedCount === 1 && this.rowCount === 1;
    const hasLostThem = kept[0] !== telling[0] || 2 * kept.length < telling.length;
    return isAnothersRow || (hasLostThem && !isSingleCaption);
  }
}

/** Numbers for elements. The core hands out the range, so that no two frames share a number. */
export class Refs {
  next = 1;
  private readonly numbers = new WeakMap<Element, number>();
  private readonly elements = new Map<number, WeakRef<Element>>();
  private readonly sightings = new Map<number, Sighting>();
  private readonly cleanup = new FinalizationRegistry<number>((ref) => {
    if (!this.elements.get(ref)?.deref()) this.elements.delete(ref);
  });

  of(element: Element): number {
    return this.numbers.get(element) ?? this.assign(this.next++, element);
  }

  private assign(ref: number, element: Element): number {
    this.numbers.set(element, ref);
    this.elements.set(ref, new WeakRef(element));
    this.cleanup.register(element, ref);
    return ref;
  }

  known(element: Element): number | undefined {
    return this.numbers.get(element);
  }

  /** Whether a view has shown it as a control. */
  isListed(element: Element): boolean {
    return this.sightings.has(this.numbers.get(element) ?? 0);
  }

  element(ref: number): Element | undefined {
    const sighting = this.sightings.get(ref);
    if (sighting) {
      const census = new Census();
      if (!isUnchanged(sighting, census)) this.follow(sighting.neighbours, census);
    }
    return this.bound(ref);
  }

  /** The element that has this ref, without a look at whether it is still the same control. */
  bound(ref: number | undefined): Element | undefined {
    const element = this.elements.get(ref ?? 0)?.deref();
    return element?.isConnected ? element : undefined;
  }

  /** Notes what the controls of a view look like. */
  remember(controls: Element[], census: Census): void {
    const sightings = census.identify(controls).map((identity, index): Sighting => {
      const element = controls[index] as Element;
      return { ...identity, ref: this.of(element), element, neighbours: [] };
    });
    for (const neighbours of groupBy(sightings, ({ shape }) => shape).values()) {
      for (const sighting of neighbours) {
        sighting.neighbours = neighbours;
        this.sightings.set(sighting.ref, sighting);
      }
    }
  }

  /** Brings every ref up to date, before the page is read again. */
  followAll(census: Census): void {
    const changed = [...this.sightings.values()].filter((seen) => !isUnchanged(seen, census));
    for (const neighbours of new Set(changed.map((seen) => seen.neighbours))) {
      this.follow(neighbours, census);
    }
    for (const { ref, element } of changed) if (!element.isConnected) this.sightings.delete(ref);
  }

  private follow(neighbours: Sighting[], census: Census): void {
    const succession = new Succession(neighbours, census);
    const changed = neighbours.filter(
      (sighting) => this.sightings.get(sighting.ref) === sighting && !isUnchanged(sighting, census),
    );
    const moves = changed.map((sighting) => ({ sighting, to: succession.successor(sighting) }));
    const taken = new Set(moves.map(({ to }) => to));
    const leaving = moves.filter(({ sighting, to }) => {
      const { element } = sighting;
      return element.isConnected && (to || taken.has(element) || succession.isReused(sighting));
    });
    for (const { sighting } of leaving) {
      this.numbers.delete(sighting.element);
      this.elements.delete(sighting.ref);
      this.sightings.delete(sighting.ref);
    }
    for (const { sighting, to } of moves) {
      if (!to || this.isListed(to)) continue;
      this.numbers.delete(sighting.element);
      sighting.element = to;
      this.assign(sighting.ref, to);
      this.sightings.set(sighting.ref, sighting);
    }
  }
}

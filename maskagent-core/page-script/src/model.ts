// What the script reports. `src/page/snapshot.rs` reads the same shapes.
// Offsets are in UTF-16 units, and lengths in CSS pixels from the frame's viewport.

export type Rect = [x: number, y: number, width: number, height: number];

export interface FieldFacts {
  type: string;
  autocomplete: string;
  name: string;
  id: string;
  class: string;
  label: string;
  placeholder: string;
  nearby: string;
  group: string;
  concealed: boolean;
  search: boolean;
  login: boolean;
}

export interface Choice {
  label: string;
  value: string;
  /** The label of its `<optgroup>`. */
  group?: string;
  selected?: boolean;
  disabled?: boolean;
}

export interface Field {
  facts: FieldFacts;
  value: string;
  options?: Choice[];
  maxLength?: number;
  minLength?: number;
  pattern?: string;
}

/** An element worth a mention, and the stretch of the page's text that it holds. */
export interface PageNode {
  role: string;
  start: number;
  end: number;
  ref?: number;
  name?: string;
  /** The id and classes of a control that has no name. */
  hint?: string;
  /** Of a control that has no name: the stretch of the page's text that says what it is for. */
  labelAt?: [start: number, end: number];
  /** Of a list that is no `<select>`: what it asks for. */
  facts?: FieldFacts;
  /** Of a radio button or an option: the name of its group. */
  group?: string;
  href?: string;
  level?: number;
  states?: string[];
  rect?: Rect;
  field?: Field;
}

/** A node while the page is being read. */
export interface Entry {
  element: Element;
  node: PageNode;
}

/** A rendered element, and the stretch of the page's text that it holds. */
export interface Tag {
  name: string;
  start: number;
  end: number;
  depth: number;
  inline: boolean;
  attributes: [name: string, value: string][];
  /** Of a `<pre>`: how far each line that has text is indented. */
  indents?: number[];
  ref?: number;
}

export type Zone = "content" | "interface" | "code" | "avatar" | "mailLink";

/** A short text that stands by itself. Its heading and its names are indexes into `texts`. */
export type Cell = [
  start: number,
  end: number,
  zone: Zone,
  series: number,
  heading: number,
  names: number,
];

export interface Evidence {
  cells: Cell[];
  texts: string[];
}

export interface Place {
  /** Tells this document from every other, including a reload of it. */
  document: string;
  /** Names the entry of the history, which a page adds to when it goes on without loading. */
  entry: string;
  url: string;
  origin: string;
  /** It has the origin of the frame around it. */
  inherits: boolean;
}

export interface Snapshot {
  place: Place;
  title: string;
  /** The visible text in reading order, with a newline between blocks and a tab between cells. */
  text: string;
  nodes: PageNode[];
  /** Where the short texts stand. */
  evidence: Evidence;
  /** Every rendered element, parents first, if an outline was asked for. */
  tags: Tag[];
  /** Pairs of an offset and the height at which it stands. */
  heights: number[];
  viewport: [width: number, height: number];
  /** How far the page can still scroll up and down. */
  scroll: [up: number, down: number];
  /** Something too far above, or below, was passed over. */
  skipped: [above: boolean, below: boolean];
  /** The text of the whole page if something was passed over, to learn values from. */
  rest: string;
  /** Filled fields that are not among the nodes, to learn values from. */
  otherFields: Field[];
  /** A dialog blocks all that is not marked as being in front. */
  modal: boolean;
  /** The filled fields on which a calendar is open, by ref. */
  calendarsOn: number[];
  /** The browser shows a PDF in place of a page. */
  isPdf: boolean;
  /** The limit at which reading stopped. */
  limit?: string;
  nextRef: number;
}

// Joins text nodes into the text that a reader sees.

export enum Break {
  None,
  Space,
  /** Between boxes side by side. It is dropped if their text touches. */
  Beside,
  Line,
}

/** Where a text node's characters stand in the page's text. */
export interface Segment {
  /** A text node, or the element that generated the text. */
  source: Text | Element;
  start: number;
  end: number;
  keepsLines: boolean;
}

const range = document.createRange();

function boxesOf(node: Text): DOMRectList {
  range.selectNodeContents(node);
  return range.getClientRects();
}

/** The space between two text nodes on one line, or undefined if they are on different lines. */
function distance(before: Text, after: Text): number | undefined {
  const boxes = boxesOf(before);
  const left = boxes[boxes.length - 1];
  const right = boxesOf(after)[0];
  if (!left || !right || right.top >= left.bottom || left.top >= right.bottom) return undefined;
  const gap = Math.max(right.left - left.right, left.left - right.right);
  // Text that runs far into the next has been cut off at the edge of its cell.
  return gap < -left.height / 2 && before.length > 3 ? Number.POSITIVE_INFINITY : gap;
}

/** Collapses white space as the browser does. `measure.ts` follows the same rule. */
export function collapse(data: string, keepsLines: boolean): string {
  if (!keepsLines) return data.replace(/\s{2,}|[^\S ]/g, " ");
  return data.replace(/\s+/g, (space) => (space.includes("\n") ? "\n" : " "));
}

export class Writer {
  length = 0;
  readonly segments: Segment[] = [];
  /** Inside a table cell, line breaks would tear the row apart. */
  inCell = false;
  private readonly parts: string[] = [];
  private pending = Break.None;
  private atEdge = true;
  private last: Text | undefined;

  separate(kind: Break): void {
    const allowed = this.inCell && kind > Break.Space ? Break.Space : kind;
    if (allowed > this.pending) this.pending = allowed;
  }

  /** Starts the next cell of a row, even if the one before was empty. */
  nextCell(): void {
    if (this.pending === Break.Line) this.flush();
    this.pending = Break.None;
    this.push("\t");
    this.atEdge = true;
  }

  /** Writes the pending break, and returns the offset at which what follows begins. */
  flush(): number {
    if (this.pending === Break.Line) {
      if (this.length && this.parts.at(-1) !== "\n") this.push("\n");
      this.atEdge = true;
    } else if (this.pending !== Break.None && !this.atEdge) {
      this.push(this.pending === Break.Beside ? "\t" : " ");
      this.atEdge = true;
    }
    this.pending = Break.None;
    return this.length;
  }

  /** Writes a stand-in for an element without text, so that its neighbours do not join up. */
  placeholder(): void {
    this.flush();
    this.push("\ufffc");
    this.atEdge = false;
    this.last = undefined;
  }

  /** Writes text, and returns the offset at which it begins. */
  write(source: Text | Element, data: string, keepsLines: boolean): number {
    const collapsed = collapse(data, keepsLines);
    const text = collapsed.trim();
    if (/^\s/.test(collapsed)) this.separate(collapsed[0] === "\n" ? Break.Line : Break.Space);
    if (!text) return -1;
    const node = source instanceof Text ? source : undefined;
    // Preformatted text spells out its own spaces.
    const isSpelled = keepsLines && this.pending !== Break.Beside;
    if (node && this.last && !this.atEdge && !isSpelled) this.judgeGap(this.last, node, text);
    const start = this.flush();
    this.push(text);
    this.segments.push({ source, start, end: this.length, keepsLines });
    this.atEdge = false;
    this.last = node;
    if (/\s$/.test(collapsed)) this.separate(collapsed.endsWith("\n") ? Break.Line : Break.Space);
    return start;
  }

  /** Markup does not say whether two pieces read as one word. Their positions do. */
  private judgeGap(last: Text, node: Text, text: string): void {
    const touching = this.pending === Break.None && last.parentNode !== node.parentNode;
    if (!(touching && /^[\p{L}\p{N}]/u.test(text)) && this.pending !== Break.Beside) return;
    const gap = distance(last, node);
    if (gap !== undefined && gap < 1.5) {
      const spaced = /\s$/.test(last.data) || /^\s/.test(node.data);
      this.pending = spaced ? Break.Space : Break.None;
    } else if (gap !== undefined) {
      this.pending = gap < 9 || this.inCell ? Break.Space : Break.Beside;
    } else if (!touching) {
      this.pending = Break.Line;
    }
  }

  private push(text: string): void {
    this.parts.push(text);
    this.length += text.length;
  }

  text(): string {
    return this.parts.join("");
  }
}

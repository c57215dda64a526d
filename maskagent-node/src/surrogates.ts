// Carries lone surrogates, which Rust strings cannot hold, through the core and back. Each travels
// as the private-use character that the Python package has for it.

const SHIFT = 0x10f800 - 0xd800;
const LONE = /\p{Surrogate}/gu;
const STAND_IN = /[\u{10f800}-\u{10ffff}]/gu;

/** A text that has lone surrogates. A stand-in is one unit longer, which moves the offsets. */
export class Carried {
  readonly text: string;
  readonly #places: number[] = [];

  constructor(original: string) {
    this.text = original.replace(LONE, (lone, at) => {
      this.#places.push(at);
      return String.fromCodePoint(lone.charCodeAt(0) + SHIFT);
    });
  }

  /** Counts the leading places for which `holds` is true, by binary search. */
  #count(holds: (place: number, index: number) => boolean): number {
    let low = 0;
    let high = this.#places.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (holds(this.#places[middle] ?? 0, middle)) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  toCore(offset: number): number {
    return offset + this.#count((place) => place < offset);
  }

  fromCore(offset: number): number {
    return offset - this.#count((place, index) => place + index < offset);
  }
}

export function uncarry(text: string): string {
  return text.replace(STAND_IN, (standIn) =>
    String.fromCharCode((standIn.codePointAt(0) ?? 0) - SHIFT),
  );
}

// Gives elements the numbers by which the core and the model name them.

/** Numbers for elements. The core hands out the range, so that no two frames share a number. */
export class Refs {
  next = 1;
  private readonly numbers = new WeakMap<Element, number>();
  private readonly elements = new Map<number, WeakRef<Element>>();
  private readonly cleanup = new FinalizationRegistry<number>((ref) => this.elements.delete(ref));

  of(element: Element): number {
    let ref = this.numbers.get(element);
    if (ref === undefined) {
      ref = this.next++;
      this.numbers.set(element, ref);
      this.elements.set(ref, new WeakRef(element));
      this.cleanup.register(element, ref);
    }
    return ref;
  }

  known(element: Element): number | undefined {
    return this.numbers.get(element);
  }

  element(ref: number): Element | undefined {
    const element = this.elements.get(ref)?.deref();
    return element?.isConnected ? element : undefined;
  }
}

// A window's view of a record. The storage owns the record, so a change is made to what it holds now.

import { type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { exclusively } from "./storage.js";

/** Both are called while no other window uses the storage. */
export interface Store<T> {
  load(): Promise<T>;
  /** Resolves to whether it was stored. */
  save(changed: T, old: T): Promise<boolean>;
}

export class Mirror<T> {
  readonly #store: Store<T>;
  readonly #shown: Signal<T>;
  /** How many changes are shown and not stored yet. */
  #pending = 0;
  /** What the storage had no room for. This window goes on from it. */
  #unsaved: { value: T } | undefined;

  constructor(initial: T, store: Store<T>) {
    this.#store = store;
    this.#shown = signal(initial);
  }

  get shown(): ReadonlySignal<T> {
    return this.#shown;
  }

  refresh(): Promise<void> {
    return exclusively(async () => {
      const stored = await this.#store.load();
      if (this.#pending === 0 && !this.#unsaved) this.#shown.value = stored;
    });
  }

  /** `change` is called twice: at once for what is shown, and then for what is stored. */
  change(change: (old: T) => T): Promise<void> {
    this.#shown.value = change(this.#shown.peek());
    this.#pending++;
    return exclusively(async () => {
      let latest = this.#shown.peek();
      try {
        latest = this.#unsaved ? this.#unsaved.value : await this.#store.load();
        const changed = change(latest);
        this.#unsaved = (await this.#store.save(changed, latest)) ? undefined : { value: changed };
        latest = changed;
      } finally {
        if (--this.#pending === 0) this.#shown.value = latest;
      }
    });
  }
}

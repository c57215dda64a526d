// Sliders and steppers without an input. ARIA has them all follow the arrow keys.

import { nextTask, pause } from "./dom";
import { pressKey } from "./imitate";

const MAX_PRESSES = 3000;

/** Moves a slider as near to `wanted` as its steps allow. */
export async function slideTo(current: () => Element | undefined, wanted: number): Promise<void> {
  const value = () => Number(current()?.getAttribute("aria-valuenow"));
  const isUpright = current()?.matches("[aria-orientation=vertical], [role=spinbutton]");
  let keys = isUpright ? ["ArrowDown", "ArrowUp"] : ["ArrowLeft", "ArrowRight"];
  let takesPages = true;
  /** Returns by how much the key moved it. */
  const step = async (key: string | undefined) => {
    const [slider, before] = [current() as HTMLElement | undefined, value()];
    slider?.focus();
    if (slider && key) pressKey(slider, key);
    await nextTask();
    if (value() === before) await pause(40);
    return value() - before;
  };
  const end = performance.now() + 20_000;
  let mayTurnRound = true;
  for (let presses = 0; presses < MAX_PRESSES && performance.now() < end; presses++) {
    const missing = wanted - value();
    if (!missing) return;
    if (takesPages) {
      const moved = await step(missing > 0 ? "PageUp" : "PageDown");
      takesPages = moved * missing > 0 && Math.abs(missing) >= 2 * Math.abs(moved);
      continue;
    }
    const moved = await step(keys[Number(missing > 0)]);
    if (moved * missing > 0 && Math.abs(moved) <= Math.abs(missing)) continue;
    // It runs from right to left, or it has stepped over the value or come to its end.
    if (moved * missing > 0 || !mayTurnRound) return;
    keys = keys.toReversed();
    mayTurnRound = false;
  }
}

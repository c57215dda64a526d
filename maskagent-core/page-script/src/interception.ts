// Stops a click that would land on another element than the one it was aimed at. The page can move
// between the aiming and the press.

const EVENTS = "pointerdown mousedown pointerup mouseup click dblclick auxclick contextmenu";
/** After this many milliseconds, the mouse is the user's again. */
const PATIENCE = 3000;

let watching: AbortController | undefined;
let hasMissed = false;

/** Watches the next press. `targets` gives the elements that it may land on by then. */
export function expectClick(targets: () => Element[]): true {
  watching?.abort();
  watching = new AbortController();
  hasMissed = false;
  let pressed: Element | undefined;
  const check = (event: Event) => {
    if (!event.isTrusted) return;
    const path = event.composedPath();
    if (event.type === "pointerdown" && !pressed && !hasMissed) {
      pressed = targets().find((target) => path.includes(target));
      hasMissed = pressed === undefined;
    } else if (event.type === "click" && pressed && path.includes(pressed)) {
      // The press itself has made the page give this element to another row.
      const now = targets();
      hasMissed ||= now.length > 0 && !now.includes(pressed);
      watching?.abort();
    }
    if (!hasMissed) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  const signal = AbortSignal.any([watching.signal, AbortSignal.timeout(PATIENCE)]);
  for (const type of EVENTS.split(" ")) addEventListener(type, check, { capture: true, signal });
  return true;
}

/** Ends the watch, and returns whether the click was stopped. */
export function clickMissed(): boolean {
  watching?.abort();
  return hasMissed;
}

// These run in a frame's isolated world. Chrome copies each by its text, so it may use nothing else here.

declare const maskagent:
  | {
      handle(request: string): Promise<string>;
      node(ref: number): Node | undefined;
      note(...nodes: Node[]): void;
    }
  | undefined;

export function isInstalled(): boolean {
  // A page element with the id "maskagent" is a global of that name too, so a method is checked.
  return typeof maskagent === "object" && typeof maskagent.note === "function";
}

interface World {
  /** When the person at the browser last pressed a key or a button in this frame. */
  maskagentInput?: number;
}

export function lastInput(): number {
  const time = (self as World).maskagentInput;
  return typeof time === "number" ? time : 0;
}

/** Resolves to `false` where the page script is not installed yet. */
export function handle(request: string): Promise<string | { failure: string }> | false {
  if (typeof maskagent !== "object" || typeof maskagent.note !== "function") return false;
  const world = self as World;
  if (typeof world.maskagentInput !== "number") {
    world.maskagentInput = 0;
    const note = (event: Event) => {
      if (event.isTrusted) world.maskagentInput = Date.now();
    };
    for (const type of ["pointerdown", "pointerup", "keydown"]) addEventListener(type, note, true);
  }
  return maskagent.handle(request).catch((error) => ({ failure: String(error) }));
}

export function noteClosedRoots(): true {
  const roots: ParentNode[] = [document];
  for (const root of roots) {
    for (const element of root.querySelectorAll("*")) {
      // Firefox gives an extension the root as a property, and Chrome through a function.
      const inner = chrome.dom
        ? element instanceof HTMLElement && chrome.dom.openOrClosedShadowRoot(element)
        : (element as { openOrClosedShadowRoot?: ShadowRoot }).openOrClosedShadowRoot;
      if (inner) roots.push(inner);
      if (inner && !element.shadowRoot) maskagent?.note(inner);
    }
  }
  return true;
}

/**
 * A frame's place in the tree of frames, such as "0/2": this one's, or with `ref` that of the one
 * in that element. A frame in a shadow root has none.
 */
export function pathOf(ref: number | null): string | false {
  const element =
    ref === null ? undefined : (maskagent?.node(ref) as HTMLIFrameElement | undefined);
  let frame = ref === null ? window : element?.contentWindow;
  const path: number[] = [];
  for (; frame && frame !== frame.top; frame = frame.parent) {
    const { parent } = frame;
    path.unshift(Array.from({ length: parent.length }, (_, index) => parent[index]).indexOf(frame));
  }
  return Boolean(frame) && !path.includes(-1) && path.join("/");
}

/** The address one step away in the history. Of another site's, only the referrer is known. */
export function neighbour(step: number): string | false {
  type Entry = { index: number; url: string | null };
  const { navigation } = window as unknown as {
    navigation: { currentEntry: Entry | null; entries(): Entry[] };
  };
  const url = navigation.entries()[(navigation.currentEntry?.index ?? Number.NaN) + step]?.url;
  return url ?? (step < 0 && history.length > 1 && document.referrer);
}

export function go(step: number): true {
  // Reloading the answer to a form would send the form again, and perhaps pay twice.
  if (step === 0 && !location.hash) location.replace(location.href);
  else history.go(step);
  return true;
}

export function isPdf(): boolean {
  return document.contentType === "application/pdf";
}

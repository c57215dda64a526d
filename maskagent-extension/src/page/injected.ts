// These run in a frame's isolated world. Chrome copies each by its text, so it may use nothing else here.

interface World {
  maskagent?: { selectorFor?(element: Element): string; handle?(request: string): unknown };
  /** Ends every mode and takes the tint off. */
  maskagentLeave?(): void;
  /** Ends the picker or the edit mode. */
  maskagentMode?: AbortController;
}

export function hasPageScript(): boolean {
  return typeof (self as World).maskagent?.selectorFor === "function";
}

export function endMode(): void {
  (self as World).maskagentMode?.abort?.();
}

/** Makes the frame leave its modes when the panel's port closes, which a crash does too. */
export function leaveWithPanel(): void {
  const world = self as World;
  if (typeof world.maskagentLeave === "function") return;
  const leave = () => {
    world.maskagentMode?.abort?.();
    world.maskagent?.handle?.(JSON.stringify({ op: "showMasked", targets: [] }));
  };
  world.maskagentLeave = leave;
  chrome.runtime.onConnect.addListener((port) => port.onDisconnect.addListener(leave));
  // A page that waits in the history hears nothing of the port, and may come back.
  addEventListener("pagehide", leave);
}

export function leave(): void {
  const world = self as World;
  if (typeof world.maskagentLeave === "function") world.maskagentLeave();
}

/** Outlines what is under the mouse or has the focus, until the user clicks, or presses Enter or Escape. */
export function pick(): Promise<{ target: string; tag: string } | false> {
  const world = self as World;
  const mode = new AbortController();
  world.maskagentMode = mode;
  const box = document.createElement("div");
  box.popover = "manual";
  box.style.cssText = `position: fixed; inset: auto; margin: 0; padding: 0; box-sizing: border-box;
    pointer-events: none; border: 2px solid #0d9488; border-radius: 3px; background: #14b8a633`;
  let chosen: Element | undefined;

  function outline(element: unknown): void {
    chosen = element instanceof Element && !element.matches("iframe, frame") ? element : undefined;
    chosen = chosen?.closest("svg, select") ?? chosen;
    if (!chosen) {
      box.remove();
      return;
    }
    const { left, top, width, height } = chosen.getBoundingClientRect();
    Object.assign(box.style, {
      left: `${left}px`,
      top: `${top}px`,
      width: `${width}px`,
      height: `${height}px`,
    });
    if (box.isConnected) return;
    document.documentElement.append(box);
    box.showPopover();
  }

  return new Promise((resolve) => {
    const take = () => {
      const target = chosen && world.maskagent?.selectorFor?.(chosen);
      if (target) resolve({ target, tag: chosen?.localName ?? "" });
    };
    const swallow = (event: Event) => {
      event.preventDefault();
      event.stopImmediatePropagation();
    };
    // A page can make events of its own, and must not choose for the user.
    const on = (types: string, listener: (event: Event) => void) => {
      for (const type of types.split(" ")) {
        addEventListener(type, (event) => event.isTrusted && listener(event), {
          capture: true,
          signal: mode.signal,
        });
      }
    };
    on("pointermove pointerdown focusin", (event) => outline(event.composedPath()[0]));
    on("pointerout", (event) => outline((event as PointerEvent).relatedTarget));
    on("scroll", () => outline(chosen));
    on("click", take);
    on("pointerdown pointerup mousedown mouseup click", swallow);
    on("keydown", (event) => {
      const { key } = event as KeyboardEvent;
      if (key !== "Enter" && key !== "Escape") return;
      swallow(event);
      if (key === "Enter") take();
      else mode.abort();
    });
    mode.signal.addEventListener("abort", () => {
      box.remove();
      resolve(false);
    });
  });
}

/** Lets the user change the page's text, until Escape. */
export function edit(): Promise<false> {
  const mode = new AbortController();
  (self as World).maskagentMode = mode;
  const before = document.designMode;
  document.designMode = "on";
  addEventListener("keydown", ({ key }) => key === "Escape" && mode.abort(), {
    capture: true,
    signal: mode.signal,
  });
  return new Promise((resolve) =>
    mode.signal.addEventListener("abort", () => {
      document.designMode = before;
      resolve(false);
    }),
  );
}

export function selection(): string {
  return String(getSelection()).trim();
}

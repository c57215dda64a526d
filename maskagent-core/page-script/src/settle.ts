// Waits for a page to come to rest after an action.

let hasAskedForDownload = false;
const { navigation } = window as { navigation?: EventTarget };
navigation?.addEventListener("navigate", (event) => {
  hasAskedForDownload ||= (event as { downloadRequest?: string | null }).downloadRequest !== null;
});

export interface Settled {
  calm: boolean;
  waited: number;
  /** A link has asked for a download since the last wait, of which the browser may not have told yet. */
  downloading: boolean;
}

/** Waits until the document has not changed for `quiet` milliseconds, or `most` have passed. */
export function settle(quiet: number, most: number): Promise<Settled> {
  const began = performance.now();
  let changed = began;
  const observer = new MutationObserver(() => {
    changed = performance.now();
  });
  observer.observe(document, {
    subtree: true,
    childList: true,
    attributes: true,
    characterData: true,
  });
  const isMoving = (animation: Animation) =>
    animation.playState === "running" &&
    Number(animation.effect?.getComputedTiming().endTime) < 2000;
  return new Promise((resolve) => {
    const check = () => {
      const now = performance.now();
      const still = now - changed >= quiet && document.readyState !== "loading";
      const calm = still && !document.getAnimations().some(isMoving);
      if (!calm && now - began < most) {
        setTimeout(check, 10);
        return;
      }
      observer.disconnect();
      resolve({ calm, waited: Math.ceil(now - began), downloading: hasAskedForDownload });
      hasAskedForDownload = false;
    };
    setTimeout(check, quiet);
  });
}

// The part of the platform that is the same in every browser build.

import type { Platform } from "../engine.js";

/** What the two builds for browsers share. */
export const web: Omit<Platform, "load"> = {
  environment: {},
  fetchDirect: (url, init) => fetch(url, init),
  // The path is on the browser's machine, which may be another.
  locate: async (path) => path,
};

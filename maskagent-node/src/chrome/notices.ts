// What an action led to outside its page: downloads, and a site's prompt for a password.

import { pause } from "../waiting.js";

/** In milliseconds: for a download to begin once a link has asked for it, and for one to end. */
const BEGIN_TIME = 1500;
const END_TIME = 20_000;
const STATES = { in_progress: "begun", complete: "completed", interrupted: "canceled" };

/** Those since `began`. Without the permission `downloads`, there are none to be seen. */
export async function downloadsSince(began: number, isExpected: boolean): Promise<object[]> {
  if (!chrome.downloads) return [];
  const search = () => chrome.downloads.search({ startedAfter: new Date(began).toISOString() });
  const since = Date.now();
  let found = await search();
  const isPending = () =>
    found.length > 0
      ? found.some(({ state }) => state === "in_progress") && Date.now() < since + END_TIME
      : isExpected && Date.now() < since + BEGIN_TIME;
  while (isPending()) {
    await pause(50);
    found = await search();
  }
  return found.map(({ filename, state }) => ({
    source: "download",
    text: filename.split(/[/\\]/).pop(),
    state: STATES[state],
  }));
}

/**
 * Chrome tells an extension nothing of its prompt for a password, and shows an error page behind it.
 * So the address is asked once more, without credentials.
 */
export async function challengeAt(address: string): Promise<object[]> {
  const url = new URL(address);
  url.username = "";
  url.password = "";
  const init = { method: "HEAD", credentials: "omit", signal: AbortSignal.timeout(5000) } as const;
  const response = await fetch(url, init).catch(() => undefined);
  const asks = /basic|digest/i.test(response?.headers.get("www-authenticate") ?? "");
  return response?.status === 401 && asks ? [{ source: "challenge", text: response.url }] : [];
}

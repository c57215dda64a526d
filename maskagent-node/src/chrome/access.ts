// Which pages an extension can work on.

const STORES =
  /^https:\/\/(chromewebstore\.google\.com|chrome\.google\.com\/webstore|microsoftedge\.microsoft\.com\/addons|addons\.mozilla\.org)(\/|$)/;

export const IS_PDF = "Chrome lets no extension read a PDF";

/** Why no extension can work on a page with this address, if that is so. */
export function restrictionOf(url: string): string | undefined {
  if (STORES.test(url)) return "Chrome lets no extension read the Web Store";
  if (/^(https?|file|blob|data):|^about:blank$/.test(url)) return undefined;
  return "Chrome lets no extension read the browser's own pages";
}

/** The pattern with which `chrome.permissions` asks for an address's host. */
export function sitePattern(url: string): string {
  const { protocol, hostname } = new URL(url.replace(/^blob:/, ""));
  return `${protocol}//${hostname}/*`;
}

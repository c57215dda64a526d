// Strips HTML of all that could run or reach the network, for the preview.

import createPurifier from "dompurify";

const purifier = createPurifier();

// A policy stops requests, but not the lookup of a host name, which could be made of a value.
purifier.addHook("uponSanitizeAttribute", (_, attribute) => {
  const isAddress = /^(src|srcset|poster|background|action|formaction|cite|(xlink:)?href)$/.test(
    attribute.attrName,
  );
  if (isAddress && !/^data:image\/|^#/.test(attribute.attrValue)) attribute.keepAttr = false;
});

/** A document without scripts, frames, or any address outside itself. */
export function inert(html: string): string {
  return purifier.sanitize(html, { WHOLE_DOCUMENT: true, SANITIZE_DOM: false });
}

// Assembles what a reader has gathered into the snapshot that the core receives.

import { clip } from "./dom";
import { describeField } from "./fields";
import type { Field, Place, Snapshot } from "./model";
import { isPdf } from "./pdf";
import type { Limits, Reader } from "./reader";

const NOT_TEXT_INPUT = /^(hidden|checkbox|radio|button|submit|reset|image|file|range|color)$/;
const MAX_OTHER_FIELDS = 500;

const documentId = crypto.getRandomValues(new Uint32Array(2)).join("-");

export function place(): Place {
  const inherits = window.frameElement !== null;
  const { navigation } = window as { navigation?: { currentEntry?: { key: string } | null } };
  const entry = navigation?.currentEntry?.key ?? "";
  return { document: documentId, entry, url: location.href.slice(0, 16_000), origin, inherits };
}

function otherFields(reader: Reader): Field[] {
  const all = reader.roots.flatMap((root) => [
    ...root.querySelectorAll<HTMLInputElement>("input, textarea"),
  ]);
  const filled = all.filter(
    (f) => f.value && !NOT_TEXT_INPUT.test(f.type) && !reader.fields.has(f),
  );
  // Passwords first, so that the cap never drops one.
  filled.sort((a, b) => Number(b.type === "password") - Number(a.type === "password"));
  return filled.slice(0, MAX_OTHER_FIELDS).map(describeField);
}

export function snapshot(reader: Reader, limits: Limits, nextRef: number): Snapshot {
  const scroller = document.scrollingElement;
  const down = scroller ? scroller.scrollHeight - scroller.clientHeight - scroller.scrollTop : 0;
  const partial = reader.skipped.includes(true);
  const text = reader.writer.text();
  return {
    place: place(),
    title: clip(document.title),
    text,
    evidence: reader.witness.evidence(text, reader.writer.segments),
    nodes: reader.entries.map(({ node }) => node),
    modal: reader.modal,
    calendarsOn: reader.calendarsOn,
    tags: reader.outline?.tags ?? [],
    heights: reader.heights,
    viewport: [innerWidth, innerHeight],
    scroll: [Math.round(scrollY), Math.round(down)],
    skipped: reader.skipped,
    rest: partial ? (document.body?.innerText ?? "").slice(0, limits.text) : "",
    otherFields: otherFields(reader),
    isPdf: isPdf(),
    limit: reader.limit,
    nextRef,
  };
}

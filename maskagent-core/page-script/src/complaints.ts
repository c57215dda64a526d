// What a page says is wrong with its fields.

import { attribute, clip, isVisible, parentOf, roots } from "./dom";
import { textOf } from "./fields";
import type { Refs } from "./refs";
import { statesOf } from "./states";

const FIELDS =
  "input:not([type=hidden], [type=submit], [type=button]), select, textarea, [role=combobox], [role=textbox]";
const MESSAGES = "[role=alert], [class*=error i], [class*=invalid i], [id*=error i]";
/** How far above a field its message is looked for. */
const MAX_LEVELS = 4;

/** A field's label and its wrapper often have the same class as its message. */
function isMessage(element: Element): boolean {
  return (
    !element.matches(`${FIELDS}, label`) &&
    !element.querySelector(`${FIELDS}, label`) &&
    isVisible(element) &&
    textOf(element).trim() !== ""
  );
}

function referredTo(field: Element, name: string): Element[] {
  const root = field.getRootNode() as Document | ShadowRoot;
  const ids = attribute(field, name).split(/\s+/);
  return ids.flatMap((id) => root.getElementById(id) ?? []).filter(isMessage);
}

/** The messages in the largest box that has this field and no other. */
function besideField(field: Element): Element[] {
  let box = field;
  for (let level = 0; level < MAX_LEVELS; level++) {
    const parent = parentOf(box);
    if (!parent || parent.querySelectorAll(FIELDS).length > 1) break;
    box = parent;
  }
  return [...box.querySelectorAll(MESSAGES)].filter(isMessage).slice(0, 1);
}

function complaintAbout(field: Element): string | undefined {
  const isInvalid = statesOf(field, "textbox").includes("invalid");
  const described = referredTo(field, "aria-describedby");
  const candidates = [
    isInvalid ? referredTo(field, "aria-errormessage") : [],
    described.filter((element) => element.matches(MESSAGES)),
    besideField(field),
  ];
  const said = candidates.find((messages) => messages.length > 0)?.map(textOf);
  if (said) return said.join(" ");
  if (!isInvalid) return undefined;
  return (field as HTMLInputElement).validationMessage || described.map(textOf).join(" ");
}

export function complaints(refs: Refs): { fields: [number, string][]; status: number } {
  const fields: [number, string][] = [];
  for (const field of roots().flatMap((root) => [...root.querySelectorAll(FIELDS)])) {
    const complaint = complaintAbout(field);
    if (complaint !== undefined) fields.push([refs.of(field), clip(complaint).trim()]);
  }
  const [loading] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return { fields, status: loading?.responseStatus ?? 0 };
}

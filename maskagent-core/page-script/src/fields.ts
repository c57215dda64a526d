// The facts about a form field from which the core tells what it is for.

import { attribute, clip, isRendered, parentOf } from "./dom";
import { shownText } from "./editors";
import type { Field } from "./model";

const FIELDS = "input:not([type=hidden]), select, textarea";
const MAX_OPTIONS = 100_000;
const MAX_VALUE = 200_000;

/** Fields that have hidden their content. "Show password" does not make it any less secret. */
const everConcealed = new WeakSet<Element>();

/** The visible text of an element, without that of the fields inside it. */
export function textOf(node: Node): string {
  if (node instanceof Text) return node.data;
  if (!(node instanceof Element) || node.matches(`${FIELDS}, script, style`)) return "";
  if (node instanceof HTMLElement && node.isContentEditable) return "";
  if (node instanceof HTMLSlotElement) {
    return node.assignedNodes({ flatten: true }).map(textOf).join("");
  }
  if (node instanceof HTMLElement && !node.querySelector(`${FIELDS}, slot, [contenteditable]`)) {
    return node.innerText;
  }
  const shown = [...node.childNodes].filter((c) => !(c instanceof Element) || isShown(c));
  return shown.map(textOf).join(" ");
}

function isShown(element: Element): boolean {
  return element instanceof HTMLSlotElement || isRendered(element);
}

/** The name that the page gives an element, other than by its own text. */
export function labelOf(element: Element): string {
  const root = element.getRootNode() as Document | ShadowRoot;
  const ids = element.getAttribute("aria-labelledby")?.split(/\s+/) ?? [];
  const named = ids.map((id) => root.getElementById(id)).filter((label) => label !== null);
  const labels = "labels" in element ? [...((element as HTMLInputElement).labels ?? [])] : [];
  return (
    clip(named.map(textOf).join(" ")) ||
    attribute(element, "aria-label") ||
    clip(labels.map(textOf).join(" ")) ||
    attribute(element, "title")
  );
}

/** The closest text before an element. With `pastFields`, other fields do not end the search. */
function textBefore(element: Element, pastFields: boolean): string {
  let at: Element | null = element;
  for (let level = 0; at && level < 5; level++, at = parentOf(at)) {
    let looked = 0;
    for (let node = at.previousSibling; node && looked < 8; node = node.previousSibling) {
      looked++;
      if (node instanceof Element && !isShown(node)) continue;
      if (node instanceof Element && (node.matches(FIELDS) || node.querySelector(FIELDS))) {
        if (pastFields) continue;
        return "";
      }
      if (node instanceof Element && node.childElementCount > 12) return "";
      const text = textOf(node).trim().split("\n").pop() ?? "";
      // A paragraph is no label, and cutting one could cut a value in two.
      if (/\p{L}/u.test(text)) return text.length <= 120 ? clip(text) : "";
    }
  }
  return "";
}

export function groupOf(element: Element): string {
  const group = element.closest("fieldset, [role=group], [role=radiogroup], [role=listbox]");
  const legend = group?.querySelector(":scope > legend");
  let name = "";
  if (legend) name = clip(textOf(legend));
  else if (group) name = labelOf(group);
  return name || textBefore(parentOf(element) ?? element, true);
}

function isOnlyFieldBesidePassword(element: Element): boolean {
  const form = element.closest("form") ?? (element.getRootNode() as ParentNode);
  const inputs = form.querySelectorAll("input");
  if (inputs.length > 30) return false;
  const shown = [...inputs].filter(isRendered);
  const others = shown.filter((input) => /^(text|email|tel|number)$/.test(input.type));
  return others.length === 1 && others[0] === element && shown.some((i) => i.type === "password");
}

function typeOf(element: Element): string {
  if (element instanceof HTMLInputElement) return element.type;
  if (element.matches("[role=slider], [role=spinbutton]")) return "range";
  return element.matches("select, textarea") ? element.localName : "editable";
}

export function contentOf(element: Element): string {
  if (element instanceof HTMLSelectElement) {
    return [...element.selectedOptions].map((option) => option.label).join(", ");
  }
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
    return element.value;
  }
  if (typeOf(element) === "range") return attribute(element, "aria-valuenow");
  return element instanceof HTMLElement ? shownText(element) : "";
}

export function describeField(element: Element): Field {
  const type = typeOf(element);
  const security = getComputedStyle(element).getPropertyValue("-webkit-text-security");
  if (type === "password" || (security && security !== "none")) everConcealed.add(element);
  const label = labelOf(element);
  const field: Field = {
    facts: {
      type,
      autocomplete: attribute(element, "autocomplete"),
      name: attribute(element, "name") || attribute(element, "formcontrolname"),
      id: attribute(element, "id") || attribute(element, "data-testid"),
      class: attribute(element, "class"),
      label,
      placeholder: attribute(element, "placeholder") || attribute(element, "aria-placeholder"),
      nearby: label ? "" : textBefore(element, false),
      group: groupOf(element),
      concealed: everConcealed.has(element),
      search: element.closest("search, [role=search], [role=searchbox]") !== null,
      login: isOnlyFieldBesidePassword(element),
    },
    value: contentOf(element).slice(0, MAX_VALUE),
  };
  if (element instanceof HTMLSelectElement) {
    field.options = [...element.options].slice(0, MAX_OPTIONS).map((option) => ({
      label: clip(option.label),
      value: clip(option.value),
      group: clip(option.closest("optgroup")?.label) || undefined,
      selected: option.selected || undefined,
      disabled: option.matches(":disabled") || undefined,
    }));
  } else if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
    if (element.maxLength > 0) field.maxLength = element.maxLength;
    if (element.minLength > 0) field.minLength = element.minLength;
    field.pattern = element.getAttribute("pattern")?.slice(0, 200);
  }
  return field;
}

// Which elements can be acted on, and how each is described.

import { inferredRole, proxyIn, selectBehind } from "./custom";
import { attribute, clip, toRect } from "./dom";
import { describeField, groupOf, labelOf } from "./fields";
import type { FieldFacts, PageNode } from "./model";
import { statesOf } from "./states";

const ARIA_CONTROLS = new Set(
  `button link checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option treeitem
  combobox textbox searchbox slider spinbutton`.split(/\s+/),
);
const INPUT_ROLES: Record<string, string> = {
  button: "button",
  submit: "button",
  reset: "button",
  image: "button",
  checkbox: "checkbox",
  radio: "radio",
  file: "file",
};

/** The role of an element that is a control by its markup. */
export function controlRole(element: Element): string | undefined {
  switch (element.localName) {
    case "input":
      return INPUT_ROLES[(element as HTMLInputElement).type] ?? "textbox";
    case "textarea":
      return "textbox";
    case "select":
      return "select";
    case "body":
      return (element as HTMLElement).isContentEditable ? "textbox" : undefined;
  }
  if (!element.hasAttributes() && element.localName !== "button") {
    return element.localName === "summary" ? "button" : undefined;
  }
  if (element.hasAttribute("contenteditable") && (element as HTMLElement).isContentEditable) {
    return "textbox";
  }
  const role = element.getAttribute("role");
  // Some lists call the box that shows their value a text field.
  if (role === "textbox" && element.closest("[role=combobox]")) return undefined;
  if (role && ARIA_CONTROLS.has(role)) return role === "searchbox" ? "textbox" : role;
  if (element.localName === "button" || element.localName === "summary") return "button";
  return element.localName === "a" && element.hasAttribute("href") ? "link" : undefined;
}

/** Whether the element has a value of its own, rather than text inside it. */
export function isField(role: string): boolean {
  return role === "textbox" || role === "select";
}

/** The role of any element that is to be acted on. */
export function roleOf(element: Element): string {
  const isList = element.matches("[role=listbox], [role=radiogroup]");
  return controlRole(element) ?? (isList ? "listbox" : inferredRole(element));
}

/** What a list that is no `<select>` asks for. Its classes and ids are a library's, and say nothing. */
export function factsOfList(list: Element): FieldFacts {
  const { facts } = describeField(selectBehind(list) ?? proxyIn(list) ?? list);
  return { ...facts, type: "select", id: "", class: "" };
}

function nameOf(element: Element, role: string): string {
  if (element instanceof HTMLInputElement && role === "button") {
    const caption = element.type === "image" ? element.alt : element.value;
    return clip(caption) || labelOf(element) || element.type;
  }
  const label = labelOf(element) || attribute(element, "alt");
  if (label || !(element instanceof HTMLInputElement)) return label;
  // A box without a label is named by the text after it.
  const after = element.nextSibling;
  const isPlain = after instanceof Text || (after instanceof Element && !controlRole(after));
  const text = isPlain ? (after.textContent ?? "") : "";
  return text.length <= 120 && /[\p{L}\p{N}]/u.test(text) ? clip(text) : "";
}

export function describeControl(
  element: Element,
  role: string,
  ref: number,
  box = element.getBoundingClientRect(),
): PageNode {
  const node: PageNode = { role, ref, start: 0, end: 0, rect: toRect(box) };
  const states = statesOf(element, role);
  if (states.length) node.states = states;
  if (isField(role) || role === "slider") node.field = describeField(element);
  else if (role === "combobox" || role === "listbox") {
    node.facts = factsOfList(element);
    // A list is often labelled by the element that shows its value.
    const isItsValue = node.facts.label === clip(element.textContent);
    node.name = (isItsValue ? "" : node.facts.label) || undefined;
  } else node.name = nameOf(element, role) || undefined;
  if (role === "radio" || role === "option") node.group = groupOf(element) || undefined;
  if (element instanceof HTMLAnchorElement) node.href = clip(element.href) || undefined;
  return node;
}

/** What an icon's markup says about it. */
export function hintOf(element: Element): string {
  const icon = element.querySelector("[class]");
  const classes = attribute(element, "class") || (icon ? attribute(icon, "class") : "");
  return clip(`${attribute(element, "id")} ${classes}`);
}

// Which elements can be acted on, and how each is described.

import { attribute, clip, toRect } from "./dom";
import { describeField, groupOf, labelOf } from "./fields";
import type { PageNode } from "./model";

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
const ARIA_STATES = [
  "checked",
  "selected",
  "expanded",
  "pressed",
  "disabled",
  "required",
  "invalid",
];

/** The role of an element that is a control by its markup. */
export function controlRole(element: Element): string | undefined {
  switch (element.localName) {
    case "input":
      return INPUT_ROLES[(element as HTMLInputElement).type] ?? "textbox";
    case "textarea":
      return "textbox";
    case "select":
      return "select";
  }
  if (!element.hasAttributes() && element.localName !== "button") {
    return element.localName === "summary" ? "button" : undefined;
  }
  if (element.hasAttribute("contenteditable") && (element as HTMLElement).isContentEditable) {
    return "textbox";
  }
  const role = element.getAttribute("role");
  if (role && ARIA_CONTROLS.has(role)) return role === "searchbox" ? "textbox" : role;
  if (element.localName === "button" || element.localName === "summary") return "button";
  return element.localName === "a" && element.hasAttribute("href") ? "link" : undefined;
}

/** Whether the element has a value of its own, rather than text inside it. */
export function isField(role: string): boolean {
  return role === "textbox" || role === "select";
}

function statesOf(element: Element): string[] {
  const states = ARIA_STATES.filter((state) => element.getAttribute(`aria-${state}`) === "true");
  const control = element as HTMLInputElement;
  if (element.getAttribute("aria-expanded") === "false") states.push("collapsed");
  if (element.localName === "summary") {
    states.push(element.parentElement?.hasAttribute("open") ? "expanded" : "collapsed");
  }
  if (!("form" in element)) return states;
  if (control.checked) states.push("checked");
  if (control.required) states.push("required");
  if (control.readOnly) states.push("readonly");
  if (control.multiple) states.push("multiple");
  if (control.matches(":disabled")) states.push("disabled");
  if (control.form && (control.type === "submit" || control.type === "image"))
    states.push("submit");
  if (control.validity?.valid === false && wasEdited(control)) states.push("invalid");
  return [...new Set(states)];
}

function wasEdited(control: Element): boolean {
  return CSS.supports("selector(:user-invalid)") && control.matches(":user-invalid");
}

function nameOf(element: Element, role: string): string {
  if (element instanceof HTMLInputElement && role === "button") {
    const caption = element.type === "image" ? element.alt : element.value;
    return clip(caption) || labelOf(element) || element.type;
  }
  const label = labelOf(element) || attribute(element, "alt");
  if (label || !(element instanceof HTMLInputElement)) return label;
  // A box without a label is named by the text after it.
  const after = element.nextSibling?.textContent ?? "";
  return after.length <= 120 ? clip(after) : "";
}

export function describeControl(element: Element, role: string, ref: number): PageNode {
  const node: PageNode = { role, ref, start: 0, end: 0 };
  node.rect = toRect(element.getBoundingClientRect());
  const states = statesOf(element);
  if (states.length) node.states = states;
  if (isField(role)) node.field = describeField(element);
  else node.name = nameOf(element, role) || undefined;
  if (role === "radio" || role === "option") node.group = groupOf(element) || undefined;
  if (element instanceof HTMLAnchorElement && element.href) node.href = clip(element.href);
  return node;
}

/** What an icon's markup says about it. */
export function hintOf(element: Element): string {
  const icon = element.querySelector("[class]");
  const classes = attribute(element, "class") || (icon ? attribute(icon, "class") : "");
  return clip(`${attribute(element, "id")} ${classes}`);
}

// Lists that are no `<select>`: their options, their search field, and what they show as chosen.

import { isFloating, listAfter, proxyIn } from "./custom";
import { clip, elementAt, focused, isInside, isVisible, parentOf } from "./dom";
import { isLigature } from "./icons";
import type { Refs } from "./refs";
import { statesOf } from "./states";

const OPTIONS = "[role=option], [role^=menuitem], [role=treeitem], [role=radio]";
const MAX_OPTIONS = 2000;

export interface ListOption {
  ref: number;
  label: string;
  /** Its separate texts, such as a name and an address. */
  pieces: string[];
  selected: boolean;
  disabled: boolean;
}

export interface ListState {
  /** The texts that the closed list shows. */
  shown: string[];
  /** It has none while it is closed. */
  options: ListOption[];
  isOpen: boolean;
  canSearch: boolean;
}

/** What floated beside the control before it was clicked, and so is not its list. */
let thereBefore = new Set<Element>();

function textsIn(box: Element, except?: Element): string[] {
  const walker = document.createTreeWalker(box, NodeFilter.SHOW_TEXT);
  const texts: string[] = [];
  while (texts.length < 50 && walker.nextNode()) {
    const { data, parentElement: holder } = walker.currentNode as Text;
    if (!holder || !/\S/.test(data) || except?.contains(holder)) continue;
    if (isVisible(holder) && !isLigature(holder)) texts.push(data);
  }
  return texts;
}

function innerInput(control: Element): HTMLInputElement | undefined {
  const input = control.matches("input")
    ? control
    : (proxyIn(control) ?? control.querySelector("input"));
  return input instanceof HTMLInputElement ? input : undefined;
}

function floatsBeside(control: Element): Element[] {
  const box = control.getBoundingClientRect();
  const found = new Set<Element>();
  for (const y of [box.bottom + 12, box.bottom + 36, box.top - 12, box.top - 36, box.top + 4]) {
    for (const x of [box.left + 12, box.right - 12]) {
      let at = elementAt(x, y);
      while (at && !isFloating(getComputedStyle(at))) at = parentOf(at);
      const isSmall = at && at.getBoundingClientRect().width < 0.9 * innerWidth;
      if (at && isSmall && !isInside(control, at)) found.add(at);
    }
  }
  const declared = [...document.querySelectorAll("[role=listbox], [role=menu]")].filter(isVisible);
  return [...declared, ...found];
}

function listOf(control: Element, wasClicked: boolean): Element | undefined {
  if (control.matches("[role=listbox], [role=radiogroup]")) return control;
  const root = control.getRootNode() as Document | ShadowRoot;
  const holders = [control, innerInput(control), control.closest("[role=combobox]")];
  const ids = holders.flatMap((holder) =>
    ["aria-owns", "aria-controls"].flatMap((name) => holder?.getAttribute(name)?.split(" ") ?? []),
  );
  const named = ids
    .map((id) => root.getElementById(id))
    .filter((list) => list?.querySelector(OPTIONS) || list?.matches("[role=listbox]"));
  const list = [...named, listAfter(control)].find((other) => other && isVisible(other));
  if (list) return list;
  if (wasClicked) return floatsBeside(control).find((other) => !thereBefore.has(other));
  thereBefore = new Set(floatsBeside(control));
  return undefined;
}

/** The entries of a list without roles: the outermost boxes that look as if they could be clicked. */
function entriesIn(box: Element): Element[] {
  return [...box.children].filter(isVisible).flatMap((child) => {
    const isLow = child.getBoundingClientRect().height <= 72;
    const isClickable =
      child.matches("li, a, button, label") || getComputedStyle(child).cursor === "pointer";
    const [first, second] = child.children;
    const isGroup =
      child.querySelector("li") ||
      (first &&
        second?.className === first.className &&
        getComputedStyle(first).display !== "inline" &&
        second.getBoundingClientRect().top > first.getBoundingClientRect().top);
    return isLow && isClickable && !isGroup ? [child] : entriesIn(child);
  });
}

function optionsIn(list: Element): Element[] {
  const declared = [...list.querySelectorAll(OPTIONS)].filter(isVisible);
  if (declared.length) return declared;
  const entries = entriesIn(list);
  return entries.length ? entries : [...list.children].filter(isVisible);
}

function describeOption(option: Element, refs: Refs): ListOption {
  const states = statesOf(option, "option");
  const texts = textsIn(option);
  const hasIcons = [...option.querySelectorAll("*")].some((inner) => isLigature(inner));
  // Many lists say "selected" of the option that the mouse or the keys are on.
  const isTicked = option.querySelector("input:checked") !== null || states.includes("checked");
  return {
    ref: refs.of(option),
    label: clip(hasIcons ? texts.join(" ") : (option as HTMLElement).innerText),
    pieces: texts.length > 1 ? texts.map(clip) : [],
    selected: isTicked || states.includes("selected"),
    disabled: states.includes("disabled"),
  };
}

/** The field whose text narrows the list down. */
export function searchFieldOf(control: Element): HTMLInputElement | undefined {
  const list = listOf(control, true);
  const active = focused();
  const isWithList =
    list &&
    active instanceof HTMLInputElement &&
    parentOf(parentOf(list) ?? list)?.contains(active);
  const isPoppedUp = isWithList && floatsBeside(control).some((popup) => popup.contains(active));
  const field = innerInput(control) ?? (isPoppedUp ? active : list?.querySelector("input"));
  return field && !field.readOnly && /text|search/.test(field.type) ? field : undefined;
}

/** The box in which a list shows its choice. Beside a search field, that is a text of its own. */
function displayOf(control: Element): Element {
  const parent = control.matches("input") ? parentOf(control) : null;
  const isAlone = parent?.querySelectorAll("input:not([type=hidden]), label").length === 1;
  return parent && isAlone ? parent : control;
}

export function listState(control: Element, wasClicked: boolean, refs: Refs): ListState {
  const list = listOf(control, wasClicked);
  const options = list ? optionsIn(list).slice(0, MAX_OPTIONS) : [];
  const texts = list === control ? [] : textsIn(displayOf(control), list);
  const shown = [innerInput(control)?.value, texts.join(" "), ...texts];
  return {
    shown: shown.map(clip).filter(Boolean),
    options: options.map((option) => describeOption(option, refs)).filter(({ label }) => label),
    isOpen: list !== undefined,
    canSearch: searchFieldOf(control) !== undefined,
  };
}

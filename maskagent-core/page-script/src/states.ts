// A control's states, from ARIA, from the DOM, and from the classes by which most pages say them.

import { listAfter, pillOf } from "./custom";
import { isVisible } from "./dom";

const ARIA_STATES = "checked selected expanded pressed disabled required invalid".split(" ");
/** Words that name a state at the end of any class, as in `Mui-selected`. */
const AFTER_ANYTHING = /(?:^|[-_])(selected|current|checked|unread|active|disabled|pressed)$/;
/** Words that do so only alone or as a modifier, since `btn-open` is a button that opens. */
const ALONE = /^(?:is-|.*--)?(on|open|expanded|enabled)$/;
/** The last letters of all those words. */
const ANY_STATE = /(?:ed|nt|ad|ve|en|on)(?:\s|$)/i;
const NO_STATE = /[:[]|(^|[-_])(not?|non|un|has|status|badge|label|btn|button)[-_][a-z]+$/;
const SYNONYMS: Record<string, string> = { active: "selected", open: "expanded", enabled: "on" };
const PICKER = /date|calendar|picker|pickr/i;

/** The states that an element's classes and its `data-state` name. */
export function statesByClass(element: Element): string[] {
  const names = `${element.getAttribute("class") ?? ""} ${element.getAttribute("data-state") ?? ""}`;
  // Hardly any class names a state, and one test of them all settles that.
  if (!ANY_STATE.test(names)) return [];
  const states: string[] = [];
  for (const name of [...element.classList, element.getAttribute("data-state") ?? ""]) {
    const lower = name.replace(/(?<=[a-z])(?=[A-Z])/g, "-").toLowerCase();
    const word = (AFTER_ANYTHING.exec(lower) ?? ALONE.exec(lower))?.[1];
    if (word && !NO_STATE.test(lower)) states.push(SYNONYMS[word] ?? word);
  }
  return states;
}

/** A switch is on when its knob stands at the end of its track. */
function knobSaysOn(track: Element): boolean | undefined {
  const knob = track.firstElementChild?.getBoundingClientRect();
  const box = track.getBoundingClientRect();
  if (!knob?.width || knob.width > box.width * 0.7 || track.getAnimations({ subtree: true }).length)
    return undefined;
  const isRight = knob.left + knob.width / 2 > box.left + box.width / 2;
  return isRight !== track.matches(":dir(rtl)");
}

function isOn(element: Element, role: string): boolean {
  const track = role === "switch" ? pillOf(element) : undefined;
  const said = [element, track ?? element].flatMap(statesByClass);
  const isSaid = said.some((state) => /^(on|checked|selected)$/.test(state));
  return isSaid || (track !== undefined && knobSaysOn(track) === true);
}

/** What the markup leaves unsaid. */
function inferredStates(element: Element, role: string): string[] {
  if (/checkbox|radio|switch/.test(role)) {
    const isDeclared = element.hasAttribute("aria-checked") || element.localName === "input";
    return !isDeclared && isOn(element, role) ? ["checked"] : [];
  }
  if (element.matches("input, textarea, select, [contenteditable]")) return [];
  const parent = element.parentElement;
  const isWrapped = parent?.localName === "li" && parent.firstElementChild === element;
  const said = [element, ...(isWrapped ? [parent] : [])].flatMap(statesByClass);
  const declared = (state: string) => element.hasAttribute(`aria-${state}`);
  const list = declared("expanded") ? undefined : listAfter(element);
  if (list) return [isVisible(list) ? "expanded" : "collapsed"];
  return said
    .map((state) => (state === "on" ? "pressed" : state))
    .filter((state) => !declared(state) && !(state === "selected" && declared("current")));
}

function wasEdited(control: Element): boolean {
  return CSS.supports("selector(:user-invalid)") && control.matches(":user-invalid");
}

function nativeStates(control: HTMLInputElement): string[] {
  const states: string[] = [];
  if (control.checked) states.push("checked");
  if (control.required) states.push("required");
  if (control.readOnly) {
    const hints = `${control.className} ${control.id} ${control.parentElement?.className}`;
    states.push(PICKER.test(hints) ? "picker" : "readonly");
  }
  if (control.multiple) states.push("multiple");
  if (control.matches(":disabled")) states.push("disabled");
  if (control.form && (control.type === "submit" || control.type === "image"))
    states.push("submit");
  if (control.validity?.valid === false && wasEdited(control)) states.push("invalid");
  return states;
}

export function statesOf(element: Element, role: string): string[] {
  // The input inside a list carries the ARIA of the whole.
  const holder = (role === "combobox" && element.querySelector("input[role=combobox]")) || element;
  const names = holder.getAttributeNames().filter((name) => name.startsWith("aria-"));
  const isTrue = (state: string) => holder.getAttribute(`aria-${state}`) === "true";
  const states = names.length > 0 ? ARIA_STATES.filter(isTrue) : [];
  if (holder.getAttribute("aria-expanded") === "false") states.push("collapsed");
  if (!/^(false)?$/.test(element.getAttribute("aria-current") ?? "")) states.push("current");
  if (element.localName === "summary") {
    states.push(element.parentElement?.hasAttribute("open") ? "expanded" : "collapsed");
  }
  if ("form" in element) states.push(...nativeStates(element as HTMLInputElement));
  if (holder === element) states.push(...inferredStates(element, role));
  return [...new Set(states)];
}

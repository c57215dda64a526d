// The element that a click or key will really act on, which is often not the one that was named:
// a span passes its click to the button around it, a label to its control, and Enter to a form.

import { controlRole, hintOf } from "./controls";
import { attribute, clip, focused, parentOf } from "./dom";
import { labelOf, textOf } from "./fields";
import { isEditable } from "./focus";
import type { Key } from "./imitate";
import type { Listeners } from "./listeners";
import type { Refs } from "./refs";
import { defaultButton, formOf, type Surroundings, surroundingsOf } from "./surroundings";

const CONTROLS = "a[href], button, input, select, textarea, [role=button], [role=link]";
/** Attributes by which a script takes over an element: its own, Rails', Turbo's and htmx's. */
const HANDLERS =
  /^(on(click|mousedown|change|input)|data-(turbo-)?(method|confirm)|(data-)?hx-.*)$/;
const OPENERS = `summary, [popovertarget], [commandfor], [aria-haspopup=dialog],
  [data-toggle=modal], [data-bs-toggle=modal]`;
const ALT = 1;

export interface Receiver {
  /** Its ref, if it has been given one. */
  ref?: number;
  /** A control's role, "clickable" or "frame", or "form" for Enter in a field with no button. */
  role: string;
  /** Its text, and every other name that the page gives it. */
  captions: string[];
  /** The id and classes of a control without a caption. */
  hint: string;
  href: string;
  checked: boolean;
  /** It is known to have a script of its own. */
  scripted: boolean;
  /** Its markup says that it opens a dialog or unfolds something. */
  opens: boolean;
  submits: boolean;
  /** It may be the host of a closed shadow root, which only a driver can look into. */
  opaque: boolean;
  around: Surroundings;
}

/** What is known of the page beyond its markup. */
export interface Knowledge {
  refs: Refs;
  listeners: Listeners;
}

function isScripted(element: Element, { listeners }: Knowledge): boolean {
  return (
    listeners.noted.has(element) || element.getAttributeNames().some((name) => HANDLERS.test(name))
  );
}

/** Its text without that of the controls inside it, which take their own clicks. */
function ownText(element: Element): string {
  if (!element.querySelector(CONTROLS)) return textOf(element);
  const pieces = [...element.childNodes].map((child) => {
    if (!(child instanceof Element)) return textOf(child);
    return child.matches(CONTROLS) ? "" : ownText(child);
  });
  return pieces.join(" ");
}

function generatedText(element: Element): string {
  const contents = ["::before", "::after"].map(
    (pseudo) => getComputedStyle(element, pseudo).content,
  );
  return contents.filter((content) => content.startsWith('"')).join(" ");
}

function captionsOf(element: Element, role: string): string[] {
  const pictures = [...element.querySelectorAll("img[alt], svg > title, [aria-label], [title]")];
  const inner = role === "clickable" ? [] : pictures.slice(0, 3);
  const labels = [...((element as HTMLInputElement).labels ?? [])];
  const isButton = element instanceof HTMLInputElement && role === "button";
  return [
    role === "clickable" ? ownText(element) : textOf(element),
    element.shadowRoot ? [...element.shadowRoot.childNodes].map(textOf).join(" ") : "",
    isButton ? element.value : "",
    labelOf(element),
    generatedText(element),
    ...["alt", "title"].map((name) => attribute(element, name)),
    ...labels.map(textOf),
    ...inner.map((picture) => attribute(picture, "alt") || labelOf(picture) || picture.textContent),
  ].map(clip);
}

/** What the markup calls an icon: its classes, its test id, its sprite or its file. */
function iconNames(element: Element): string {
  const icons = [element, ...element.querySelectorAll("svg, use, img")].slice(0, 4);
  const names = icons.flatMap((icon) => [
    attribute(icon, "data-testid"),
    attribute(icon, "data-icon"),
    icon.localName === "use" ? attribute(icon, "href") || attribute(icon, "xlink:href") : "",
    icon.localName === "img" ? (attribute(icon, "src").split("/").pop() ?? "") : "",
  ]);
  return [hintOf(element), ...names].join(" ");
}

/** A box without a label is named by the text beside it. */
function textBeside(element: Element): string {
  const holder = parentOf(element);
  const isAlone = holder?.querySelectorAll(`${CONTROLS}, [role=switch]`).length === 1;
  const text = holder && isAlone ? textOf(holder) : (element.nextSibling?.textContent ?? "");
  return text.length <= 200 ? clip(text) : "";
}

/** The control that an event on `hit` activates, with the elements that it passes on its way. */
function activated(hit: Element): { control: Element | undefined; passed: Element[] } {
  const passed: Element[] = [];
  for (let at: Element | null = hit; at && at !== document.body; at = parentOf(at)) {
    if (controlRole(at)) return { control: at, passed };
    passed.push(at);
    if (at instanceof HTMLLabelElement && at.control) return { control: at.control, passed };
  }
  return { control: undefined, passed };
}

/** Of the elements around a click that has no control, those that a script may take for a button. */
function likelyButtons(passed: Element[], knowledge: Knowledge): Element[] {
  const isBlockWithText = (element: Element) =>
    getComputedStyle(element).display !== "inline" && /\S/.test(textOf(element));
  const first = passed.findIndex(isBlockWithText);
  const isSmall = (element: Element) => element.querySelectorAll("*").length < 30;
  return passed.filter((element, index) => {
    const isMarked =
      isScripted(element, knowledge) || getComputedStyle(element).cursor === "pointer";
    return isSmall(element) && (index <= Math.max(first, 0) || isMarked);
  });
}

/** What an event on `hit` would act on. */
export function receiverOf(hit: Element, knowledge: Knowledge): Receiver {
  const { control, passed } = activated(hit);
  const element = control ?? hit;
  const role = hit.matches("iframe, frame") ? "frame" : (controlRole(element) ?? "clickable");
  const captions = control
    ? captionsOf(control, role)
    : likelyButtons(passed, knowledge).flatMap((button) => captionsOf(button, role));
  // The text of a control inside a button is the button's too, and both get the click.
  const outer = control?.parentElement?.closest("button, [role=button]");
  if (outer) captions.push(clip(ownText(outer)));
  const isToggle = /checkbox|radio|switch/.test(role);
  if (isToggle && !captions.some(Boolean)) captions.push(textBeside(element));
  const { type, checked } = element as HTMLInputElement;
  const named = [...new Set(captions.filter(Boolean))];
  return {
    ref: knowledge.refs.known(element),
    role,
    captions: named,
    hint: named.some((caption) => /\p{L}/u.test(caption)) ? "" : iconNames(element),
    href: element instanceof HTMLAnchorElement ? clip(element.href) : "",
    checked: checked === true || element.getAttribute("aria-checked") === "true",
    scripted: [element, ...(control ? passed : [])].some((onPath) => isScripted(onPath, knowledge)),
    opens: element.matches(OPENERS),
    submits: (type === "submit" || type === "image") && formOf(element) !== null,
    opaque: !control && !hit.shadowRoot && (hit.localName.includes("-") || !hit.hasChildNodes()),
    around: surroundingsOf(element, knowledge.refs),
  };
}

/** The radio button that an arrow key would choose. */
function nextRadio(radio: HTMLInputElement, step: number): Element | undefined {
  const all = (radio.getRootNode() as ParentNode).querySelectorAll("input[type=radio]:enabled");
  const group = [...all].filter((input) => {
    const { name, form } = input as HTMLInputElement;
    return name === radio.name && form === radio.form;
  });
  return group.at((group.indexOf(radio) + step) % group.length);
}

function enterIn(field: Element, knowledge: Knowledge): Receiver {
  const root = field.getRootNode() as Document | ShadowRoot;
  const option = root.getElementById(attribute(field, "aria-activedescendant"));
  const form = field instanceof HTMLInputElement ? field.form : null;
  const acting = option ?? (form && defaultButton(form));
  if (acting) return receiverOf(acting, knowledge);
  return { ...receiverOf(field, knowledge), role: "form", captions: [], hint: "", submits: true };
}

/** What a key would act on, if anything. */
export function receiverOfKey({ key, modifiers }: Key, knowledge: Knowledge): Receiver | null {
  const element = focused() ?? document.documentElement;
  let acting: Element | null | undefined;
  if (modifiers & ALT && key.length === 1) {
    acting = document.querySelector(`[accesskey~="${CSS.escape(key)}" i]`);
  } else if (key === "Enter") {
    const isButton = /^(button|link|menuitem)$/.test(controlRole(element) ?? "");
    const hasOptions = element.hasAttribute("aria-activedescendant");
    const isField = isEditable(element) || element.localName === "input" || hasOptions;
    if (!isButton && (isField || element === document.body)) return enterIn(element, knowledge);
    acting = element;
  } else if (key === " " && element !== document.body) {
    acting = element;
  } else if (key.startsWith("Arrow") && element.matches("input[type=radio]")) {
    acting = nextRadio(element as HTMLInputElement, /Up|Left/.test(key) ? -1 : 1);
  }
  return acting ? receiverOf(acting, knowledge) : null;
}

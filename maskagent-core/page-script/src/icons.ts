// What an icon stands for, in words.

import { attribute, clip } from "./dom";

const ICON_FONT = /icon|symbols|awesome|glyph/i;
const ICON_CLASS = /(^|\s)material-(icons|symbols)/;
const TOOLTIPS = "title aria-label alt data-tooltip data-title data-original-title data-bs-title";
/** The name in a class of an icon set, as in `fa-trash`. */
const NAMED_CLASS = /^(?:fa|bi|mdi|ti|ri|pi|ph|bx|lucide|feather|\w*icon)-+(.+)|(.+?)-?icon$/i;
/** Words of class names that say how a thing looks, and not what it does. */
const LOOKS = new Set(
  `btn button icon ico svg img js ui is link item wrap wrapper solid regular outline outlined fill
  fw xs sm md lg xl small large primary secondary default ghost light dark active root`.split(
    /\s+/,
  ),
);
const UTILITY =
  /^(-?[mp][xytblr]?|[whdz]|text|bg|flex|grid|items|justify|inline|block|rounded|border|shadow|cursor|font|gap|size|group|relative|absolute|transition|css|sc)(-|$)|[\d:[]/;

/** Whether the element's text is a word such as `delete`, which an icon font draws as a picture. */
export function isLigature(element: Element, style?: CSSStyleDeclaration): boolean {
  const only = element.firstChild;
  if (only?.nodeType !== Node.TEXT_NODE || only.nextSibling) return false;
  if (!/^\s*[a-z][a-z_\d]{1,39}\s*$/.test((only as Text).data)) return false;
  const font = (style ?? getComputedStyle(element)).fontFamily.split(",")[0] ?? "";
  return ICON_FONT.test(font) || ICON_CLASS.test(element.getAttribute("class") ?? "");
}

/** `btn-closeDialog` as "close dialog". */
function inWords(name: string | undefined): string {
  const words = (name ?? "")
    .replace(/(?<=[a-z])(?=[A-Z])/g, "-")
    .toLowerCase()
    .split(/[^a-z\d]+/);
  return words.filter((word) => word.length > 1 && !/\d/.test(word) && !LOOKS.has(word)).join(" ");
}

function tooltipOf(element: Element): string {
  const named = TOOLTIPS.split(" ").map((name) => attribute(element, name));
  return named.find(Boolean) ?? (element.localName === "title" ? clip(element.textContent) : "");
}

function iconOf(element: Element): string {
  if (isLigature(element)) return inWords(element.textContent ?? "");
  const sprite = element.localName === "use" ? (element as SVGUseElement).href.baseVal : "";
  const classes = [...element.classList].map((name) => NAMED_CLASS.exec(name));
  const names = [
    attribute(element, "data-icon") || attribute(element, "data-lucide"),
    sprite.split("#").pop(),
    ...classes.map((match) => match?.[1] ?? match?.[2]),
  ];
  return names.map(inWords).find(Boolean) ?? "";
}

function purposeOf(element: Element): string {
  const classes = [...element.classList].filter((name) => !UTILITY.test(name));
  const markup = ["data-action", "data-testid", "id"].map((name) => attribute(element, name));
  // The name of a handler such as `click->row#remove` comes last.
  const names = [...markup.map((name) => name.split("#").pop()), ...classes];
  return names.map(inWords).find(Boolean) ?? "";
}

/** A name for a control that shows no words. */
export function iconName(control: Element): string {
  const parts = [control, ...[...control.querySelectorAll("*")].slice(0, 8)];
  for (const source of [tooltipOf, iconOf, purposeOf]) {
    const name = parts.map(source).find(Boolean);
    if (name) return name;
  }
  return "";
}

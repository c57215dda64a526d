// What the style sheets do under the mouse: show the controls of a row, or turn the cursor into a hand.

import { isVisible, parentOf } from "./dom";

/** The selectors of the rules that do either, each as if the mouse were everywhere. */
interface HoverRules {
  showing: string[];
  pointing: string[];
}

/** For each sheet, its number of rules when it was read, and what was found in it. */
const known = new WeakMap<CSSStyleSheet, [number, HoverRules]>();
const HOVER = /(?<!\\):hover\b/g;
/** The hovered element is another than the one that the rule styles. */
const HOVERS_ANOTHER = /(?<!\\):hover\b[^\s>+~,]*[\s>+~]+[^\s,]/;

function shows({ display, visibility, opacity }: CSSStyleDeclaration): boolean {
  return !/^(none)?$/.test(display) || visibility === "visible" || !/^0?$/.test(opacity);
}

function collect(rules: CSSRuleList, outer: string, found: HoverRules): HoverRules {
  for (const rule of rules) {
    let selector = outer;
    if (rule instanceof CSSStyleRule) {
      selector = outer ? rule.selectorText.replaceAll("&", `:is(${outer})`) : rule.selectorText;
    }
    const { style, cssRules } = rule as Partial<CSSStyleRule>;
    if (style && selector.includes(":hover")) {
      const everywhere = selector.replace(HOVER, ":is(*)");
      if (HOVERS_ANOTHER.test(selector) && shows(style)) found.showing.push(everywhere);
      if (style.cursor === "pointer") found.pointing.push(everywhere);
    }
    if (cssRules?.length) collect(cssRules, selector, found);
  }
  return found;
}

function rulesOf(sheet: CSSStyleSheet): HoverRules | undefined {
  try {
    const count = sheet.cssRules.length;
    if (known.get(sheet)?.[0] !== count) {
      known.set(sheet, [count, collect(sheet.cssRules, "", { showing: [], pointing: [] })]);
    }
    return known.get(sheet)?.[1];
  } catch {
    // Another origin's sheet cannot be read. What it hides turns up after a HOVER.
    return undefined;
  }
}

/** The elements to which the mouse would do that. */
export function underMouse(effect: keyof HoverRules): Set<Element> {
  const sheets = [...document.styleSheets, ...document.adoptedStyleSheets];
  const selectors = sheets.flatMap((sheet) => rulesOf(sheet)?.[effect] ?? []);
  // `:is` passes over a selector that it cannot read.
  return new Set(selectors.length ? document.querySelectorAll(`:is(${selectors.join()})`) : []);
}

/** The element that the mouse must be over for this hidden one to show. */
export function hoverHost(element: Element): Element | undefined {
  const shownOnHover = underMouse("showing");
  let isRevealed = false;
  for (let at: Element | null = element; at; at = parentOf(at)) {
    if (isVisible(at)) return isRevealed ? at : undefined;
    isRevealed ||= shownOnHover.has(at);
  }
  return undefined;
}

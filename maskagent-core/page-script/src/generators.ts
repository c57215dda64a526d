// Asking each element for its ::before and ::after is slow. The style sheets say which few to ask.

/** For each sheet, its number of rules when it was read, and the selectors found in it. */
const known = new WeakMap<CSSStyleSheet, [number, string[]]>();

/** The elements' selectors of the rules that generate text. Throws if a sheet cannot be read. */
function selectorsIn(rules: CSSRuleList, found: string[]): string[] {
  for (const rule of rules) {
    if (
      rule instanceof CSSStyleRule &&
      /[\p{L}\p{N}@]/u.test(rule.style.content.replace(/^(none|normal)$/, ""))
    ) {
      if (rule.parentRule instanceof CSSStyleRule) throw new Error("a nested rule");
      found.push(
        rule.selectorText
          .replace(/(^|[\s>+~,])::(before|after)/g, "$1*")
          .replace(/::(before|after)/g, ""),
      );
    }
    if (rule instanceof CSSImportRule && rule.styleSheet)
      selectorsIn(rule.styleSheet.cssRules, found);
    if ("cssRules" in rule) selectorsIn(rule.cssRules as CSSRuleList, found);
  }
  return found;
}

/** A test for whether an element may have generated text. When in doubt, it says yes. */
export function generators(): (element: Element) => boolean {
  try {
    const selectors = [...document.styleSheets, ...document.adoptedStyleSheets].flatMap((sheet) => {
      const count = sheet.cssRules.length;
      if (known.get(sheet)?.[0] !== count)
        known.set(sheet, [count, selectorsIn(sheet.cssRules, [])]);
      return known.get(sheet)?.[1] ?? [];
    });
    const matching = new Set(selectors.length ? document.querySelectorAll(selectors.join()) : []);
    return (element) =>
      matching.has(element) || element.shadowRoot !== null || element.getRootNode() !== document;
  } catch {
    return () => true;
  }
}

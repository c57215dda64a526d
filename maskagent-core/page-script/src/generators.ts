// Text that CSS generates. Asking each element for its ::before, ::after and ::marker is slow, so
// the style sheets say which few to ask.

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
          .replace(/(^|[\s>+~,])::(before|after|marker)/g, "$1*")
          .replace(/::(before|after|marker)/g, ""),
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

/** The strings in a CSS value, joined. */
function stringsIn(value: string): string {
  const strings = value.replace(/url\(".*?"\)/g, "").matchAll(/"((?:[^"\\]|\\.)*)"/g);
  const written = [...strings].map((match) => match[1]).join("");
  return written.replace(/\\(?:([0-9a-f]{1,6}) ?|(.))/gi, (_, hex?: string, plain?: string) =>
    hex ? String.fromCodePoint(Number.parseInt(hex, 16)) : (plain ?? ""),
  );
}

/** The text that a pseudo-element's `content` draws, with that of its quotation marks. */
export function contentStrings(element: Element, style: CSSStyleDeclaration): string {
  const marks = style.content.includes("-quote") ? stringsIn(style.quotes) : "";
  // Chromium puts in the values of attributes, and Firefox leaves `attr()` as it is.
  const pieces = style.content.matchAll(
    /(?:url\()?"(?:[^"\\]|\\.)*"\)?|attr\((?:[^|),]*\|)?([^\s,)]+)/g,
  );
  const textOf = ([piece, name]: RegExpMatchArray) =>
    name ? (element.getAttribute(name) ?? "") : stringsIn(piece);
  return marks + [...pieces].map(textOf).join("");
}

function counterStyle(name: string): CSSCounterStyleRule | undefined {
  for (const sheet of [...document.styleSheets, ...document.adoptedStyleSheets]) {
    try {
      for (const rule of sheet.cssRules) {
        if (rule instanceof CSSCounterStyleRule && rule.name === name) return rule;
      }
    } catch {
      // Another origin's sheet cannot be read.
    }
  }
  return undefined;
}

/** The text that `list-style-type` draws: a string, or the symbols of the page's own counter style. */
export function markerStrings({ listStyleType: type }: CSSStyleDeclaration): string {
  if (/^(none|disc|circle|square|decimal|(lower|upper|disclosure)-.*)$/.test(type)) return "";
  const rule = counterStyle(type);
  return stringsIn(rule ? `${rule.prefix} ${rule.symbols} ${rule.suffix}` : type);
}

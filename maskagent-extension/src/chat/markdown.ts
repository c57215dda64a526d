// A reply as elements. It has real values in it, so no address in it may be loaded or followed,
// unless the model wrote that very address.

import DOMPurify from "dompurify";
import { Marked, type Token, type TokenizerExtension, type Tokens } from "marked";
import { t } from "../ui/language.js";
import { putValuesBack, withoutValues } from "./values.js";

const TAGS =
  "p br hr strong em del code pre blockquote ul ol li h1 h2 h3 h4 h5 h6 table thead tbody tr th td a".split(
    " ",
  );

const escaped = (text: string) =>
  text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

/** CommonMark wants a space beside `**` at punctuation, and Chinese and Japanese have no spaces. */
const unspacedBold: TokenizerExtension = {
  name: "unspacedBold",
  level: "inline",
  tokenizer(source) {
    const [raw, text] = /^\*\*(?!\s)([^*\n]+)(?<!\s)\*\*/.exec(source) ?? [];
    if (!raw || !text || !/[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\uFF00-\uFFEF]/u.test(text)) return;
    return { type: "strong", raw, text, tokens: this.lexer.inlineTokens(text) };
  },
};

const marked = new Marked({
  breaks: true,
  extensions: [unspacedBold],
  // One tilde is a range, as in "3~5". `false` hands two of them to the usual rule.
  tokenizer: { del: (source) => (source.startsWith("~~") ? false : undefined) },
  renderer: {
    html: ({ text }) => escaped(text),
    image: ({ text }) => `<em>${escaped(text ? t("(picture: $1)", text) : t("(picture)"))}</em>`,
    checkbox: ({ checked }) => (checked ? "☑ " : "☐ "),
    // The address goes into `title`, not `href`, so that it cannot be followed before it is checked.
    link({ href, tokens }) {
      return `<a title="${escaped(href)}">${this.parser.parseInline(tokens)}</a>`;
    },
    code: (token) =>
      `<pre><code${isHtml(token) ? ' lang="html"' : ""}>${escaped(token.text)}</code></pre>`,
  },
});

function isHtml({ lang = "", text }: Tokens.Code): boolean {
  return /^(html|svg)\b/i.test(lang) || (lang === "" && /^\s*<(!doctype html|html)/i.test(text));
}

function tokensOf(text: string): Token[] {
  const all: Token[] = [];
  marked.walkTokens(marked.lexer(text), (token) => void all.push(token));
  return all;
}

/** The HTML code blocks of a reply. The last one may be unfinished while the reply streams. */
export function htmlBlocks(text: string): string[] {
  if (!/```|~~~|^ {4}</m.test(text)) return [];
  return tokensOf(text).flatMap((token) =>
    token.type === "code" && isHtml(token as Tokens.Code) ? token.text : [],
  );
}

function button(label: string, action: () => unknown): HTMLButtonElement {
  return Object.assign(document.createElement("button"), {
    type: "button",
    className: "small",
    textContent: label,
    onclick: action,
  });
}

function isJson(text: string): boolean {
  try {
    return typeof JSON.parse(text) === "object";
  } catch {
    return false;
  }
}

/** Indented, since a fence could be ended by the text itself. */
const asCode = (text: string) => text.replace(/^/gm, "    ");

export interface Rendering {
  /** The same text as the model wrote it. */
  masked?: string;
  preview?(index: number): unknown;
}

export function rendered(text: string, { masked = "", preview }: Rendering): DocumentFragment {
  const { source, values } = withoutValues(text, masked);
  const fragment =
    DOMPurify.sanitize(marked.parse(isJson(masked) ? asCode(source) : source, { async: false }), {
      ALLOWED_TAGS: TAGS,
      ALLOWED_ATTR: ["title", "lang", "start", "align"],
      RETURN_DOM_FRAGMENT: true,
    }) ?? new DocumentFragment();
  const links = [...fragment.querySelectorAll("a")];
  const written =
    links.length > 0
      ? tokensOf(masked).flatMap((token) => (token.type === "link" ? token.href : []))
      : [];
  links.forEach((link, index) => {
    const { title } = link;
    if (written.length === links.length && written[index] === title && /^https?:\/\//.test(title)) {
      Object.assign(link, { href: title, target: "_blank", rel: "noreferrer" });
    } else {
      const label = link.textContent ?? "";
      link.replaceWith(...link.childNodes, title.endsWith(label) ? "" : ` (${title})`);
    }
  });
  putValuesBack(fragment, values);
  let blocks = 0;
  for (const code of fragment.querySelectorAll<HTMLElement>("pre > code")) {
    const tools = Object.assign(document.createElement("div"), { className: "code-tools" });
    if (code.lang === "html" && preview)
      tools.append(button(t("Preview"), preview.bind(null, blocks++)));
    tools.append(button(t("Copy"), () => navigator.clipboard.writeText(code.textContent ?? "")));
    code.removeAttribute("lang");
    code.parentElement?.after(tools);
  }
  // What scrolls sideways must be reachable by keyboard.
  for (const wide of fragment.querySelectorAll<HTMLElement>("pre, table")) wide.tabIndex = 0;
  return fragment;
}

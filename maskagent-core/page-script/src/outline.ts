// The rendered elements as a tree over the page's text, from which the core writes HTML and Markdown.

import { attribute, clip } from "./dom";
import type { Tag } from "./model";
import type { Refs } from "./refs";

/** No sizes, which would measure a hidden value, and nothing that can hold text or an address. */
const STYLES =
  `display position float z-index overflow flex-direction justify-content align-items gap
  margin padding border border-radius box-shadow opacity color background-color font-family
  font-size font-weight font-style line-height text-align text-decoration-line text-transform
  cursor`.split(/\s+/);

export class Outline {
  readonly tags: Tag[] = [];

  constructor(
    private readonly refs: Refs,
    private readonly attributes: string[],
  ) {}

  open(element: Element, start: number, depth: number, inline: boolean): Tag {
    const text = (name: string) =>
      name === "href" && element instanceof HTMLAnchorElement
        ? clip(element.href)
        : attribute(element, name);
    const present = this.attributes.filter((name) => element.hasAttribute(name));
    const attributes = present.map((name): [string, string] => [name, text(name)]);
    const ref = this.refs.known(element);
    const tag: Tag = { name: element.localName, start, end: start, depth, inline, attributes, ref };
    if (element instanceof HTMLPreElement) {
      const lines = element.innerText.replaceAll("\t", "    ").split("\n");
      tag.indents = lines.map((line) => line.search(/\S/)).filter((indent) => indent >= 0);
    }
    this.tags.push(tag);
    return tag;
  }
}

export function stylesOf(element: Element): string {
  const style = getComputedStyle(element);
  return STYLES.map((name) => `${name}: ${style.getPropertyValue(name)};`).join(" ");
}

/** Only these <meta> names are read, because others can hold a token. */
const METAS = "description keywords robots viewport og:title og:description og:type".split(" ");

/** What the page says about itself to search engines, as names and contents. */
export function describedHead(): [string, string][] {
  const read = (name: string, selector: string, key: string): [string, string][] => {
    const element = document.querySelector(selector);
    return element ? [[name, attribute(element, key)]] : [];
  };
  return [
    ...METAS.flatMap((name) =>
      read(name, `meta:is([name="${name}" i], [property="${name}"])`, "content"),
    ),
    ...read("canonical", "link[rel=canonical]", "href"),
  ];
}

// Keeps a reply's real values away from the Markdown parser, which would read `*` or `|` in them as markup.

import { PLACEHOLDER } from "../ui/controls.js";

/** A value's number, between two characters that Unicode leaves for private use. */
const MARK = /\uE000(\d+)\uE001/g;

export interface Marked {
  /** The reply with a mark in place of each value. */
  source: string;
  values: string[];
}

/** The values are what stands in `text` where `masked`, the same reply, has placeholders. */
export function withoutValues(text: string, masked: string): Marked {
  const pieces = masked.split(PLACEHOLDER);
  const [first = "", ...rest] = pieces.filter((_, index) => index % 2 === 0);
  const unmarked = { source: text, values: [] };
  if (rest.length === 0 || !text.startsWith(first)) return unmarked;
  const marked: Marked = { source: first, values: [] };
  let start = first.length;
  for (const [index, words] of rest.entries()) {
    const isLast = index === rest.length - 1;
    const end = isLast ? text.length - words.length : text.indexOf(words, start);
    if (end < start || !text.startsWith(words, end)) return unmarked;
    marked.values.push(text.slice(start, end));
    // An article that the model hands over by its name is Markdown itself.
    const isArticle = pieces[2 * index + 1]?.startsWith("[PAGE_TEXT_");
    marked.source += (isArticle ? text.slice(start, end) : `\uE000${index}\uE001`) + words;
    start = end + words.length;
  }
  return marked;
}

export function putValuesBack(parsed: Node, values: string[]): void {
  const texts = document.createTreeWalker(parsed, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const text = texts.currentNode as Text;
    text.data = text.data.replace(MARK, (mark, index) => values[Number(index)] ?? mark);
  }
}

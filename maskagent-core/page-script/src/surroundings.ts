// What stands around a control and tells what it does: its form, what is chosen there, and the
// heading and question of its page or dialog.

import { clip, isRendered, parentOf } from "./dom";
import { describeField, labelOf, textOf } from "./fields";
import { isEditable } from "./focus";
import type { FieldFacts } from "./model";
import type { Refs } from "./refs";

const DIALOGS = "dialog, [role=dialog], [role=alertdialog], [aria-modal=true], .modal";
const HEADINGS = "h1, h2, h3, h4, h5, h6, legend, [role=heading]";
const INPUTS = "input:not([type=hidden]), select, textarea, iframe, [role=combobox]";
const TICKED = "input:checked, [aria-checked=true], [role=option][aria-selected=true]";
const MAX_FIELDS = 200;
/** How many characters are read after a heading, and before the control. */
const MAX_PROSE = 400;

export interface Surroundings {
  inDialog: boolean;
  /** Its form has a button that sends it. */
  hasSubmit: boolean;
  /** The text fields of its form, each with whether it holds anything. */
  fields: [facts: FieldFacts, filled: boolean][];
  /** The chosen options and ticked boxes of its form. */
  chosen: string[];
  /** The refs of the frames in its form. */
  frames: number[];
  /** The nearest heading above it, and then that of the page. */
  headings: string[];
  /** The paragraphs after those headings, and just before it. */
  prose: string[];
}

function closest(element: Element, wanted: (ancestor: Element) => boolean): Element | null {
  let at = parentOf(element);
  while (at && !wanted(at)) at = parentOf(at);
  return at;
}

/** Like `querySelectorAll`, also in open shadow roots. */
function allIn(root: ParentNode, selector: string): Element[] {
  return [...root.querySelectorAll("*")].flatMap((element) => [
    ...(element.matches(selector) ? [element] : []),
    ...(element.shadowRoot ? allIn(element.shadowRoot, selector) : []),
  ]);
}

export function formOf(element: Element): HTMLFormElement | null {
  const { form } = element as HTMLInputElement;
  if (form instanceof HTMLFormElement) return form;
  return closest(element, (at) => at.localName === "form") as HTMLFormElement | null;
}

/** The button that Enter in one of a form's fields would click. */
export function defaultButton(form: HTMLFormElement): Element | undefined {
  const buttons = (form.getRootNode() as ParentNode).querySelectorAll("button, input");
  return [...(buttons as NodeListOf<HTMLInputElement>)].find(
    (button) => button.form === form && (button.type === "submit" || button.type === "image"),
  );
}

function chosenIn(scope: Element): string[] {
  const options = allIn(scope, "select").flatMap((list) => [
    ...(list as HTMLSelectElement).selectedOptions,
  ]);
  const shown = allIn(scope, "[role=combobox]:not(input)").map(textOf);
  const ticked = allIn(scope, TICKED)
    .slice(0, MAX_FIELDS)
    .map((box) => labelOf(box) || textOf(box) || box.nextSibling?.textContent);
  // Rails and Laravel name the request's real method in a hidden field.
  const methods = allIn(scope, "input[name=_method]");
  const method = scope.localName === "form" ? methods[0]?.getAttribute("value") : "";
  const all = [...options.map((option) => option.label), ...shown, ...ticked, method];
  return [...new Set(all.map(clip))].filter((text) => text && text.length <= 200);
}

/** The texts of the blocks from `start` on, in one direction, up to `stop` or a few lines' worth. */
function blocksFrom(start: Node, step: "nextNode" | "previousNode", stop: Element): string[] {
  const walker = document.createTreeWalker(start.getRootNode(), NodeFilter.SHOW_TEXT);
  walker.currentNode = start;
  const blocks = new Map<Element, string>();
  let length = 0;
  for (let count = 0; count < 500 && length < MAX_PROSE; count++) {
    const node = walker[step]();
    const holder = node?.parentElement;
    if (!node || (step === "nextNode") === stop.contains(node)) break;
    if (!holder || !/\S/.test(node.textContent ?? "") || !isRendered(holder)) continue;
    let block = holder;
    while (block.parentElement && getComputedStyle(block).display === "inline") {
      block = block.parentElement;
    }
    const before = blocks.get(block) ?? "";
    const text = node.textContent ?? "";
    blocks.set(block, step === "nextNode" ? before + text : text + before);
    length += text.trim().length;
  }
  return [...blocks.values()].map(clip);
}

function headingsAbove(element: Element, within: Element): Element[] {
  // A position can only be compared within one tree, so a shadow root's host stands for its content.
  const isAbove = (heading: Element) => {
    const root = heading.getRootNode();
    const standIn =
      element.getRootNode() === root
        ? element
        : closest(element, (at) => at.getRootNode() === root);
    return Boolean(
      standIn && heading.compareDocumentPosition(standIn) & Node.DOCUMENT_POSITION_FOLLOWING,
    );
  };
  const above = allIn(within, HEADINGS).filter(isAbove).filter(isRendered);
  const main = above.filter((heading) => heading.localName === "h1").at(-1) ?? above[0];
  return [...new Set([above.at(-1), main])].filter((heading) => heading !== undefined);
}

export function surroundingsOf(element: Element, refs: Refs): Surroundings {
  const form = formOf(element);
  const dialog = closest(element, (at) => at.matches(DIALOGS));
  const page = dialog ?? document.documentElement;
  // Many applications have no <form>, and the nearest box with a field in it stands for one.
  const scope = form ?? dialog ?? closest(element, (at) => allIn(at, INPUTS).length > 0) ?? page;
  const fields = [...new Set([...allIn(scope, "input, textarea"), ...(form?.elements ?? [])])]
    .filter((field) => isEditable(field) && isRendered(field))
    .slice(0, MAX_FIELDS)
    .map(describeField);
  const headings = headingsAbove(element, page);
  const name = dialog ? [labelOf(dialog)] : [];
  const main = headings.at(-1);
  return {
    inDialog: dialog !== null,
    hasSubmit: form !== null && defaultButton(form) !== undefined,
    fields: fields.map(({ facts, value }) => [facts, value !== ""]),
    chosen: chosenIn(scope),
    frames: allIn(scope, "iframe").flatMap((frame) => refs.known(frame) ?? []),
    headings: [...headings.map((heading) => clip(textOf(heading))), ...name].filter(Boolean),
    prose: [
      ...(main ? blocksFrom(main, "nextNode", element) : []),
      ...blocksFrom(element, "previousNode", page),
    ],
  };
}

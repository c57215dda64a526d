// Rich text and code editors. They keep a model of their own, which changes to the DOM do not reach.
// All of them follow the keys that select everything, and the events of pasting and copying. No
// clipboard is involved: the text travels in the event.

import { proxyIn } from "./custom";
import { focused, isInside, pause } from "./dom";
import { pressKey } from "./imitate";

const GUTTER =
  "[aria-hidden=true], [class*=gutter i], [class*=linenumber i], [class*=line-number i]";

/** The text that an editor shows, without its line numbers. */
export function shownText(editor: HTMLElement): string {
  if (editor.isContentEditable) return editor.innerText.replace(/[\ufeff\u200b]/g, "").trim();
  const lines = new Map<number, string>();
  const walker = document.createTreeWalker(editor, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  while (walker.nextNode()) {
    const { data, parentElement: holder } = walker.currentNode as Text;
    const gutter = holder?.closest(GUTTER);
    const isGutter = gutter && gutter.getBoundingClientRect().width < editor.clientWidth / 2;
    if (isGutter || !holder?.checkVisibility({ checkVisibilityCSS: true })) continue;
    range.selectNodeContents(walker.currentNode);
    const top = Math.round(range.getBoundingClientRect().top / 4);
    lines.set(top, (lines.get(top) ?? "") + data);
  }
  const sorted = [...lines].sort(([one], [other]) => one - other).map(([, line]) => line);
  return sorted
    .join("\n")
    .replace(/[\ufeff\u200b]/g, "")
    .trim();
}

/** Returns whether the editor took the event. */
function clipboardEvent(target: Element, type: string, clipboardData: DataTransfer): boolean {
  const init = { clipboardData, bubbles: true, cancelable: true, composed: true };
  return !target.dispatchEvent(new ClipboardEvent(type, init));
}

async function selectAll(target: HTMLElement): Promise<void> {
  const isTaken = !pressKey(target, "a", true);
  if (!isTaken && target.isContentEditable) document.execCommand("selectAll");
  // An editor hears of the selection in a later task.
  await pause(30);
}

function deleteSelection(target: HTMLElement): void {
  const init = { inputType: "deleteContentBackward", bubbles: true, cancelable: true };
  const isLeft =
    pressKey(target, "Backspace") && target.dispatchEvent(new InputEvent("beforeinput", init));
  if (isLeft && focused() === target) document.execCommand("delete");
}

/** The editor's whole text, of which it may draw only a part. */
async function copyAll(target: HTMLElement): Promise<string | undefined> {
  await selectAll(target);
  const copied = new DataTransfer();
  clipboardEvent(target, "copy", copied);
  const inProxy = target instanceof HTMLTextAreaElement ? target.value : "";
  const text = copied.getData("text/plain") || inProxy;
  // A later key must not replace the selection.
  if (pressKey(target, "ArrowRight") && target.isContentEditable) getSelection()?.collapseToEnd();
  return text || undefined;
}

/**
 * Replaces an editor's text, by pasting or else by inserting it. Resolves to nothing if the editor
 * cannot take the focus.
 */
export async function write(
  editor: HTMLElement,
  text: string,
  mayPaste: boolean,
): Promise<{ whole: string | undefined } | undefined> {
  const target = proxyIn(editor) ?? editor;
  if (editor === document.body) window.focus();
  target.focus();
  await pause(0);
  const hasFocus = () => isInside(focused(), editor);
  if (!hasFocus()) return undefined;
  await selectAll(target);
  if (shownText(editor)) {
    deleteSelection(target);
    await pause(30);
  }
  const data = new DataTransfer();
  data.setData("text/plain", text);
  const isTaken = !text || (mayPaste && clipboardEvent(target, "paste", data));
  if (!isTaken) {
    await pause(30);
    // An editor may have pasted it without cancelling the event.
    const init = { inputType: "insertText", data: text, bubbles: true, cancelable: true };
    const isWanted =
      !shownText(editor) && target.dispatchEvent(new InputEvent("beforeinput", init));
    if (isWanted && hasFocus()) document.execCommand("insertText", false, text);
  }
  await pause(60);
  const letters = (some: string) => some.replace(/\s/g, "");
  const showsAll = letters(shownText(editor)) === letters(text);
  return { whole: showsAll || !text ? undefined : await copyAll(target) };
}

// The one program that runs inside pages. It gathers facts and carries out commands; the core
// decides. `src/page/script.rs` has the other side of each request.

import { controlRole, describeControl } from "./controls";
import { clip, elementAt, isInside, isRendered, revealClosedRoot } from "./dom";
import { labelOf, textOf } from "./fields";
import { focusOf, takeFocus } from "./focus";
import { generators } from "./generators";
import { click, drag, hover, innermost, type Key, press } from "./imitate";
import { highlight, showMasked } from "./marks";
import { Scene, type Target } from "./measure";
import { describedHead, Outline, stylesOf } from "./outline";
import { type Aim, aim, type Point, scroll, staysDisabled, through } from "./pointer";
import { type Limits, Reader } from "./reader";
import { receiverOf, receiverOfKey } from "./receiver";
import { Refs } from "./refs";
import { matches, testedValues } from "./selector";
import { settle } from "./settle";
import { place, snapshot } from "./snapshot";
import { stayInTab } from "./tabs";
import { choose, fileInputFor, type } from "./typing";

type Request =
  | {
      op: "snapshot";
      nextRef: number;
      limits: Limits;
      reach: number | null;
      watch: boolean;
      outline: string[] | null;
    }
  | { op: "measure"; targets: Target[]; pictures: boolean; last: boolean }
  | { op: "showMasked"; targets: Target[] }
  | { op: "reserve"; nextRef: number }
  | { op: "head" }
  | { op: "place" }
  | { op: "receiverAt"; point: Point }
  | { op: "receiverOfKey"; key: Key }
  | { op: "scrollTo"; top: number | null }
  | { op: "testedValues"; selector: string }
  | { op: "find"; selector: string; masked: [string, string][]; nextRef: number }
  | { op: "scroll"; ref: number | null; direction: string | null }
  | { op: "settle"; quiet: number; most: number }
  | { op: "pause"; milliseconds: number }
  | { op: "today" }
  | { op: "press"; key: Key }
  | { op: "focus"; nextRef: number }
  | ElementRequest;

type ElementRequest = { ref: number } & (
  | { op: "inspect" }
  | { op: "receiver"; imitated?: boolean }
  | { op: "aim"; stay: boolean; scroll: boolean }
  | { op: "takeFocus"; stay: boolean }
  | { op: "styles" }
  | { op: "highlight" }
  | { op: "fileInput"; nextRef: number }
  | { op: "through"; point: Point }
  | { op: "click" }
  | { op: "hover" }
  | { op: "drag"; to: number }
  | { op: "type"; text: string; leave: boolean }
  | { op: "choose"; index: number }
);

/** A page with fewer elements is read whole: passing over its far parts would save nothing. */
const SMALL_PAGE = 600;

const refs = new Refs();
const listeners = new WeakSet<Element>();
let closedRoots: ShadowRoot[] = [];
let scene: Scene | undefined;

/** The text of a whole block, since that of an inline element may be a piece of a value. */
function shortText(inner: Element): string {
  let element = inner;
  while (element.parentElement && getComputedStyle(element).display === "inline") {
    element = element.parentElement;
  }
  const text = labelOf(element) || textOf(element);
  return text.length <= 2000 ? clip(text) : "";
}

function report(result: Aim): unknown {
  if ("point" in result) return result;
  return { cover: result.cover && { text: shortText(result.cover) } };
}

async function onElement(request: ElementRequest, element: Element): Promise<unknown> {
  switch (request.op) {
    case "inspect": {
      const node = describeControl(element, controlRole(element) ?? "clickable", request.ref);
      const text = node.field ? "" : clip(textOf(element));
      return { node, text, place: place(), rendered: isRendered(element) };
    }
    case "receiver":
      return receiverOf(request.imitated ? innermost(element) : element, { refs, listeners });
    case "aim":
      if (request.stay) stayInTab();
      if (await staysDisabled(element)) return { disabled: true };
      return report(await aim(element, request.scroll));
    case "takeFocus":
      if (request.stay) stayInTab();
      return takeFocus(element);
    case "styles":
      return stylesOf(element);
    case "highlight":
      return highlight(element);
    case "fileInput": {
      const input = fileInputFor(element);
      return { ref: input && refs.of(input), nextRef: refs.next };
    }
    case "through":
      return report(through(element, request.point));
    case "click":
      click(element);
      return true;
    case "hover":
      hover(element);
      return true;
    case "drag": {
      const to = refs.element(request.to);
      return to ? drag(element, to).then(() => true) : null;
    }
    case "type":
      return type(element, request.text, request.leave) ?? {};
    case "choose":
      return choose(element, request.index);
  }
}

/** A request that names a `document` is meant for that one alone. */
function answer(request: Request & { document?: string }): unknown {
  if (request.document && request.document !== place().document) return "another document";
  if ("nextRef" in request) refs.next = Math.max(refs.next, request.nextRef);
  switch (request.op) {
    case "snapshot": {
      const small = document.getElementsByTagName("*").length < SMALL_PAGE;
      const reach = small ? undefined : (request.reach ?? undefined);
      // For a screenshot, text that is overlooked would be left uncovered, so no shortcut is taken.
      const mayGenerate = request.watch ? () => true : generators();
      const outline = request.outline ? new Outline(refs, request.outline) : undefined;
      const reader = new Reader(refs, listeners, request.limits, reach, mayGenerate, outline);
      reader.read();
      scene?.close();
      scene = request.watch ? new Scene(reader, refs, closedRoots) : undefined;
      closedRoots = [];
      return snapshot(reader, request.limits, refs.next);
    }
    case "measure": {
      const measurement = scene?.measure(request.targets, request.pictures) ?? null;
      if (request.last) {
        scene?.close();
        scene = undefined;
      }
      return measurement;
    }
    case "showMasked":
      scene?.close();
      return showMasked(request.targets.flatMap((target) => scene?.placesOf(target) ?? []));
    case "reserve":
      return true;
    case "place":
      return place();
    case "receiverAt": {
      const hit = elementAt(...request.point, true);
      return hit && receiverOf(hit, { refs, listeners });
    }
    case "receiverOfKey":
      return receiverOfKey(request.key, { refs, listeners });
    case "head":
      return describedHead();
    case "scrollTo":
      if (request.top !== null) scrollTo({ top: request.top, behavior: "instant" });
      return settle(40, 600).then(() => [scrollY, innerHeight]);
    case "testedValues":
      return testedValues(request.selector);
    case "find": {
      const shown = matches(request.selector, new Map(request.masked))?.filter(isRendered);
      const first = shown?.slice(0, 40).map((element) => refs.of(element));
      return { refs: first, count: shown?.length ?? 0, nextRef: refs.next };
    }
    case "scroll": {
      const element = request.ref === null ? undefined : refs.element(request.ref);
      if (request.ref !== null && !element) return null;
      return scroll(element, request.direction ?? undefined);
    }
    case "settle":
      return settle(request.quiet, request.most);
    case "pause":
      return new Promise((resolve) => setTimeout(() => resolve(Date.now()), request.milliseconds));
    case "press":
      press(request.key);
      return true;
    case "today": {
      const now = new Date();
      return [now.getFullYear(), now.getMonth() + 1, now.getDate(), now.getDay()];
    }
    case "focus":
      return { ...focusOf(refs), nextRef: refs.next };
    default: {
      const element = refs.element(request.ref);
      return element ? onElement(request, element) : null;
    }
  }
}

/** Answers one request. Both are JSON, and `null` means that the element has left the page. */
export async function handle(request: string): Promise<string> {
  const json = JSON.stringify(await answer(JSON.parse(request)));
  // Half of a surrogate pair is the only thing that JSON.stringify writes as \udXXX.
  return json.includes("\\ud")
    ? json.replace(/\\\\|\\ud[89a-f]../g, (m) => (m.length > 2 ? "\ufffd" : m))
    : json;
}

export { selectorFor } from "./selector";

/** The element behind a ref, or for 0 the document, for a driver that needs a handle on it. */
export function node(ref: number): Node | undefined {
  return ref === 0 ? document : refs.element(ref);
}

/** Takes what only a driver can find: elements with a click listener, and closed shadow roots. */
export function note(...nodes: Node[]): void {
  for (const found of nodes) {
    if (found instanceof Element) listeners.add(found);
    if (found instanceof ShadowRoot) {
      closedRoots.push(found);
      revealClosedRoot(found);
    }
  }
}

/** Whether events of the element with this ref reach any of the nodes. */
export function isInsideAny(ref: number, nodes: Node[]): boolean {
  const element = refs.element(ref) ?? null;
  return nodes.some((listener) =>
    listener instanceof Element
      ? isInside(element, listener)
      : listener === element?.getRootNode() || listener === document,
  );
}

// The one program that runs inside pages. It gathers facts and carries out commands; the core
// decides. `src/page/script.rs` has the other side of each request.

import { boxesFrom, sizeOf } from "./boxes";
import { isInPrivateCalendar, keepPrivate, pickDate } from "./calendar";
import { complaints } from "./complaints";
import { describeControl, factsOfList, roleOf } from "./controls";
import { clip, elementAt, focused, isInside, isRendered, revealClosedRoot } from "./dom";
import { labelOf, textOf } from "./fields";
import { prepareForKeys, takeFocus } from "./focus";
import { generators } from "./generators";
import { hoverHost } from "./hover";
import { Census } from "./identity";
import { click, doubleClick, drag, hover, innermost, type Key, press, rightClick } from "./imitate";
import { clickMissed, expectClick } from "./interception";
import { Listeners } from "./listeners";
import { listState, searchFieldOf } from "./lists";
import { highlight, showMasked } from "./marks";
import { Scene, type Target, type Wanted } from "./measure";
import { describedHead, Outline, stylesOf } from "./outline";
import { pdfInBase64 } from "./pdf";
import { showsPicture } from "./pictures";
import { type Aim, aim, type Point, staysDisabled, targetsOf, through } from "./pointer";
import { type Limits, Reader } from "./reader";
import { receiverOf, receiverOfKey } from "./receiver";
import { Refs } from "./refs";
import { scroll, scrollsApart } from "./scrolling";
import { matches, testedValues } from "./selector";
import { settle } from "./settle";
import { place, snapshot } from "./snapshot";
import { stayInTab } from "./tabs";
import { choose, fileInputFor, finish, type, type Way } from "./typing";

type Request =
  | {
      op: "snapshot";
      nextRef: number;
      limits: Limits;
      reach: number | null;
      watch: boolean;
      outline: string[] | null;
      /** Fields whose calendar is to be withheld. */
      privateDates: number[];
    }
  | { op: "measure"; targets: Target[]; pictures: Wanted; last: boolean }
  | { op: "showsPicture" }
  | { op: "pdf"; limit: number }
  | { op: "showMasked"; targets: Target[] }
  | { op: "reserve"; nextRef: number }
  | { op: "head" }
  | { op: "complaints"; nextRef: number }
  | { op: "place" }
  | { op: "replace"; url: string }
  | { op: "clickMissed" }
  | { op: "receiverAt"; point: Point }
  | { op: "receiverOfKey"; key: Key }
  | { op: "scrollTo"; top: number | null }
  | { op: "scrollsApart" }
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
  | { op: "inspect"; nextRef: number }
  | { op: "receiver"; imitated?: boolean }
  | { op: "aim"; stay: boolean; scroll: boolean }
  | { op: "takeFocus"; stay: boolean }
  | { op: "styles" }
  | { op: "highlight" }
  | { op: "fileInput"; nextRef: number }
  | { op: "through"; point: Point }
  | { op: "expectClick" }
  | { op: "click"; how: keyof typeof CLICKS }
  | { op: "hover" }
  | { op: "drag"; to: number }
  | { op: "type"; text: string; way: Way; leave: boolean; hidden: boolean }
  | { op: "hasFocus" }
  | { op: "finish"; text: string; leave: boolean }
  | { op: "pickDate"; date: [number, number, number]; hidden: boolean }
  | { op: "list"; clicked: boolean; nextRef: number }
  | { op: "searchList"; text: string; way: Way }
  | { op: "choose"; index: number }
);

/** A page with fewer elements is read whole: passing over its far parts would save nothing. */
const SMALL_PAGE = 600;

const CLICKS = { single: click, double: doubleClick, right: rightClick };

const refs = new Refs();
const listeners = new Listeners();
let closedRoots: ShadowRoot[] = [];
let scene: Scene | undefined;

/** The text of a whole block, since that of an inline element may be a piece of a value. */
function shortText(inner: Element): string {
  if (isInPrivateCalendar(inner)) return "a calendar";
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

function inspect(element: Element, ref: number): unknown {
  const node = describeControl(element, roleOf(element), ref);
  const isShown = targetsOf(element).some(isRendered) || hoverHost(element) !== undefined;
  const isPlainField = node.field && !element.matches("[role=combobox], [aria-autocomplete]");
  return {
    node: isPlainField ? node : { ...node, facts: factsOfList(element) },
    text: node.field ? "" : clip(textOf(element)),
    place: place(),
    rendered: isShown,
    boxes: boxesFrom(element).map((box) => ({ ref: refs.of(box), size: sizeOf(box) })),
    nextRef: refs.next,
  };
}

async function onElement(request: ElementRequest, element: Element): Promise<unknown> {
  const current = () => refs.element(request.ref);
  switch (request.op) {
    case "inspect":
      return inspect(element, request.ref);
    case "receiver":
      return receiverOf(request.imitated ? innermost(element) : element, { refs, listeners });
    case "aim":
      if (request.stay) stayInTab();
      if (await staysDisabled(element)) return { disabled: true };
      return report(await aim(element, request.scroll, refs));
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
    case "expectClick":
      return expectClick(() => [current() ?? []].flat().flatMap(targetsOf));
    case "click":
      CLICKS[request.how](element);
      return true;
    case "hover":
      hover(element);
      return true;
    case "drag": {
      const to = refs.element(request.to);
      return to ? drag(element, to).then(() => true) : null;
    }
    case "type":
      if (request.hidden) keepPrivate(element);
      return (await type(current, request.text, request.way, request.leave)) ?? {};
    case "hasFocus":
      return focused() === element && document.hasFocus();
    case "finish":
      return (await finish(current, request.text, request.leave)) ?? {};
    case "pickDate":
      if (request.hidden) keepPrivate(element);
      return pickDate(element as HTMLElement, request.date);
    case "list":
      return { ...listState(element, request.clicked, refs), nextRef: refs.next };
    case "searchList": {
      const field = searchFieldOf(element);
      const stillThere = () => (field?.isConnected ? field : searchFieldOf(current() ?? element));
      return (await type(stillThere, request.text, request.way, false)) !== undefined;
    }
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
      const census = new Census();
      refs.followAll(census);
      for (const field of request.privateDates)
        keepPrivate(refs.element(field) ?? document.documentElement);
      const reader = new Reader(refs, listeners, request.limits, reach, mayGenerate, outline);
      reader.read();
      const listed = reader.entries.flatMap(({ node }) => refs.bound(node.ref) ?? []);
      refs.remember(listed, census);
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
    case "showsPicture":
      return showsPicture();
    case "pdf":
      return pdfInBase64(request.limit);
    case "showMasked":
      scene?.close();
      return showMasked(request.targets.flatMap((target) => scene?.placesOf(target) ?? []));
    case "reserve":
      return true;
    case "place":
      return place();
    case "replace":
      location.replace(request.url);
      return true;
    case "clickMissed":
      return clickMissed();
    case "receiverAt": {
      const hit = elementAt(...request.point, true);
      return hit && receiverOf(hit, { refs, listeners });
    }
    case "receiverOfKey":
      return receiverOfKey(request.key, { refs, listeners });
    case "complaints":
      return { ...complaints(refs), nextRef: refs.next };
    case "head":
      return describedHead();
    case "scrollTo":
      if (request.top !== null) scrollTo({ top: request.top, behavior: "instant" });
      return settle(40, 600).then(() => [scrollY, innerHeight]);
    case "scrollsApart":
      return scrollsApart();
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
      return { ...prepareForKeys(refs), nextRef: refs.next };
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

/** For Firefox, which never ends a call in a document that has gone into the history's cache. */
export function handleUnlessLeft(request: string): Promise<string> {
  const done = new AbortController();
  const left = new Promise<never>((_, fail) => {
    const onHide = ({ isTrusted }: Event) => isTrusted && fail(new Error("the page went away"));
    addEventListener("pagehide", onHide, { signal: done.signal });
  });
  return Promise.race([handle(request), left]).finally(() => done.abort());
}

export { focusedFrame, frameAt, isDraggableAt } from "./pointer";
export { selectorFor } from "./selector";

/** The element behind a ref, or for 0 the document, for a driver that needs a handle on it. */
export function node(ref: number): Node | undefined {
  return ref === 0 ? document : refs.element(ref);
}

/** Takes what only a driver can find: elements with a click listener, and closed shadow roots. */
export function note(...nodes: Node[]): void {
  for (const found of nodes) {
    if (found instanceof Element) listeners.noted.add(found);
    if (found instanceof ShadowRoot) {
      closedRoots.push(found);
      revealClosedRoot(found);
    }
  }
}

/** The elements to which a page can attach a shadow root, besides its custom ones. */
const HOSTS =
  /-|^(article|aside|blockquote|body|div|footer|h[1-6]|header|main|nav|p|section|span)$/;

/** Takes closed shadow roots, and gives the elements in them that may have one. With none, the document's. */
export function noteAndFindHosts(found: ShadowRoot[]): Element[] {
  note(...found);
  const roots: ParentNode[] = found.length > 0 ? [...found] : [document];
  const hosts: Element[] = [];
  for (const root of roots) {
    for (const element of root.querySelectorAll("*")) {
      if (element.shadowRoot) roots.push(element.shadowRoot);
      else if (HOSTS.test(element.localName)) hosts.push(element);
    }
  }
  return hosts;
}

/** Takes the elements that listen for double clicks. */
export function noteDoubleClicks(...nodes: Node[]): void {
  for (const found of nodes) if (found instanceof Element) listeners.doubleClicked.add(found);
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

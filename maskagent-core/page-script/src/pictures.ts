// What a screenshot shows that is not text, and so cannot be masked piece by piece.

import { elementAt, isInside, parentOf } from "./dom";
import { isLigature } from "./icons";

/** Nothing wider or taller than this is an icon, in CSS pixels. */
const ICON = 32;
const ALWAYS = "canvas, video, embed, object";
const PICTURES = "img, svg, image, input[type=image]";
const PORTRAIT = /avatar|profile|portrait|photo|user-?(pic|im)|qr|signature/i;
const IMAGE_PROPERTIES = ["background-image", "border-image-source", "mask-image", "content"];

function hasImage(style: CSSStyleDeclaration): boolean {
  return IMAGE_PROPERTIES.some((name) => style.getPropertyValue(name).includes("url("));
}

export function isAvatar(element: Element, style: CSSStyleDeclaration): boolean {
  const holder = parentOf(element);
  const words = ["class", "id", "alt", "src"].map((name) =>
    element.getAttribute(name)?.slice(0, 300),
  );
  const isRound = (boxStyle: CSSStyleDeclaration) =>
    Number.parseFloat(boxStyle.borderTopLeftRadius) >= 12;
  const framed =
    holder !== null && holder.clientWidth <= 2 * ICON && isRound(getComputedStyle(holder));
  const isDrawing = element.localName === "svg";
  return !isDrawing && (PORTRAIT.test(`${words} ${holder?.className}`) || isRound(style) || framed);
}

/** A small image that is drawn once, such as the arrow of a list or the lens of a search box. */
function isOrnament(style: CSSStyleDeclaration): boolean {
  const sizes = style.backgroundSize.split(/[ ,]+/);
  const isSmall =
    sizes.some((size) => size.endsWith("px")) &&
    sizes.every(
      (size) => size === "auto" || (size.endsWith("px") && Number.parseFloat(size) <= ICON),
    );
  return isSmall && style.backgroundRepeat === "no-repeat";
}

function hasGeneratedPicture(element: Element): boolean {
  return ["::before", "::after"].some((pseudo) => {
    const style = getComputedStyle(element, pseudo);
    if (style.content === "none" || !hasImage(style)) return false;
    return !(Number.parseFloat(style.width) <= ICON && Number.parseFloat(style.height) <= ICON);
  });
}

export type PictureKind =
  /** The element is a picture, whose text the page does not have. */
  | "content"
  /** An inline SVG or generated content. Its text, if any, is mostly the page's own. */
  | "drawing"
  /** The element has a picture behind its content. */
  | "background"
  | "icon"
  /** It must be covered whatever an engine finds in it. */
  | "unreadable";

export function pictureIn(element: Element, box: DOMRect): PictureKind | undefined {
  if (element.matches("[src*=gravatar]")) return "unreadable";
  const style = getComputedStyle(element);
  const size = Math.max(box.width, box.height);
  // A face is easily missed in a small picture, and a drawn avatar tells who someone is too.
  const unlessAvatar = (kind: PictureKind) =>
    size <= 2 * ICON && isAvatar(element, style) ? "unreadable" : kind;
  if (element.matches(ALWAYS)) return unlessAvatar("content");
  if (hasGeneratedPicture(element)) return unlessAvatar("drawing");
  // Without its font, an icon shows as its word, which was not read as text.
  if (isLigature(element, style) && box.width > 2 * Number.parseFloat(style.fontSize))
    return "unreadable";
  const isContent = element.matches(PICTURES);
  if (!isContent && (!hasImage(style) || isOrnament(style))) return undefined;
  if (size <= ICON) return unlessAvatar("icon");
  if (!isContent) return unlessAvatar("background");
  return unlessAvatar(element.localName === "svg" ? "drawing" : "content");
}

/** Whether a dialog or its veil lies over the picture's middle. An engine misses what is dimmed. */
export function isVeiled(element: Element, box: DOMRect): boolean {
  const x = (Math.max(box.left, 0) + Math.min(box.right, innerWidth)) / 2;
  const y = (Math.max(box.top, 0) + Math.min(box.bottom, innerHeight)) / 2;
  for (let at = elementAt(x, y, true); at && !isInside(element, at); at = parentOf(at)) {
    if (getComputedStyle(at).position === "fixed" || at.matches(":modal")) return true;
  }
  return false;
}

export function isOnScreen(box: DOMRect): boolean {
  const { width, height, left, top, right, bottom } = box;
  return (
    width > 0 && height > 0 && left < innerWidth && top < innerHeight && right > 0 && bottom > 0
  );
}

/** Whether a picture is in sight whose text belongs in the view. */
export function showsPicture(root: Document | ShadowRoot = document): boolean {
  return [...root.querySelectorAll("*")].some((element) => {
    if (element.shadowRoot && showsPicture(element.shadowRoot)) return true;
    if (!element.matches(`${ALWAYS}, ${PICTURES}`)) return false;
    const box = element.getBoundingClientRect();
    const isShown = isOnScreen(box) && element.checkVisibility({ checkOpacity: true });
    return isShown && pictureIn(element, box) === "content";
  });
}

/** The boxes inside `element` that hide its background behind a solid colour of their own. */
export function solidBoxes(element: Element, depth = 0): Element[] {
  return [...element.children].slice(0, 200).flatMap((child) => {
    const style = getComputedStyle(child);
    const isPlain = style.opacity === "1" && style.transform === "none" && style.filter === "none";
    const isUnclipped = style.clipPath === "none" && style.mixBlendMode === "normal";
    if (!isPlain || !isUnclipped || style.zIndex.startsWith("-")) return [];
    const isSolid = style.backgroundColor.startsWith("rgb(") && style.display !== "inline";
    const isSquare = Number.parseFloat(style.borderTopLeftRadius) <= 16;
    if (isSolid && isSquare && style.visibility === "visible") return [child];
    return depth < 8 && style.overflow === "visible" ? solidBoxes(child, depth + 1) : [];
  });
}

// What a screenshot shows that is not text, and so cannot be masked piece by piece.

import { parentOf } from "./dom";
import { isLigature } from "./icons";

/** Nothing wider or taller than this is an icon, in CSS pixels. */
const ICON = 32;
const ALWAYS = "canvas, video, embed, object, [src*=gravatar]";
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

/** "content" for an element that is a picture, and "background" for one that has one behind it. */
export function pictureIn(element: Element, box: DOMRect): "content" | "background" | undefined {
  if (element.matches(ALWAYS) || hasGeneratedPicture(element)) return "content";
  const style = getComputedStyle(element);
  // Without its font, an icon shows as its word, which was not read as text.
  if (isLigature(element, style) && box.width > 2 * Number.parseFloat(style.fontSize))
    return "content";
  const isContent = element.matches(PICTURES);
  if (!isContent && (!hasImage(style) || isOrnament(style))) return undefined;
  const isIcon = box.width <= ICON && box.height <= ICON && !isAvatar(element, style);
  if (isIcon) return undefined;
  return isContent ? "content" : "background";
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

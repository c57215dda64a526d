// Shows things to the user. Animations and CSS highlights leave the DOM as it is.

const NAME = "maskagent-masked";
const TINT = "rgb(20 184 166 / 40%)";

let sheet: CSSStyleSheet | undefined;
let outlines: Animation[] = [];

/** Draws the eye to an element for a few seconds. */
export function highlight(element: Element): true {
  element.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  const ring = (colour: string) => ({ outline: `4px solid ${colour}`, outlineOffset: "2px" });
  element.animate([ring("#f59e0b"), { ...ring("#f59e0b"), offset: 0.85 }, ring("#f59e0b00")], 6000);
  return true;
}

/** Tints these, and nothing else any more. */
export function showMasked(places: (Range | Element)[]): true {
  for (const outline of outlines) outline.cancel();
  const ring = { outline: "2px solid #14b8a6", boxShadow: `inset 0 0 0 100px ${TINT}` };
  outlines = places.flatMap((place) =>
    place instanceof Element ? place.animate([ring, ring], { fill: "forwards" }) : [],
  );
  const ranges = places.filter((place) => place instanceof Range);
  sheet ??= new CSSStyleSheet();
  sheet.replaceSync(`::highlight(${NAME}) { background: ${TINT} }`);
  const others = document.adoptedStyleSheets.filter((adopted) => adopted !== sheet);
  document.adoptedStyleSheets = ranges.length > 0 ? [...others, sheet] : others;
  const tinted = new Highlight();
  for (const range of ranges) tinted.add(range);
  if (ranges.length > 0) CSS.highlights.set(NAME, tinted);
  else CSS.highlights.delete(NAME);
  return true;
}

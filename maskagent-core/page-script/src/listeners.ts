// Which elements a script listens to. The markup tells of some, and a driver of the others.

const HANDLED = "[onclick], [ondblclick], [oncontextmenu], [data-action], [draggable=true]";

const LISTS = "ul, ol, tbody, nav, [role=toolbar], [role=group], [role=menu], [role=tablist]";
const CONTROLS = "a[href], button, input, select, [role]";

export class Listeners {
  /** Elements that listen for any kind of click. */
  readonly noted = new WeakSet<Element>();
  /** Those of them that listen for double clicks. */
  readonly doubleClicked = new WeakSet<Element>();

  has(element: Element): boolean {
    return this.noted.has(element) || element.matches(HANDLED);
  }

  /** Whether a click on the element itself does something. A list listens on behalf of its entries. */
  isTarget(element: Element): boolean {
    if (this.has(element)) return !element.matches(LISTS);
    const list =
      element.localName === "li" || element.localName === "tr" ? element.parentElement : null;
    return (
      list !== null &&
      this.has(list) &&
      !this.doubleClicked.has(list) &&
      !element.querySelector(CONTROLS)
    );
  }

  /** Whether it is a cell of a grid that may open an editor. */
  editsCell(element: Element): boolean {
    if (element.localName !== "td") return element.matches("[role=gridcell][tabindex]");
    const row = element.parentElement;
    const around = [row, row?.parentElement, element.closest("table")];
    const listens = (holder: Element) =>
      this.doubleClicked.has(holder) || holder.hasAttribute("ondblclick");
    return element.hasAttribute("tabindex") || around.some((holder) => holder && listens(holder));
  }
}

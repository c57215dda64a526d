// Rows, grids and boards.

import { failure, script, style } from "./pages.js";

const TABULATOR = `<div id=grid></div>${style("tabulator-tables/dist/css/tabulator.css")}${script("tabulator-tables/dist/js/tabulator.js")}`;
const grid = (options) =>
  `${TABULATOR}<script>const table = new Tabulator(grid, { data: [{ item: "Bolts" }, { item: "Nuts" }], ${options} })</script>`;
const hoverRows = (hidden, shown) =>
  `<style>li button { ${hidden} } li:hover button { ${shown} }</style>
  <ul>${["Bolts", "Nuts"].map((item) => `<li>${item} <button type=button onclick="done = '${item}'">Add more ${item}</button>`).join("")}</ul>`;
const REORDERS = { steps: [["CLICK", "Add more Nuts"]], state: "done", is: "Nuts" };

/** A list that is drawn anew from `items`, with new nodes or in the old ones. */
const redrawn = (
  draw,
  more,
) => `<ul id=list></ul><button type=button onclick="items.shift(); draw()">Shift</button>
  <script>let items = ["Bolts", "Nuts", "Screws"], done; const draw = () => { ${draw} }; 
  list.innerHTML = items.map((item) => "<li><span>" + item + "</span> <button type=button>Add more</button>").join("");
  list.onclick = ({ target }) => done = target.previousElementSibling?.textContent; ${more ?? ""}</script>`;
const NEW_NODES = `list.innerHTML = items.map((item) => "<li><span>" + item + "</span> <button type=button>Add more</button>").join("")`;
const OLD_NODES =
  "list.lastChild.remove(); items.forEach((item, index) => list.children[index].firstChild.textContent = item)";
const OLD_REFS = {
  // The refs are those of the first view: e1 is in the row of the bolts.
  steps: [["CLICK", "e4"], failure(["CLICK", "e1"], /not on the page/), ["CLICK", "e2"]],
  state: "done",
  is: "Nuts",
};

export const GRIDS = {
  "buttons that are displayed on hover": {
    html: hoverRows("display: none", "display: inline"),
    ...REORDERS,
  },
  "buttons that fade in on hover": {
    html: hoverRows("opacity: 0; visibility: hidden", "opacity: 1; visibility: visible"),
    ...REORDERS,
  },
  "a grid that edits on double click": {
    html: grid(
      `editTriggerEvent: "dblclick", columns: [{ title: "Item", field: "item", editor: "input" }]`,
    ),
    steps: [
      ["DOUBLE_CLICK", "Nuts"],
      ["TYPE", "textbox", "Washers"],
    ],
    state: "table.getData()[1].item",
    is: "Washers",
  },
  "a context menu": {
    html: grid(`columns: [{ title: "Item", field: "item", editor: "input", editable: false }],
      rowContextMenu: ["Add more", "Count"].map((label) => ({ label, action: (_, row) => window.done = label + row.getData().item }))`),
    steps: [
      ["RIGHT_CLICK", "Nuts"],
      ["CLICK", "Count"],
    ],
    state: "done",
    is: "CountNuts",
  },
  "a wide grid that draws only the columns in sight": {
    html: grid(
      `renderHorizontal: "virtual", headerVisible: false, columns: [...Array(30).keys()].map((n) => ({ width: 100, field: "item", formatter: () => "Bin " + n }))`,
    ),
    steps: Array(5).fill(["SCROLL", "right"]),
    state: "grid.querySelector('.tabulator-tableholder').scrollLeft > 2000",
    is: true,
    shows: /more-left>.*Bin 29/s,
  },
  "refs follow their rows into new nodes": { html: redrawn(NEW_NODES), ...OLD_REFS },
  "refs follow their rows through reused nodes": { html: redrawn(OLD_NODES), ...OLD_REFS },
  "a ref does not follow to the next page of rows": {
    html: redrawn(`items = ["Pins", "Clips", "Nails"]; ${NEW_NODES}`),
    steps: [["CLICK", "e4"], failure(["CLICK", "e2"], /not on the page/)],
    state: "done",
    is: undefined,
  },
  "rows that move when the mouse arrives": {
    html: redrawn(
      NEW_NODES,
      "list.addEventListener('mouseover', () => { items.unshift('Pins'); draw() }, { once: true })",
    ),
    steps: [["CLICK", "e2"]],
    state: "done",
    is: "Nuts",
  },
  "a click on a row misses the button in its middle": {
    html: `<div onclick="done ??= 'row'" style="display: flex; justify-content: space-between; cursor: pointer">
      <span>Bolts</span><button type=button onclick="done = 'star'">Star</button><span>Today</span></div><script>let done</script>`,
    steps: [["CLICK", "clickable"]],
    state: "done",
    is: "row",
  },
};

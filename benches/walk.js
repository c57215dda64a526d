// What benches/walk.py knows of a page without MaskAgent's help. It is the judge, and so it may rely
// on the applications' own class names, which the product may not.

/** @typedef {HTMLElement & Partial<HTMLInputElement & Pick<HTMLSelectElement, "options" | "selectedOptions">>} Control */

/** @type {(root: Element, selector: string) => Control[]} */
const all = (root, selector) => /** @type {Control[]} */ ([...root.querySelectorAll(selector)]);

/** @param {Element} element */
const parentOf = (element) => element.parentElement ?? document.documentElement;

/** @param {Control} element */
const isShown = (element) => {
  const drawn = element.matches("[type=checkbox], [type=radio]")
    ? (element.labels?.[0] ?? element)
    : element;
  const { width, height } = drawn.getBoundingClientRect();
  return width > 0 && height > 0 && drawn.checkVisibility({ checkVisibilityCSS: true });
};

/** @type {(element: Element) => string} */
function pathOf(element) {
  if (element === document.body) return "body";
  const place = [...parentOf(element).children].indexOf(element) + 1;
  return `${pathOf(parentOf(element))}>:nth-child(${place})`;
}

/** The open dialog, or else the page. */
function front() {
  /** @param {Control} overlay */
  const isDialog = (overlay) => isShown(overlay) && overlay.offsetWidth >= innerWidth * 0.9;
  return (
    all(document.body, "[class*=overlay], [class*=backdrop]").findLast(isDialog) ?? document.body
  );
}

/**
 * What two controls have in common if they differ only in their row.
 * @param {Control} element
 */
function kindOf(element) {
  const marks = [
    element.id,
    element.name,
    element.classList[0],
    parentOf(element).classList[0],
    element.dataset.action,
  ];
  return marks.join(" ").replace(/[\w-]*\d+/g, "#");
}

/** @param {Control} element */
function sortOf(element) {
  if (element.matches("[type=checkbox], [type=radio]")) return element.type;
  if (element.matches("input, textarea, [contenteditable]")) return "text";
  return element.matches("select, .dropdown-trigger") ? "list" : "switch";
}

/** @param {Control} list */
function optionsOf(list) {
  const options = list.options ?? all(parentOf(list), ".dropdown-item");
  return [...options].map((option) => option.textContent.replace(/[✓\s]+/g, " ").trim());
}

/**
 * One list shows the value of its chosen option in place of its label.
 * @param {Control} trigger
 */
function chosenIn(trigger) {
  const shown = trigger.textContent.replace("▾", "").trim();
  const options = all(parentOf(trigger), ".dropdown-item");
  return (
    options.find((option) => option.dataset.value === shown)?.textContent ?? trigger.textContent
  );
}

/** @param {Control} field */
function contentOf(field) {
  const sort = sortOf(field);
  if (sort === "text") return field.value ?? field.innerText;
  if (sort === "list") return field.selectedOptions?.[0]?.label ?? chosenIn(field);
  return field.checked ?? /\b(active|on|checked)\b/.test(field.className);
}

const judge = {
  pathOf,

  fields() {
    const selector = `input:not([type=hidden], [type=file], [type=button], [type=submit]), textarea, select,
      [contenteditable=true], .custom-dropdown:not(.disabled) > .dropdown-trigger, :is(div, span):is(.toggle, .toggle-switch):not(:has(input))`;
    /** @param {Control} field */
    const isUsable = (field) => isShown(field) && !field.disabled && !field.readOnly;
    return all(front(), selector)
      .filter(isUsable)
      .map((field) => ({
        path: pathOf(field),
        kind: kindOf(field),
        sort: sortOf(field),
        type: field.type ?? "",
        hint: `${field.placeholder} ${field.id}`,
        room: field.maxLength && field.maxLength > 0 ? field.maxLength : 100,
        value: contentOf(field),
        options: sortOf(field) === "list" ? optionsOf(field) : [],
      }));
  },

  /** Whatever may lead to another screen. */
  doors() {
    /** @param {Element} element */
    const pointsHere = (element) => getComputedStyle(element).cursor === "pointer";
    /** @param {Control} element */
    const isDoor = (element) =>
      isShown(element) &&
      pointsHere(element) &&
      !pointsHere(parentOf(element)) &&
      !element.closest("label, input, .custom-dropdown");
    return all(front(), "*")
      .filter(isDoor)
      .map((door) => {
        const caption = door.innerText?.trim() ?? "";
        const isRow = caption.length > 30;
        return {
          path: pathOf(door),
          kind: `${kindOf(door)} ${isRow ? "" : caption.replace(/\d+/g, "")}`,
        };
      });
  },

  /**
   * The record that a control belongs to, and what it reads.
   * @param {HTMLElement} control
   */
  identity(control) {
    /** @param {HTMLElement} element */
    const ids = (element) =>
      Object.entries(element.dataset ?? {}).filter(([key]) => /id$/i.test(key) && key !== "testid");
    /** @type {HTMLElement | null} */
    let record = control;
    while (record && ids(record).length === 0) record = record.parentElement;
    return {
      record: record ? String(ids(record)) : "",
      text: `${location.hash} ${control.localName} ${control.id} ${control.textContent}`,
    };
  },
};

Object.assign(globalThis, { judge });

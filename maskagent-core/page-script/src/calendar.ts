// Date pickers. One is known by its run of days, and is operated as a person would: turn to the
// month, and click the day.

import { isFloating } from "./custom";
import { focused, isInside, isVisible, nextTask, parentOf, pause } from "./dom";
import { click, hover } from "./imitate";

const LANGUAGES = "en de fr es pt it nl pl sv tr ru".split(" ");
/** 150 years, month by month. */
const MAX_TURNS = 1800;
const BACK = /prev|back|left|zurück|précédent|anterior|^[‹<←]$/i;
const FORWARD = /next|forward|right|weiter|suivant|siguiente|próximo|^[›>→]$/i;

/** Fields whose date is hidden from the model, so that their calendar must be too. */
const privateFields = new WeakSet<Element>();
let hasPrivateFields = false;

export function keepPrivate(field: Element): void {
  privateFields.add(field);
  hasPrivateFields = true;
}

function textNodesIn(box: Element): Text[] {
  const walker = document.createTreeWalker(box, NodeFilter.SHOW_TEXT);
  const nodes: Text[] = [];
  while (nodes.length < 2000 && walker.nextNode()) nodes.push(walker.currentNode as Text);
  return nodes.filter(
    ({ data, parentElement: holder }) =>
      /\S/.test(data) && holder && !holder.closest("select") && isVisible(holder),
  );
}

/** The elements that read 1, 2, 3 and so on, for the first month that the box shows. */
function daysIn(box: Element): Element[] {
  let days: Element[] = [];
  for (const { data, parentElement: cell } of textNodesIn(box)) {
    const number = /^\s*\d{1,2}\s*$/.test(data) ? Number(data) : undefined;
    if (number === days.length + 1 && cell) days.push(cell);
    else if (number === 1 && days.length >= 28) break;
    // A number out of turn is a week's, or a day of the month before.
    else if (number === 1 && cell) days = [cell];
  }
  return days.length >= 28 && days.length <= 31 ? days : [];
}

export function holdsCalendar(box: Element): boolean {
  const { width, height } = box.getBoundingClientRect();
  if (width < 140 || width > 900 || height < 120 || height > 700) return false;
  if (!/26\D*27\D*28/.test(box.textContent ?? "")) return false;
  const days = daysIn(box).map((day) => day.getBoundingClientRect());
  // In a list of the days of a month, they stand under each other.
  return new Set(days.map(({ left }) => Math.round(left / 10))).size >= 7;
}

function distance(one: DOMRect, other: DOMRect): number {
  const across = Math.max(one.left - other.right, other.left - one.right, 0);
  return across + Math.max(one.top - other.bottom, other.top - one.bottom, 0);
}

/** The field that a calendar has opened on. */
export function fieldOf(calendar: Element): HTMLInputElement | undefined {
  const box = calendar.getBoundingClientRect();
  const all = (calendar.getRootNode() as ParentNode).querySelectorAll("input");
  const inputs = [...all].filter((input) => !isInside(input, calendar) && isVisible(input));
  const away = (input: Element) => distance(box, input.getBoundingClientRect());
  const isUnder = (input: Element) => away(input) === 0;
  const near = inputs.filter((input) => away(input) < 40);
  const isPrivate = (input: HTMLInputElement) => privateFields.has(input) && input.value !== "";
  return (
    inputs.find((input) => input === focused()) ??
    near.find(isPrivate) ??
    near.find((input) => !isUnder(input)) ??
    near[0]
  );
}

/** Whether a floating box is a calendar that would show a hidden date. */
export function isPrivateCalendar(box: Element): boolean {
  if (!hasPrivateFields || !holdsCalendar(box)) return false;
  const field = fieldOf(box);
  return field !== undefined && privateFields.has(field) && field.value !== "";
}

export function isInPrivateCalendar(element: Element): boolean {
  for (let at: Element | null = element; at && hasPrivateFields; at = parentOf(at)) {
    if (isFloating(getComputedStyle(at)) && isPrivateCalendar(at)) return true;
  }
  return false;
}

/** The calendars that float over the page. */
function openCalendars(root: Document | ShadowRoot): Element[] {
  const found = new Set<Element>();
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const { data, parentElement: cell } = walker.currentNode as Text;
    if (data.trim() !== "27" || !cell || !isVisible(cell)) continue;
    let box: Element | null = cell;
    while (box && !(isFloating(getComputedStyle(box)) && holdsCalendar(box))) box = parentOf(box);
    if (box) found.add(box);
  }
  return [...found];
}

let monthNumbers: Map<string, number> | undefined;

function monthNamed(word: string): number | undefined {
  if (!monthNumbers) {
    monthNumbers = new Map();
    const ofPage = /^[a-z]{2,3}\b/i.exec(document.documentElement.lang)?.[0] ?? "en";
    for (const language of [...LANGUAGES, navigator.language, ofPage]) {
      for (const month of ["short", "long"] as const) {
        const names = new Intl.DateTimeFormat(language, { month, calendar: "gregory" });
        for (let number = 1; number <= 12; number++) {
          const name = names.format(new Date(2001, number - 1, 15));
          monthNumbers.set(name.toLowerCase().replace(".", ""), number);
        }
      }
    }
  }
  return monthNumbers.get(word.toLowerCase());
}

function shownFields(calendar: Element): (HTMLInputElement | HTMLSelectElement)[] {
  return [...calendar.querySelectorAll<HTMLInputElement>("input, select")].filter(isVisible);
}

function shownValue(field: HTMLInputElement | HTMLSelectElement): string {
  return field instanceof HTMLSelectElement ? (field.selectedOptions[0]?.label ?? "") : field.value;
}

/** The month that a calendar shows, counted from the year 0. */
function shownMonth(calendar: Element): number | undefined {
  const texts = textNodesIn(calendar).map(({ data }) => data);
  const title = [...shownFields(calendar).map(shownValue), ...texts].join(" ");
  const year = /(?<!\d)(1[89]|2[01])\d\d(?!\d)/.exec(title)?.[0];
  const numbered = /(\d{1,2}) ?[月월]/.exec(title)?.[1];
  const month =
    numbered ??
    title
      .match(/[\p{L}\p{M}]+/gu)
      ?.map(monthNamed)
      .find(Boolean);
  return year && month ? Number(year) * 12 + Number(month) - 1 : undefined;
}

/** The button that turns one month. Those for a year say so, or stand further out. */
function turner(calendar: Element, isBack: boolean): Element | undefined {
  const days = daysIn(calendar);
  const top = days[0]?.getBoundingClientRect().top ?? 0;
  const namesOf = (element: Element) => [
    ...["aria-label", "title", "class"].map((name) => element.getAttribute(name) ?? ""),
    element.childElementCount === 0 ? (element.textContent ?? "").trim() : "",
  ];
  const buttons = [...calendar.querySelectorAll("*")].filter((element) => {
    const names = namesOf(element);
    if (!names.some((name) => (isBack ? BACK : FORWARD).test(name))) return false;
    const { width, bottom } = element.getBoundingClientRect();
    const isForYear = names.some((name) => /year|super|double/i.test(name));
    return !isForYear && width > 0 && width < 100 && bottom <= top && isVisible(element);
  });
  return buttons[0];
}

/** Sets a field of the calendar's own that holds the year, which saves many turns. */
function jumpTo(calendar: Element, year: number): void {
  const field = shownFields(calendar).find((other) => /^\d{4}$/.test(shownValue(other)));
  if (field instanceof HTMLSelectElement) {
    const away = (option: HTMLOptionElement) => Math.abs(Number(option.label) - year);
    const [nearest] = [...field.options].sort((one, other) => away(one) - away(other));
    if (nearest) nearest.selected = true;
  } else if (field) field.value = String(year);
  for (const type of ["input", "keyup", "change"])
    field?.dispatchEvent(new Event(type, { bubbles: true }));
}

async function open(field: HTMLElement): Promise<(() => Element | undefined) | undefined> {
  const root = field.getRootNode() as Document | ShadowRoot;
  const calendars = () => [...new Set([root, document])].flatMap(openCalendars);
  const isNear = (calendar: Element) =>
    distance(calendar.getBoundingClientRect(), field.getBoundingClientRect()) < 60;
  const find = () =>
    calendars().find((calendar) => isNear(calendar) || fieldOf(calendar) === field);
  field.scrollIntoView({ block: "nearest", behavior: "instant" });
  hover(field);
  click(field);
  // A window in the background fires no focus events of its own.
  if (!document.hasFocus()) field.dispatchEvent(new FocusEvent("focus"));
  const tries = (field as HTMLInputElement).readOnly ? 12 : 3;
  for (let tried = 0; tried < tries; tried++) {
    await pause(50);
    let calendar = find();
    if (!calendar) continue;
    return () => {
      if (!calendar?.isConnected) calendar = find();
      return calendar;
    };
  }
  return undefined;
}

/** Picks a date in the calendar that opens on a field. */
export async function pickDate(
  field: HTMLElement,
  [year, month, day]: [number, number, number],
): Promise<"picked" | "no calendar" | "disabled" | "out of reach"> {
  const current = await open(field);
  if (!current) return "no calendar";
  const wanted = year * 12 + month - 1;
  const shown = () => {
    const calendar = current();
    return calendar && shownMonth(calendar);
  };
  const end = performance.now() + 20_000;
  let mayJump = true;
  for (let turn = 0; turn < MAX_TURNS && performance.now() < end; turn++) {
    const calendar = current();
    const before = shown();
    if (!calendar || before === undefined) break;
    if (before === wanted) {
      await pause(0);
      const cell = daysIn(calendar)[day - 1];
      if (!cell || cell.closest("[aria-disabled=true], :disabled, [class*=disabled]"))
        return "disabled";
      click(cell);
      await pause(30);
      return "picked";
    }
    const jumps = mayJump && Math.abs(before - wanted) > 12;
    const button = jumps ? undefined : turner(calendar, wanted < before);
    if (jumps) jumpTo(calendar, year);
    else if (button) click(button);
    await nextTask();
    for (let waits = 0; !jumps && waits < 20 && shown() === before; waits++) await pause(25);
    const isNearer = Math.abs((shown() ?? before) - wanted) < Math.abs(before - wanted);
    if (!isNearer && !jumps) break;
    mayJump &&= isNearer;
  }
  return "out of reach";
}

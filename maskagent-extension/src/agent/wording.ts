// Steps and failures in plain words.

import {
  type Action,
  type ErrorKind,
  MaskAgentError,
  type Outcome,
  type Result,
  type Step,
} from "maskagent";
import type { StepLine } from "../state/records.js";
import { messageOf, sentence } from "../ui/errors.js";
import { asList, type English, LANGUAGE, t, translated } from "../ui/language.js";

/** What an action is called while it runs or if it fails, and once it is done. `$1` is its targets, and `$2` its values. */
const VERBS: Partial<Record<Action["type"], [doing: English, done: English]>> = {
  CLICK: ["Clicking", "Clicked $1"],
  DOUBLE_CLICK: ["Double-clicking", "Double-clicked $1"],
  RIGHT_CLICK: ["Right-clicking", "Right-clicked $1"],
  TYPE: ["Typing", "Typed $2 into $1"],
  SELECT: ["Choosing", "Chose $2 in $1"],
  FILL: ["Filling in the form", "Filled in $1 with $2"],
  CHECK: ["Ticking a box", "Ticked $1"],
  CLEAR: ["Clearing a field", "Cleared $1"],
  SCROLL: ["Scrolling", "Scrolled"],
  HOVER: ["Pointing", "Pointed at $1"],
  PRESS: ["Pressing keys", "Pressed $2"],
  DRAG: ["Dragging", "Dragged $1 to $2"],
  WAIT: ["Waiting", "Waited"],
  NAVIGATE: ["Opening a page", "Opened $2"],
  BACK: ["Going back", "Went back"],
  FORWARD: ["Going forward", "Went forward"],
  RELOAD: ["Reloading", "Loaded the page again"],
  OPEN_TAB: ["Opening a tab", "Opened $2 in a new tab"],
  SWITCH_TAB: ["Switching tabs", "Switched tabs"],
  CLOSE_TAB: ["Closing a tab", "Closed a tab"],
  HIGHLIGHT: ["Pointing something out", "Showed you $1"],
  LIST_TABS: ["Listing the tabs", "Listed the tabs"],
  READ_ARTICLE: ["Reading the article", "Read the article"],
  READ_OPTIONS: ["Reading the options", "Read a list's options"],
  READ_HTML: ["Reading the HTML", "Read the page's HTML"],
  FIND: ["Searching the page", "Searched the page"],
  QUERY: ["Looking for elements", "Looked for elements"],
  INSPECT: ["Inspecting an element", "Inspected $1"],
  SCREENSHOT: ["Taking a picture", "Asked for a masked picture"],
  TODAY: ["Checking the date", "Checked the date"],
  KEEP_NOTES: ["Making notes", "Made notes"],
  FETCH: ["Downloading", "Downloaded a page"],
  SEARCH: ["Searching the web", "Searched the web"],
  ASK_USER: ["Asking you", "You answered: $2"],
};

/** The library explains a failure in English, so other languages begin with one of these. */
const FAILURES: Partial<Record<ErrorKind, English>> = {
  invalid_option: "A setting or an input is not valid.",
  invalid_action: "The model's action could not be carried out.",
  missing_element: "An element is not on the page.",
  unknown_placeholder: "The model named a value that does not exist.",
  refused: "That was not allowed.",
  browser: "The browser failed.",
  model_unreachable: "The model server cannot be reached.",
  model_missing: "The server does not have the model.",
  model: "The model server reported an error.",
  context_full: "The page and the chat are too long for the model.",
  timeout: "That took too long.",
  limit: "A limit was reached.",
  tool: "A tool failed.",
  unsupported: "That is not possible here.",
  not_reached: "The goal was not reached.",
};

function toolOf(name: string): string {
  const [server = "", tool] = name.split("__");
  return tool ? t("$1 of $2", tool, server) : name;
}

export function doing(action: Action): string {
  return action.type === "TOOL"
    ? t("Using $1", toolOf(action.name))
    : t(VERBS[action.type]?.[0] ?? "Working");
}

const inQuotes = (text: string) => `“${text}”`;

function valuesOf(action: Action, { answers }: Outcome): string {
  if (action.type === "FILL") return asList(action.fields.map(({ value }) => value.slice(0, 60)));
  if (action.type === "ASK_USER") return answers.map(inQuotes).join(" ") || t("none of these");
  const { value, keys, url } = action as { value?: string; keys?: string; url?: string };
  return (value ?? keys ?? url ?? "").slice(0, 120);
}

function done(action: Action, outcome: Outcome): string {
  const wording = VERBS[action.type]?.[1] ?? "Done.";
  const names = outcome.targets.map(({ caption }) =>
    caption ? inQuotes(caption) : t("an element"),
  );
  if (action.type === "TOOL")
    return t(outcome.withheld ? "Used $1, with placeholders" : "Used $1", toolOf(action.name));
  if (action.type === "DRAG") return t(wording, ...names);
  if (action.type === "CHECK" && action.checked === false) return t("Unticked $1", ...names);
  return t(wording, asList(names), valuesOf(action, outcome));
}

function explained(kind: ErrorKind, english: string): string {
  const summary = FAILURES[kind];
  if (translated(english) !== english) return translated(english);
  return LANGUAGE === "en" || !summary ? english : `${t(summary)}(${english})`;
}

export function stepLine({ action, ok, outcome }: Step): StepLine {
  if (ok && action) return { state: "ok", text: done(action, outcome) };
  const { kind = "internal", cause = "", decision } = outcome.failure ?? {};
  const wasDenied = decision === "deny" || decision === "no_own_data";
  const why = wasDenied ? t("you did not allow it") : explained(kind, cause.slice(0, 400));
  return {
    state: "failed",
    text: t("$1 failed: $2", action ? doing(action) : t("This step"), why),
  };
}

/** A failure as a sentence, with the library's options as the panel calls them. */
export function problemOf(error: unknown): string {
  if (!(error instanceof MaskAgentError)) return sentence(messageOf(error));
  if (error.kind === "page_closed") return t("The tab was closed.");
  const message = error.message
    .replace(/allow it with allowRemote/, "allow cloud models in the settings")
    .replace(/set \w+_API_KEY, or give apiKey/, "enter it in the settings")
    .replace(/: raise replyTokens/, "");
  return sentence(explained(error.kind, message));
}

export function outcomeOf({ status, error, steps }: Result): string | undefined {
  if (status !== "max_steps") return error ? problemOf(error) : undefined;
  return t(
    "Stopped at the limit of $1. Say “go on”, or raise it in the settings.",
    stepCount(steps.length),
  );
}

export const stepCount = (count: number) => (count === 1 ? t("1 step") : t("$1 steps", count));

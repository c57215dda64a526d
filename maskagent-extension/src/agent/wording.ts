// Steps and failures in plain words.

import type { Action, MaskAgentError, Outcome, Result, Step } from "maskagent";
import type { StepLine } from "../state/records.js";
import { sentence } from "../ui/errors.js";

/** What an action is called while it runs or if it fails, and once it is done. */
const VERBS: Partial<Record<Action["type"], [doing: string, done: string]>> = {
  CLICK: ["Clicking", "Clicked"],
  DOUBLE_CLICK: ["Double-clicking", "Double-clicked"],
  RIGHT_CLICK: ["Right-clicking", "Right-clicked"],
  TYPE: ["Typing", "Typed"],
  SELECT: ["Choosing", "Chose"],
  FILL: ["Filling in the form", "Filled in"],
  CHECK: ["Ticking a box", "Ticked"],
  CLEAR: ["Clearing a field", "Cleared"],
  SCROLL: ["Scrolling", "Scrolled"],
  HOVER: ["Pointing", "Pointed at"],
  PRESS: ["Pressing keys", "Pressed"],
  DRAG: ["Dragging", "Dragged"],
  WAIT: ["Waiting", "Waited"],
  DIALOG: ["Answering a dialog", "Answered a dialog"],
  UPLOAD: ["Uploading a file", "Put a file into"],
  NAVIGATE: ["Opening a page", "Opened"],
  BACK: ["Going back", "Went back"],
  FORWARD: ["Going forward", "Went forward"],
  RELOAD: ["Reloading", "Loaded the page again"],
  OPEN_TAB: ["Opening a tab", "Opened"],
  SWITCH_TAB: ["Switching tabs", "Switched tabs"],
  CLOSE_TAB: ["Closing a tab", "Closed a tab"],
  HIGHLIGHT: ["Pointing something out", "Showed you"],
  LIST_TABS: ["Listing the tabs", "Listed the tabs"],
  READ_ARTICLE: ["Reading the article", "Read the article"],
  READ_OPTIONS: ["Reading the options", "Read a list's options"],
  READ_HTML: ["Reading the HTML", "Read the page's HTML"],
  FIND: ["Searching the page", "Searched the page"],
  QUERY: ["Looking for elements", "Looked for elements"],
  INSPECT: ["Inspecting an element", "Inspected"],
  SCREENSHOT: ["Taking a picture", "Asked for a masked picture"],
  TODAY: ["Checking the date", "Checked the date"],
  FETCH: ["Downloading", "Downloaded a page"],
  SEARCH: ["Searching the web", "Searched the web"],
  ASK_USER: ["Asking you", "You answered:"],
};

const toolOf = (name: string) => name.split("__").slice(0, 2).reverse().join(" of ");

export function doing(action: Action): string {
  return action.type === "TOOL"
    ? `Using ${toolOf(action.name)}`
    : (VERBS[action.type]?.[0] ?? "Working");
}

const inQuotes = (text: string) => `“${text}”`;

function done(action: Action, outcome: Outcome): string {
  const verb = VERBS[action.type]?.[1] ?? "Done";
  const names = outcome.targets.map(({ caption }) => (caption ? inQuotes(caption) : "an element"));
  const targets = names.join(", ");
  switch (action.type) {
    case "TYPE":
      return `${verb} ${action.value.slice(0, 120)} into ${targets}`;
    case "SELECT":
      return `${verb} ${action.value.slice(0, 120)} in ${targets}`;
    case "CHECK":
      return `${action.checked === false ? "Unticked" : verb} ${targets}`;
    case "FILL":
      return `${verb} ${targets} with ${action.fields.map(({ value }) => value.slice(0, 60)).join(", ")}`;
    case "PRESS":
      return `${verb} ${action.keys.slice(0, 120)}`;
    case "DRAG":
      return `${verb} ${names.join(" to ")}`;
    case "SCROLL":
      return verb;
    case "NAVIGATE":
      return `${verb} ${action.url.slice(0, 120)}`;
    case "OPEN_TAB":
      return `${verb} ${action.url.slice(0, 120)} in a new tab`;
    case "ASK_USER":
      return `${verb} ${outcome.answers.map(inQuotes).join(" ") || "none of these"}`;
    case "TOOL":
      return `Used ${toolOf(action.name)}${outcome.withheld ? ", with placeholders" : ""}`;
    default:
      return `${verb} ${targets}`.trim();
  }
}

export function stepLine({ action, ok, outcome }: Step): StepLine {
  if (ok && action) return { state: "ok", text: done(action, outcome) };
  const cause = outcome.failure?.cause.slice(0, 400);
  return { state: "failed", text: `${action ? doing(action) : "This step"} failed: ${cause}` };
}

export function problemOf(error: MaskAgentError): string {
  if (error.kind === "page_closed") return "The tab was closed.";
  if (error.kind === "cancelled") return "Stopped.";
  return inPanelWords(error.message);
}

/** A message of the library's, with its options as the panel calls them. */
export function inPanelWords(message: string): string {
  return sentence(
    message
      .replace(/allow it with allowRemote/, "allow cloud models in the settings")
      .replace(/set \w+_API_KEY, or give apiKey/, "enter it in the settings")
      .replace(/: raise replyTokens/, ""),
  );
}

export function outcomeOf({ status, error, steps }: Result): string | undefined {
  if (status === "max_steps")
    return `Stopped at the limit of ${steps.length} ${steps.length === 1 ? "step" : "steps"}. Say “go on”, or raise it in the settings.`;
  return error ? problemOf(error) : undefined;
}

// Steps and failures in plain words.

import type { Action, MaskAgentError, Result, Step } from "maskagent";
import type { StepLine } from "../state/chats.js";
import { sentence } from "../ui/errors.js";

/** What an action is called while it runs or if it fails, and once it is done unless its result says so. */
const VERBS: Partial<Record<Action["type"], [doing: string, done?: string]>> = {
  CLICK: ["Clicking"],
  TYPE: ["Typing"],
  SELECT: ["Choosing"],
  FILL: ["Filling in the form"],
  CHECK: ["Ticking a box"],
  CLEAR: ["Clearing a field"],
  SCROLL: ["Scrolling"],
  HOVER: ["Pointing"],
  PRESS: ["Pressing keys"],
  DRAG: ["Dragging"],
  WAIT: ["Waiting"],
  NAVIGATE: ["Opening a page"],
  BACK: ["Going back"],
  FORWARD: ["Going forward"],
  RELOAD: ["Reloading"],
  OPEN_TAB: ["Opening a tab"],
  SWITCH_TAB: ["Switching tabs"],
  CLOSE_TAB: ["Closing a tab"],
  HIGHLIGHT: ["Pointing something out"],
  LIST_TABS: ["Listing the tabs", "Listed the tabs"],
  READ_ARTICLE: ["Reading the article", "Read the article"],
  READ_HTML: ["Reading the HTML", "Read the page's HTML"],
  FIND: ["Searching the page", "Searched the page"],
  QUERY: ["Looking for elements", "Looked for elements"],
  INSPECT: ["Inspecting an element", "Inspected an element"],
  SCREENSHOT: ["Taking a picture", "Asked for a masked picture"],
  TODAY: ["Checking the date", "Checked the date"],
  FETCH: ["Downloading", "Downloaded a page"],
  SEARCH: ["Searching the web", "Searched the web"],
  ASK_USER: ["Asking you"],
};

const toolOf = (name: string) => name.split("__").slice(0, 2).reverse().join(" of ");

export function doing(action: Action): string {
  return action.type === "TOOL"
    ? `Using ${toolOf(action.name)}`
    : (VERBS[action.type]?.[0] ?? "Working");
}

/** A result without its refs, and without what is meant only for the model. */
function plain(result: string): string {
  return (result.split("\n")[0] ?? "")
    .replace(/\be\d+ (?=")/g, "")
    .replace(/\be\d+\b/g, "an element")
    .replace(/"([^"]*)"/g, "“$1”")
    .replace(/\bthe user\b(?!')/gi, (own) => (own.startsWith("T") ? "You" : "you"))
    .replace(/: use a ref .*| You can allow it by .*/i, "")
    .slice(0, 400);
}

function done(action: Action, result: string): string {
  const first = plain(result).split(/; (?=the page|new text|controls|you did|it opened)/)[0] ?? "";
  const fields = first.replace(/^set /, "");
  switch (action.type) {
    case "TYPE":
      return `Typed ${action.value.slice(0, 120)} into ${fields}`;
    case "SELECT":
      return `Chose ${action.value.slice(0, 120)} in ${fields}`;
    case "CHECK":
      return `${action.checked === false ? "Unticked" : "Ticked"} ${fields}`;
    case "FILL":
      return `Filled in ${fields} with ${action.fields.map(({ value }) => value.slice(0, 60)).join(", ")}`;
    case "NAVIGATE":
    case "OPEN_TAB":
      return `Opened ${action.url.slice(0, 120)}${action.type === "OPEN_TAB" ? " in a new tab" : ""}`;
    case "TOOL":
      return `Used ${toolOf(action.name)}${result.endsWith("did not release their values.)") ? ", with placeholders" : ""}`;
    default:
      return VERBS[action.type]?.[1] ?? first.charAt(0).toUpperCase() + first.slice(1);
  }
}

export function stepLine({ action, result, ok }: Step): StepLine {
  if (ok && action) return { state: "ok", text: done(action, result) };
  return {
    state: "failed",
    text: `${action ? doing(action) : "This step"} failed: ${plain(result)}`,
  };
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

// Generated from the core's JSON Schemas by `make schema`. Do not edit.

/**
 * One step in a browser. A target is a ref from the view, such as `e7`, or a CSS selector.
 */
export type Action =
  | {
      type: "CLICK";
      target: string;
    }
  | {
      type: "TYPE";
      target: string;
      value: string;
    }
  | {
      type: "SELECT";
      target: string;
      value: string;
    }
  | {
      type: "FILL";
      fields: FieldValue[];
    }
  | {
      type: "SCROLL";
      target: string;
      /**
       * Moves the scrolling pane that the target names.
       */
      direction?: string | null;
    }
  | {
      type: "HOVER";
      target: string;
    }
  | {
      type: "DOUBLE_CLICK";
      target: string;
    }
  | {
      type: "RIGHT_CLICK";
      target: string;
    }
  | {
      type: "CLEAR";
      target: string;
    }
  | {
      type: "CHECK";
      target: string;
      checked?: boolean | null;
    }
  | {
      type: "PRESS";
      keys: string;
      /**
       * The element to focus first.
       */
      target?: string | null;
    }
  | {
      type: "DRAG";
      target: string;
      to: string;
    }
  | {
      type: "WAIT";
      text?: string | null;
      target?: string | null;
      gone?: boolean | null;
      /**
       * At most 30.
       */
      seconds?: number | null;
    }
  | {
      type: "DIALOG";
      accept: boolean;
      /**
       * For a dialog that asks for text.
       */
      text?: string | null;
    }
  | {
      type: "UPLOAD";
      target: string;
      file: string;
    }
  | {
      type: "NAVIGATE";
      url: string;
    }
  | {
      type: "BACK";
    }
  | {
      type: "FORWARD";
    }
  | {
      type: "RELOAD";
    }
  | {
      type: "OPEN_TAB";
      url: string;
    }
  | {
      type: "LIST_TABS";
    }
  | {
      type: "SWITCH_TAB";
      tab: number;
    }
  | {
      type: "CLOSE_TAB";
      tab: number;
    }
  | {
      type: "READ_PDF";
      /**
       * Which part of a long text, from 1.
       */
      part?: number | null;
    }
  | {
      type: "READ_ARTICLE";
      /**
       * Which part of a long text, from 1.
       */
      part?: number | null;
    }
  | {
      type: "FIND";
      text: string;
    }
  | {
      type: "QUERY";
      selector: string;
    }
  | {
      type: "INSPECT";
      target: string;
    }
  | {
      type: "READ_HTML";
      /**
       * Which part of a long text, from 1.
       */
      part?: number | null;
    }
  | {
      type: "READ_OPTIONS";
      target: string;
      /**
       * Which part of a long text, from 1.
       */
      part?: number | null;
    }
  | {
      type: "SCREENSHOT";
    }
  | {
      type: "HIGHLIGHT";
      target: string;
    }
  | {
      type: "TODAY";
    }
  | {
      type: "ASK_USER";
      question: string;
      kind?: AnswerKind | null;
      /**
       * For the kinds "one" and "several".
       */
      choices?: string[];
    }
  | {
      type: "FETCH";
      url: string;
    }
  | {
      type: "SEARCH";
      query: string;
    }
  | {
      type: "RUN_SCRIPT";
      script: string;
    }
  | {
      type: "KEEP_NOTES";
      text: string;
    }
  | {
      type: "TOOL";
      name: string;
      arguments?: {
        [k: string]: unknown;
      };
    }
  | {
      type: "EXTRACT";
      data: unknown;
    }
  | {
      type: "DONE";
      answer?: string | null;
      success?: boolean | null;
    };

/**
 * What kind of answer `AskUser` wants.
 */
export type AnswerKind = "text" | "yes_no" | "one" | "several";

/**
 * Something that goes to the model with a goal or message, masked.
 */
export type Attachment =
  | {
      type: "element";
      target: string;
    }
  | {
      type: "viewport";
    }
  | {
      type: "full_page";
    }
  | {
      type: "text";
      name: string;
      text: string;
    };

/**
 * One line of an audit log. Everything in it is masked, or is the model's own words.
 */
export type AuditEntry =
  | {
      type: "start";
      version: number;
      maskagent: string;
    }
  | {
      type: "goal";
      goal: string;
      model: ModelInfo | null;
    }
  | {
      type: "request";
      request: ModelRequest;
    }
  | {
      type: "reply";
      text: string;
      prompt_tokens: number;
      reply_tokens: number;
    }
  | {
      type: "action";
      action: Action;
    }
  | {
      type: "decision";
      reason: Reason;
      act: string;
      site: string;
      decision: Decision | null;
    }
  | {
      type: "release";
      placeholder: string;
      act: string;
      site: string;
    }
  | {
      type: "step";
      step: Step;
    }
  | {
      type: "end";
      status: Status;
      error: string | null;
      masked: {
        [k: string]: number;
      };
    };

/**
 * One thing for a browser to do. A frame is named by an id of the browser's own choosing, and
 * `null` is the top frame.
 */
export type BrowserCall =
  | {
      call: "script";
      frame: string | null;
      request: string;
    }
  | {
      call: "child_frame";
      frame: string | null;
      element: number;
    }
  | {
      call: "click";
      x: number;
      y: number;
    }
  | {
      call: "double_click";
      x: number;
      y: number;
    }
  | {
      call: "right_click";
      x: number;
      y: number;
    }
  | {
      call: "hover";
      x: number;
      y: number;
    }
  | {
      call: "drag";
      /**
       * @minItems 2
       * @maxItems 2
       */
      from: [number, number];
      /**
       * @minItems 2
       * @maxItems 2
       */
      to: [number, number];
    }
  | {
      call: "press";
      key: Key;
    }
  | {
      call: "set_file";
      frame: string | null;
      element: number;
      path: string;
    }
  | {
      call: "evaluate";
      script: string;
    }
  | {
      call: "survey";
      frame: string | null;
      closed_roots: boolean;
    }
  | {
      call: "hears_change";
      frame: string | null;
      element: number;
    }
  | {
      call: "screenshot";
    }
  | {
      call: "navigate";
      url: string;
    }
  | {
      call: "neighbour";
      step: number;
    }
  | {
      call: "go";
      step: number;
    }
  | {
      call: "dialog";
    }
  | {
      call: "answer_dialog";
      accept: boolean;
      text: string | null;
    }
  | {
      call: "tabs";
    }
  | {
      call: "open_tab";
    }
  | {
      call: "switch_tab";
      id: string;
    }
  | {
      call: "close_tab";
      id: string;
    }
  | {
      call: "downloads";
      folder: string;
    }
  | {
      call: "run";
      on: boolean;
    }
  | {
      call: "begin";
    }
  | {
      call: "settle";
    };

/**
 * What an action did to the page.
 */
export type Change =
  | {
      type: "nothing";
    }
  | {
      type: "new_page";
      title: string;
    }
  | {
      type: "content";
      lines: string[];
      tags: string[];
      added: number;
      removed: number;
      opened: boolean;
      closed: boolean;
    };

/**
 * A question for the user. It holds placeholders, never values.
 */
export interface Confirmation {
  /**
   * Why it is asked.
   */
  reason: Reason;
  /**
   * The site, or the name of the tool, that would receive the value or the click. It is for the user's eyes, and unmasked.
   */
  site: string;
  /**
   * The whole question, ready to be shown.
   */
  question: string;
  /**
   * What would be done, without the refs of elements: `put [EMAIL_1] into "Email"`.
   */
  action: string;
  /**
   * The same as data, if it is about values: each placeholder, and where it would go, such as `"Email"`.
   */
  places: [string, string][];
  /**
   * What could go wrong, in a sentence.
   */
  concern: string;
  /**
   * It is about values that the user handed over, and not ones that were read on a page.
   */
  ownData: boolean;
  /**
   * Whether "always" would be remembered. It is not for a script.
   */
  canRemember: boolean;
}

/**
 * The user's answer to a `Confirmation`.
 */
export type Decision = "deny" | "once" | "always" | "all_own_data" | "no_own_data" | "unanswered";

/**
 * A failure, with its cause and where possible its remedy.
 *
 * Errors that MaskAgent returns never quote a masked value.
 */
export interface Error {
  kind: ErrorKind;
  message: string;
}

/**
 * The cause of an `Error`. The snake-case names are the same in every language.
 */
export type ErrorKind =
  | "invalid_option"
  | "invalid_action"
  | "missing_element"
  | "unknown_placeholder"
  | "refused"
  | "browser"
  | "page_closed"
  | "model_unreachable"
  | "model_missing"
  | "model"
  | "context_full"
  | "timeout"
  | "cancelled"
  | "limit"
  | "dialog"
  | "tool"
  | "unsupported"
  | "not_reached"
  | "file"
  | "detector"
  | "protocol"
  | "internal";

/**
 * Progress of a run. Everything in it is masked.
 */
export type Event =
  | {
      type: "started";
      model: ModelInfo;
    }
  | {
      type: "observed";
      step: number;
      view: string;
    }
  | {
      type: "thinking";
      text: string;
    }
  | {
      type: "notice";
      text: string;
    }
  | {
      type: "step";
      step: Step;
    };

/**
 * Why a step failed.
 */
export interface Failure {
  /**
   * The kind of failure.
   */
  kind: ErrorKind;
  /**
   * Its cause for a person to read, without the refs of elements.
   */
  cause: string;
  /**
   * If the policy objected: why.
   */
  reason: Reason | null;
  /**
   * If the policy objected: what the user said, or that nobody could be asked.
   */
  decision: Decision | null;
}

/**
 * One field to fill in.
 */
export interface FieldValue {
  /**
   * A ref or a CSS selector.
   */
  target: string;
  /**
   * Text for a field, an option for a select, or "true" or "false" for a checkbox.
   */
  value: string;
}

/**
 * A stretch of text that holds personal data. It does not hold the text itself.
 */
export interface Finding {
  /**
   * What was found.
   */
  kind: string;
  /**
   * Where it starts, as an index into the string.
   */
  start: number;
  /**
   * The index just past its end.
   */
  end: number;
  /**
   * How strong the evidence is, from 0 to 1. It ranks findings, and is not a probability.
   */
  confidence: number;
  /**
   * The rule that fired.
   */
  rule: string;
}

/**
 * What a `Guard` hides, and where it lets values go.
 */
export interface GuardOptions {
  /**
   * What to detect.
   */
  detection?: Options;
  /**
   * The user's own values.
   */
  data?: {
    [k: string]: unknown;
  };
  /**
   * The sites that `data` may go to without asking.
   */
  allow?: string[];
  /**
   * If not empty, the only sites that the tab may be on.
   */
  confine?: string[];
  /**
   * The port on which the browser takes DevTools commands. It lists every tab, so it is never opened.
   */
  debuggingPort?: number | null;
  /**
   * The address of the page that `data` was given for. Its site counts as allowed. Without one,
   * that is the first page observed.
   */
  startUrl?: string | null;
  /**
   * `data` is a stored profile, and was not given for any page. A saved chat only refers to its
   * values, and can no longer use one that the profile has lost.
   */
  storedProfile?: boolean;
  /**
   * What needs no confirmation: a `Reason` such as `free_text`, or `free_text@shop.example`.
   */
  approve?: string[];
  /**
   * The model can read, scroll and follow plain links, and can neither enter nor send anything.
   */
  readOnly?: boolean;
  /**
   * Asks before each step that may send something, whatever the page calls it.
   */
  confirmSubmits?: boolean;
  /**
   * The size of a view in bytes. With `null`, a view has the whole page.
   */
  budget?: number | null;
  /**
   * Leaves pictures, canvases and videos uncovered in screenshots. What they show is not masked.
   */
  showPictures?: boolean;
  /**
   * Actions that are off by default, to switch on: `FETCH`, `HIGHLIGHT` and `RUN_SCRIPT`.
   */
  enable?: string[];
  /**
   * Actions and tools to switch off.
   */
  disable?: string[];
  /**
   * How many tabs may be open. With more than one, the actions for tabs are on.
   */
  maxTabs?: number;
  /**
   * The files that may be uploaded: a key for the model, and a path on the browser's machine.
   */
  files?: {
    [k: string]: string;
  };
  /**
   * The folder that downloads are saved in, as a whole path on the browser's machine.
   */
  downloads?: string | null;
  /**
   * Switches `SEARCH` on.
   */
  search?: SearchEngine | null;
  /**
   * The user's own tools, which `call_tool` carries out.
   */
  tools?: Tool[];
  /**
   * By a tool's name, the outside server that it calls. Values are released to the server as a
   * whole, and without the user's yes the tool is called with the placeholders.
   */
  toolServers?: {
    [k: string]: string;
  };
  /**
   * The tools that read back code from the model's answers. Its own lines come back unmasked.
   */
  echoTools?: string[];
  /**
   * The browser's ids of further tabs that the agent may use and close.
   */
  tabs?: string[];
  /**
   * A saved chat to go on with.
   */
  saved?: {
    [k: string]: unknown;
  } | null;
  /**
   * The number from which values are numbered that are not in `data`. With a different one for
   * each vault, the placeholders of one are refused by the others.
   */
  firstNumber?: number;
}

/**
 * A value behind a placeholder, for the user's eyes.
 */
export interface Hidden {
  /**
   * What the model sees.
   */
  placeholder: string;
  /**
   * Its kind.
   */
  kind: string;
  /**
   * The value. A password, code, key or card has none here.
   */
  value: string | null;
  /**
   * The user handed it over, so it is masked whatever the options say.
   */
  own: boolean;
}

/**
 * A request to a model server, a search engine or a website.
 */
export interface HttpRequest {
  /**
   * `GET` or `POST`.
   */
  method: string;
  /**
   * Where it goes.
   */
  url: string;
  /**
   * Its headers, which may hold an API key.
   */
  headers: [string, string][];
  /**
   * Its JSON body.
   */
  body: string | null;
  /**
   * The server is on this machine, so the request must not pass through a proxy.
   */
  loopback: boolean;
  /**
   * How many seconds to wait for the response, and then for each piece of it that is `heard`.
   */
  timeout: number;
  /**
   * How many seconds the whole body may take.
   */
  deadline: number | null;
  /**
   * How many seconds to wait before sending it.
   */
  delay: number;
}

/**
 * One key with its modifiers, in the terms of a DOM `KeyboardEvent`.
 */
export interface Key {
  /**
   * Such as `Enter` or `a`.
   */
  key: string;
  /**
   * Such as `Enter` or `KeyA`.
   */
  code: string;
  /**
   * The legacy key code.
   */
  key_code: number;
  /**
   * The text that it would type.
   */
  text: string;
  /**
   * Alt is 1, Control 2, Meta 4 and Shift 8.
   */
  modifiers: number;
}

/**
 * One message of a `ModelRequest`.
 */
export interface Message {
  role: Role;
  content: string;
  images?: string[];
}

/**
 * What the agent knows about its model.
 */
export interface ModelInfo {
  /**
   * Its name.
   */
  name: string;
  /**
   * No model was named, so this one was picked from those installed.
   */
  picked: boolean;
  /**
   * How many tokens a prompt and its reply may have together.
   */
  contextTokens: number;
  /**
   * It has few parameters, and gets a narrower choice of actions at each step.
   */
  small: boolean;
  /**
   * Whether it can see pictures, if that is known.
   */
  vision: boolean | null;
  /**
   * It calls tools natively.
   */
  tools: boolean;
  /**
   * It runs on another machine.
   */
  remote: boolean;
}

/**
 * How to reach a model. What is `null` is found out from the server.
 */
export interface ModelOptions {
  /**
   * The wire format.
   */
  provider?: Provider;
  /**
   * The model's name. Without one, a suitable model of a local server is picked.
   */
  model?: string | null;
  /**
   * The server. Naming one on another machine is the choice to use it.
   */
  baseUrl?: string | null;
  /**
   * The API key. Giving one without a `baseUrl` is the choice to use the maker's own server.
   */
  apiKey?: string | null;
  /**
   * The values of `MODEL_VARIABLES`. They never count as the choice of a remote server.
   */
  environment?: {
    [k: string]: string;
  };
  /**
   * Allows the maker's own server, one from the environment, and a model in Ollama's cloud.
   */
  allowRemote?: boolean;
  /**
   * How many tokens a prompt and its reply may have together.
   */
  contextTokens?: number | null;
  /**
   * How many tokens a reply may have.
   */
  replyTokens?: number | null;
  /**
   * Lets the model think before it answers, if it can.
   */
  think?: boolean;
  /**
   * Whether to use native tool calls.
   */
  nativeTools?: boolean | null;
  /**
   * Whether to use the aids for small models.
   */
  small?: boolean | null;
  /**
   * How many seconds to wait for the model's first or next word.
   */
  timeout?: number;
  /**
   * How often to try again when the server is busy or failing.
   */
  retries?: number;
}

/**
 * Everything that is sent to a model in one call.
 *
 * Only the agent can build one, and only from `Masked` text.
 */
export interface ModelRequest {
  messages: Message[];
  schema: unknown;
  tools?: Tool[];
}

/**
 * What MaskAgent looks for.
 */
export interface Options {
  /**
   * The only built-in kinds to detect. All of them if absent.
   */
  kinds?: string[] | null;
  /**
   * Kinds not to detect.
   */
  exclude?: string[];
  /**
   * The user's own kinds, each with a regular expression.
   */
  patterns?: {
    [k: string]: string;
  };
  /**
   * Strings to mask wherever they stand, whatever their case or separators.
   */
  terms?: string[];
  /**
   * Strings never to mask, such as a shop's support address.
   */
  keep?: string[];
  /**
   * The user's country as two letters, such as "US". It decides which national phone numbers
   * count without a cue word, and whether 03/04 is in March or April.
   */
  region?: string | null;
  /**
   * Findings with less confidence are dropped. It is 0.5 if absent. At 0.3, a bare run of digits
   * is masked as soon as it passes some government number's checksum.
   */
  minConfidence?: number | null;
  /**
   * The parts that a model may read inside a placeholder: "age", as in `[DOB_1 age=42]`, and
   * "domain", as in `[EMAIL_1 domain=example.com]`.
   */
  reveal?: string[];
  /**
   * The most threads that one call uses for a long text or a batch. It is one for each core if
   * absent. The results are the same with any number.
   */
  threads?: number | null;
}

/**
 * What an action was done to, what it changed, and why it failed if it did.
 */
export interface Outcome {
  /**
   * The elements that the action named, in its order.
   */
  targets: Target[];
  /**
   * What it did to the page. An action that only reads, or that failed, has none.
   */
  change: Change | null;
  /**
   * Why it failed.
   */
  failure: Failure | null;
  /**
   * What the user answered to `ASK_USER`.
   */
  answers: string[];
  /**
   * The names of the files that it saved in the folder for downloads.
   */
  downloads: string[];
  /**
   * A tool got placeholders, because the user did not release their values.
   */
  withheld: boolean;
}

/**
 * A page of a PDF.
 */
export type PdfPage = string | Reading;

/**
 * A role for the agent, such as a form filler.
 */
export interface Preset {
  /**
   * Up to 40 characters.
   */
  name: string;
  /**
   * What it is for, in a line for the user.
   */
  description?: string;
  /**
   * For the model. They are masked like the goal.
   */
  instructions: string;
  /**
   * The actions and tools that the model should prefer. This switches none on or off.
   */
  tools?: string[];
  /**
   * Whether the model gets the page.
   */
  page?: boolean;
}

/**
 * A model server's wire format.
 */
export type Provider = "ollama" | "openai" | "anthropic";

/**
 * What the model asks the user, with the real values restored.
 */
export interface Question {
  /**
   * The question.
   */
  text: string;
  /**
   * The kind of answer that it wants.
   */
  kind: AnswerKind;
  /**
   * What there is to choose from.
   */
  choices: string[];
}

/**
 * All that an engine has found in a picture. An area is left, top, right and bottom, in pixels.
 */
export interface Reading {
  /**
   * The lines of text in any order, each with its words in reading order.
   */
  lines: Word[][];
  /**
   * The area of each face.
   */
  faces: [number, number, number, number][];
  /**
   * The area of each QR code and bar code.
   */
  codes: [number, number, number, number][];
}

/**
 * Why the user is asked.
 */
export type Reason =
  | "other_site"
  | "other_field"
  | "free_text"
  | "into_url"
  | "navigation"
  | "payment"
  | "deletion"
  | "submit"
  | "tool"
  | "script";

/**
 * What a run did, without its values. `{{email}}` stands for the data under that key.
 */
export interface Recording {
  /**
   * The version of the format.
   */
  version: number;
  /**
   * The goal, for a model that has to take over.
   */
  goal: string;
  /**
   * Where the run began, unless that address holds a value.
   */
  url: string | null;
  /**
   * The keys of the data that it needs.
   */
  keys: string[];
  /**
   * The actions, with a description of each element in place of its ref.
   */
  steps: unknown[];
  /**
   * At its end the page marked no field as invalid, so a replay after which it does has failed.
   */
  ends_valid: boolean;
  /**
   * What else held at its end, and must hold at the end of a replay.
   */
  ending: {
    [k: string]: unknown;
  } | null;
}

/**
 * What a page has against one field of a form.
 */
export interface Rejection {
  /**
   * The field's caption, masked.
   */
  field: string;
  /**
   * The page's words, masked. They are empty if it only marks the field.
   */
  reason: string;
}

/**
 * What may pass between a caller and a model server.
 */
export interface RelayOptions {
  /**
   * What is sent as it is, although it cannot be masked.
   */
  letPass?: Unmaskable[];
  /**
   * The tools that get real passwords, codes, keys and cards. Others get their placeholders.
   */
  secretsFor?: string[];
  /**
   * The tools that call a guard with the same vault. Their arguments keep their placeholders,
   * so that the guard decides where each value may go.
   */
  browserTools?: string[] | null;
}

/**
 * Who speaks in a `Message`.
 */
export type Role = "system" | "user" | "assistant";

/**
 * How a run goes.
 */
export interface RunOptions {
  /**
   * How many actions the model gets, failed ones included.
   */
  maxSteps?: number;
  /**
   * Shows the model a masked screenshot at each step, beside the text.
   */
  vision?: boolean;
  /**
   * Further standing instructions for the model. They are masked like the goal.
   */
  instructions?: string;
  /**
   * The language to reply in, such as `German` or `de-CH`.
   */
  language?: string | null;
  /**
   * A JSON Schema. With one, the run ends with `data` in that shape.
   */
  schema?: unknown;
  /**
   * What goes to the model with the goal.
   */
  attachments?: Attachment[];
  /**
   * A role for the model.
   */
  preset?: Preset | null;
  /**
   * Whether the model gets the page. Without it, the browser is not touched.
   */
  page?: boolean;
  /**
   * Keeps an audit log, through `audit`.
   */
  audit?: boolean;
}

/**
 * The outcome of a run.
 */
export interface RunResult {
  /**
   * How it ended.
   */
  status: Status;
  /**
   * The model's answer, with the real values restored.
   */
  answer: string | null;
  /**
   * What was extracted for `schema`, with the real values restored.
   */
  data: unknown;
  /**
   * The history.
   */
  steps: Step[];
  /**
   * Why it ended, if it was cancelled or failed.
   */
  error: Error | null;
  /**
   * If a replay failed, what the page has against its fields.
   */
  rejections: Rejection[];
  /**
   * How many distinct values of each kind were kept from the model.
   */
  masked: {
    [k: string]: number;
  };
  /**
   * The model's name, once it was reached.
   */
  model: string | null;
  /**
   * How often the model was asked.
   */
  modelCalls: number;
  /**
   * The tokens of all prompts, if the server reports them.
   */
  promptTokens: number;
  /**
   * How many of those the server had in its cache, if it reports that.
   */
  cachedTokens: number;
  /**
   * The tokens of all replies, if the server reports them.
   */
  replyTokens: number;
}

/**
 * A web search engine for `SEARCH`.
 */
export type SearchEngine =
  | {
      engine: "searxng";
      url: string;
    }
  | {
      engine: "brave";
      apiKey: string;
      url?: string | null;
    };

/**
 * How a run ended.
 */
export type Status = "complete" | "max_steps" | "cancelled" | "error";

/**
 * One entry of a run's history. It is masked.
 */
export interface Step {
  /**
   * Its number, from 1.
   */
  step: number;
  /**
   * What the model asked for, unless its reply held no action.
   */
  action: Action | null;
  /**
   * What happened, or why nothing did, in the words that the model is told.
   */
  result: string;
  /**
   * Whether the action was carried out.
   */
  ok: boolean;
  /**
   * The same facts as `result`, for a program to read.
   */
  outcome: Outcome;
}

/**
 * An element that an action named.
 */
export interface Target {
  /**
   * The number in its ref.
   */
  ref: number;
  /**
   * What the view calls it. It may be empty.
   */
  caption: string;
}

/**
 * Something that a model can call.
 */
export interface Tool {
  /**
   * Up to 64 ASCII letters, digits, `_` and `-`.
   */
  name: string;
  /**
   * What it does, for the model.
   */
  description?: string;
  /**
   * The JSON Schema of its arguments, which is an object's.
   */
  parameters?: unknown;
}

/**
 * What a `Relay` cannot mask, and refuses by default.
 */
export type Unmaskable = "image" | "audio" | "file" | "request";

/**
 * A word in a picture, or a character of a script without spaces.
 */
export interface Word {
  /**
   * It is empty for text that was found and could not be read.
   */
  text: string;
  /**
   * Left, top, right and bottom, in pixels.
   *
   * @minItems 4
   * @maxItems 4
   */
  area: [number, number, number, number];
  /**
   * From 0 to 1: how sure the engine is of the least certain character.
   */
  confidence: number;
}

export const VERSION = "0.1.0" as const;
export const KINDS = [
  "PERSON",
  "EMAIL",
  "PHONE",
  "ADDRESS",
  "CARD",
  "CVC",
  "EXPIRY",
  "IBAN",
  "IP",
  "DOB",
  "USERNAME",
  "PASSWORD",
  "SECRET",
  "PIN",
  "OTP",
  "ACCESS_CODE",
  "SSN",
  "PASSPORT",
  "LICENSE",
  "PLATE",
  "TAX_ID",
  "NATIONAL_ID",
  "ACCOUNT",
  "MEMBER_ID",
  "PATIENT_ID",
  "UPI",
  "PICTURE",
  "TERM",
  "VALUE",
  "AADHAAR",
  "PAN",
  "GSTIN",
  "CN_RESIDENT_ID",
  "HKID",
  "NRIC",
  "RRN",
  "MY_NUMBER",
  "THAI_ID",
  "EMIRATES_ID",
  "TCKN",
  "ZA_ID",
  "TFN",
  "AU_MEDICARE",
  "NINO",
  "NHS",
  "PPSN",
  "DNI",
  "NIE",
  "CODICE_FISCALE",
  "STEUER_ID",
  "NIR",
  "BSN",
  "BE_NATIONAL_NUMBER",
  "AHV",
  "PESEL",
  "PERSONNUMMER",
  "FODSELSNUMMER",
  "HETU",
  "CPR",
  "ITIN",
  "ROUTING_NUMBER",
  "SIN",
  "CURP",
  "CLABE",
  "CPF",
  "CNPJ",
  "RUT",
  "CUIT"
] as const;
export const PRESETS = [
  {
    "name": "SEO review",
    "description": "Checks the title, headings, links and text for search engines",
    "instructions": "Review the page for search engines. Read its HTML, and check the title, the description, the canonical address, the order of the headings, the link texts and the alt texts. Report the findings from most to least important, each with what you saw and how to fix it. Change nothing on the page.",
    "tools": [
      "read_html",
      "query",
      "read_article"
    ],
    "page": true
  },
  {
    "name": "Code helper",
    "description": "Writes and explains code, without looking at the page",
    "instructions": "Help with programming. Give working code in a fenced block that names its language, then explain briefly what is not obvious. If the request can be read in two ways, say which you chose.",
    "tools": [],
    "page": false
  },
  {
    "name": "Form filler",
    "description": "Fills in forms from your details",
    "instructions": "Fill in the form on the page from the user's data, several fields at a time. Ask for a required value that you do not have, and leave optional fields empty. Send the form only if the user says so. At the end, list what is still missing.",
    "tools": [
      "fill",
      "select",
      "check",
      "ask_user"
    ],
    "page": true
  },
  {
    "name": "Data extractor",
    "description": "Turns lists and tables into Markdown, CSV or JSON",
    "instructions": "Collect the data that the user wants from the page, scrolling until you have all of it. Copy values exactly, and leave a cell empty when the page has nothing for it. Answer with a table unless another format is wanted, and say how many rows it has.",
    "tools": [
      "query",
      "find",
      "scroll",
      "read_html"
    ],
    "page": true
  },
  {
    "name": "Accessibility review",
    "description": "Finds barriers for keyboards and screen readers",
    "instructions": "Review the page for accessibility. Check that controls have names, that fields have labels, that pictures have alt texts, that headings are in order, and that colours have enough contrast. For each fault give the element, who it affects and a fix, and highlight the worst. Say what you could not check.",
    "tools": [
      "read_html",
      "query",
      "inspect",
      "highlight"
    ],
    "page": true
  },
  {
    "name": "Shopping helper",
    "description": "Compares products, prices and terms",
    "instructions": "Help the user choose what to buy. Compare the price with delivery, the features that matter, the ratings and the terms for returns, using only what the pages say. Point out subscriptions and extras that are ticked already. Put nothing in the basket and order nothing unless the user says so.",
    "tools": [
      "find",
      "scroll",
      "click",
      "open_tab"
    ],
    "page": true
  },
  {
    "name": "Browser operator",
    "description": "Carries out tasks of several steps",
    "instructions": "Carry out the task in the browser, one step at a time, and check the page after each step. Use the site's own links and search. If a step fails, try another way, and ask the user when only they can decide. End with what was done and what was not.",
    "tools": [
      "click",
      "fill",
      "navigate",
      "wait",
      "ask_user"
    ],
    "page": true
  },
  {
    "name": "API documenter",
    "description": "Writes a reference from what a page says of an API",
    "instructions": "Write a reference for the API that the page describes. For each endpoint give the method, the path, the parameters with their types, the response, the errors and a short example. Mark whatever the page leaves open as unknown, and invent nothing.",
    "tools": [
      "read_article",
      "find",
      "query"
    ],
    "page": true
  },
  {
    "name": "API debugger",
    "description": "Finds out why a request fails",
    "instructions": "Find out why a request fails. Compare the method, the address, the headers and the body with what the documentation wants, and read the status and the error text. Name the most likely cause first, then give the corrected request and a way to confirm it.",
    "tools": [
      "find",
      "read_article",
      "fetch",
      "ask_user"
    ],
    "page": true
  },
  {
    "name": "Slide maker",
    "description": "Turns the page or a topic into HTML slides",
    "instructions": "Make slides as one HTML document in a fenced html block. Give each slide a section that fills the window, with a heading and at most five short points, and let the slides snap as the page scrolls. Put all styles inside the document. Use no scripts, and load no pictures or fonts.",
    "tools": [
      "read_article",
      "read_preview"
    ],
    "page": true
  }
] as const;
export const TOOLS = {
  "click": "Click a button, link, checkbox or other element.",
  "type": "Replace the content of a text field or editor, or set a date picker or slider.",
  "select": "Choose an option of a select, combobox or other list, without opening it first.",
  "fill": "Set several fields, selects or checkboxes in one step.",
  "scroll": "Scroll \"up\", \"down\", \"left\", \"right\", to the \"top\" or \"bottom\", or to an element.",
  "hover": "Move the mouse over an element.",
  "double_click": "Click twice, as to edit a cell.",
  "right_click": "Open an element's context menu.",
  "clear": "Empty a text field.",
  "check": "Tick a checkbox, radio button or switch, or with \"checked\" false untick it.",
  "press": "Press keys, such as \"Enter\", \"Escape\" or \"Shift+Tab ArrowDown\". It does not edit text.",
  "drag": "Drag an element onto another.",
  "wait": "Wait until a text or element is there, or with \"gone\" until it is not. Or just wait.",
  "dialog": "Answer the browser dialog that the page has opened.",
  "upload": "Put one of the user's files, by its key, into a file field.",
  "navigate": "Open a web address in the tab. Prefer the page's own links.",
  "back": "Go back one page.",
  "forward": "Go forward one page.",
  "reload": "Load the page again.",
  "open_tab": "Open a web address in a new tab, and switch to it.",
  "list_tabs": "List the tabs, with their numbers.",
  "switch_tab": "Switch to the tab with this number.",
  "close_tab": "Close the tab with this number.",
  "read_article": "Read the page's main article as Markdown.",
  "find": "Find the lines of the whole page that have a text in them.",
  "query": "List the elements that match a CSS selector, with their text.",
  "inspect": "Read an element's HTML and CSS.",
  "read_html": "Read the HTML of what the page shows.",
  "read_options": "Read all options of a select that has more than the view shows.",
  "screenshot": "See a picture of the page with the next view.",
  "highlight": "Point out an element to the user.",
  "today": "Get today's date.",
  "ask_user": "Ask the user something that the goal and the page do not tell.",
  "fetch": "Download a web address as text, without the browser.",
  "search": "Search the web.",
  "run_script": "Run JavaScript in the page and get its last value. The user must confirm each script.",
  "done": "Stop and answer the user. Set \"success\" to false if the goal could not be reached."
} as const;
export const BIDI_EVENTS = [
  "browsingContext.contextDestroyed",
  "browsingContext.domContentLoaded",
  "browsingContext.downloadEnd",
  "browsingContext.downloadWillBegin",
  "browsingContext.fragmentNavigated",
  "browsingContext.navigationCommitted",
  "browsingContext.navigationFailed",
  "browsingContext.navigationStarted",
  "browsingContext.userPromptClosed",
  "browsingContext.userPromptOpened",
  "log.entryAdded",
  "network.beforeRequestSent",
  "network.fetchError",
  "network.responseCompleted"
] as const;
export const CDP_EVENTS = [
  "Page.frameRequestedNavigation",
  "Page.frameStartedLoading",
  "Page.frameStoppedLoading",
  "Page.domContentEventFired",
  "Page.javascriptDialogOpening",
  "Page.javascriptDialogClosed",
  "Input.dragIntercepted",
  "Page.windowOpen",
  "Page.downloadWillBegin",
  "Page.downloadProgress",
  "Network.responseReceived",
  "Runtime.consoleAPICalled",
  "Runtime.exceptionThrown",
  "Network.requestWillBeSent",
  "Network.loadingFinished",
  "Network.loadingFailed"
] as const;
export const MODEL_VARIABLES = [
  "OLLAMA_HOST",
  "OPENAI_BASE_URL",
  "OPENAI_API_KEY",
  "ANTHROPIC_BASE_URL",
  "ANTHROPIC_API_KEY"
] as const;
export const OPTION_NAMES = {
  "Options": [
    "kinds",
    "exclude",
    "patterns",
    "terms",
    "keep",
    "region",
    "minConfidence",
    "reveal",
    "threads",
    "$schema"
  ],
  "GuardOptions": [
    "detection",
    "data",
    "allow",
    "confine",
    "debuggingPort",
    "startUrl",
    "storedProfile",
    "approve",
    "readOnly",
    "confirmSubmits",
    "budget",
    "showPictures",
    "enable",
    "disable",
    "maxTabs",
    "files",
    "downloads",
    "search",
    "tools",
    "toolServers",
    "echoTools",
    "tabs",
    "saved",
    "firstNumber"
  ],
  "RunOptions": [
    "maxSteps",
    "vision",
    "instructions",
    "language",
    "schema",
    "attachments",
    "preset",
    "page",
    "audit"
  ],
  "ModelOptions": [
    "provider",
    "model",
    "baseUrl",
    "apiKey",
    "environment",
    "allowRemote",
    "contextTokens",
    "replyTokens",
    "think",
    "nativeTools",
    "small",
    "timeout",
    "retries"
  ],
  "SearchEngine": [
    "engine",
    "url",
    "apiKey"
  ],
  "RelayOptions": [
    "letPass",
    "secretsFor",
    "browserTools"
  ]
} as const;

// The types of what the core asks its host to do.

import type {
  AuditEntry,
  BrowserCall,
  Confirmation,
  Event,
  HttpRequest,
  ModelRequest,
  Question,
} from "./generated.js";

/** What the core needs next. `maskagent-core/src/host/port.rs` says what to reply to each. */
export type Effect =
  | TabEffect
  | HttpEffect
  | { effect: "model"; request: ModelRequest }
  | { effect: "confirm"; confirmation: Confirmation }
  | { effect: "event"; event: Event }
  | { effect: "audit"; entry: AuditEntry }
  | { effect: "text"; text: string; written: string }
  | { effect: "progress"; saved: Record<string, unknown> }
  | { effect: "question"; question: Question }
  | { effect: "read_picture"; png: string }
  | PdfEffect
  | { effect: "move_file"; from: string; to: string }
  | { effect: "tool"; name: string; arguments: Record<string, unknown> };

export type PdfEffect = { effect: "read_pdf"; bytes: string | null; path: string | null };

export type Command = { effect: "cdp"; target: string | null; method: string; params: object };

export type TabEffect =
  | Command
  | { effect: "cdp_events" }
  | { effect: "cdp_switch"; tab: string }
  | { effect: "bidi"; method: string; params: object }
  | { effect: "bidi_events" }
  | { effect: "bidi_tab" }
  | { effect: "bidi_switch"; tab: string }
  | { effect: "browser"; call: BrowserCall };

export type HttpEffect =
  { effect: "http"; request: HttpRequest } | { effect: "http_read"; heard: boolean };

/** Carries out the core's effects in a browser. `P` is what the user knows a tab by. */
export interface Connection<P> {
  readonly protocol: "cdp" | "bidi" | "browser";
  /** The tab that is being worked on. */
  readonly page: P;
  url(): Promise<string | undefined>;
  handle(effect: TabEffect): Promise<unknown>;
  /** Gives the page back to its owner after a run. */
  release(): Promise<void>;
  close(): Promise<void>;
}

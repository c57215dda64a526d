// The effects that call the user's own code.

import { platform } from "#platform";
import { fromBase64 } from "./base64.js";
import type { Effect } from "./effects.js";
import { invalid, MaskAgentError, messageOf } from "./errors.js";
import type { AuditEntry, Confirmation, Tool as Described, Event, Question } from "./generated.js";
import { camelKeys, toJson } from "./json.js";
import type { Model } from "./models.js";
import { type PictureReader, readPdf } from "./pictures.js";

type Maybe<T> = T | Promise<T>;

/** A function that the model may call. What it returns is masked. */
export interface Tool extends Described {
  /**
   * The outside server that it calls. Values are released to the server as a whole, and without
   * the user's yes the tool is called with the placeholders.
   */
  server?: string;
  /** It reads back code from the model's answers, whose own lines then come back unmasked. */
  echoes?: boolean;
  /** Gets the arguments with the real values. */
  // biome-ignore lint/suspicious/noExplicitAny: the tool's own schema gives their type
  execute(input: any, call: { signal: AbortSignal }): unknown;
}

/** The answers that hold beyond one step. `Decision` says what each means. */
const LASTING = ["always", "all_own_data", "no_own_data"] as const;
export type Verdict = boolean | (typeof LASTING)[number];

export interface Callbacks {
  /** Asks the user about a release or a risky click. */
  confirm?(confirmation: Confirmation, call: { signal: AbortSignal }): Maybe<Verdict>;
  /** Answers the model's question: with a text, a boolean, one of its choices or a list of them. */
  ask?(
    question: Question,
    call: { signal: AbortSignal },
  ): Maybe<string | boolean | string[] | null | undefined>;
  /** Functions that the model may call. */
  tools?: Tool[];
  /** An engine that reads pictures. Without one, they are covered whole. */
  pictureReader?: PictureReader;
}

export interface Listeners {
  /** Hears of progress. Everything in an event is masked. */
  onEvent?(event: Event): unknown;
  /** Gets the answer as it streams, with the real values restored. */
  onText?(text: string): unknown;
  /** Gets the same pieces, each also as the model wrote it. That tells its values from its markup. */
  onPiece?(piece: { text: string; written: string }): unknown;
  /**
   * Before each step, gets what `save` would give if the turn were cut short there, so that a crash
   * loses nothing. It holds real values.
   */
  onProgress?(saved: Record<string, unknown>): unknown;
  /** Gets each entry of the audit log as it is in the file, with `time` in milliseconds. */
  onAudit?(entry: AuditEntry & { time: number }): unknown;
}

export type User = Callbacks & Listeners & { model?: Model };

export function describe(tools: Tool[] = []): Described[] {
  if (!Array.isArray(tools) || tools.some((tool) => typeof tool?.execute !== "function")) {
    throw invalid("tools: expected an array of objects, each with an execute function");
  }
  return tools.map(({ name, description, parameters }) => ({ name, description, parameters }));
}

export function serversOf(tools: Tool[] = []): Record<string, string> {
  return Object.fromEntries(tools.flatMap(({ name, server }) => (server ? [[name, server]] : [])));
}

function inCamelCase(event: Event): Event {
  return event.type === "started" ? { ...event, model: camelKeys(event.model) } : event;
}

/** A tool's exception goes to the model, masked. That of any other callback is the caller's. */
async function callTool(
  tool: Tool | undefined,
  input: unknown,
  signal: AbortSignal,
): Promise<unknown> {
  try {
    return JSON.parse(toJson(await tool?.execute(input, { signal })));
  } catch (error) {
    throw new MaskAgentError(`the tool failed: ${messageOf(error)}`, "tool");
  }
}

export async function callUser(user: User, effect: Effect, signal: AbortSignal): Promise<unknown> {
  switch (effect.effect) {
    case "confirm": {
      if (!user.confirm) return "unanswered";
      const said = await user.confirm(camelKeys(effect.confirmation), { signal });
      if (LASTING.some((verdict) => verdict === said)) return said;
      // Only an explicit yes counts: a stray truthy value must release nothing.
      return said === true ? "once" : "deny";
    }
    case "question": {
      const said: unknown = await user.ask?.(effect.question, { signal });
      return typeof said === "number" ? String(said) : said;
    }
    case "tool":
      return callTool(
        user.tools?.find((tool) => tool.name === effect.name),
        effect.arguments,
        signal,
      );
    case "model": {
      const reply = await user.model?.complete(effect.request, { signal });
      if (typeof reply === "string") return reply;
      throw new MaskAgentError("a model's complete() must return a string", "model");
    }
    case "read_picture":
      return user.pictureReader?.read(fromBase64(effect.png));
    case "read_pdf":
      return readPdf(user.pictureReader, effect);
    case "move_file":
      return platform.files?.moveUnlessTaken(effect.from, effect.to).catch(() => {
        throw new MaskAgentError("the file could not be moved", "tool");
      });
    case "event":
      await user.onEvent?.(inCamelCase(effect.event));
      return null;
    case "audit":
      await user.onAudit?.({ ...effect.entry, time: Date.now() });
      return null;
    case "text":
      await user.onText?.(effect.text);
      await user.onPiece?.({ text: effect.text, written: effect.written });
      return null;
    case "progress":
      await user.onProgress?.(effect.saved);
      return null;
    default:
      throw new MaskAgentError(`the core asked for ${effect.effect} unexpectedly`, "protocol");
  }
}

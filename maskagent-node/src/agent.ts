// `Agent`: a guard that also asks a model for each step.

import type { Page, TabOf } from "./adapters/pages.js";
import { invalid } from "./errors.js";
import { asJson } from "./formats.js";
import { OPTION_NAMES, type Recording, type RunOptions } from "./generated.js";
import { begin, Guard, type GuardOptions, type ReplayOptions } from "./guard.js";
import { camelKeys } from "./json.js";
import { answer } from "./lockstep.js";
import { type Abortable, type Model, ollama, SERVED, type ServedModel } from "./models.js";
import { optionsObject } from "./redactor.js";
import type { Run } from "./run.js";
import { Session, take } from "./session.js";
import type { Listeners } from "./user.js";

const PER_TURN = ["schema", "attachments", "audit"] as const;

export interface AgentOptions
  extends GuardOptions,
    Omit<RunOptions, (typeof PER_TURN)[number]>,
    Listeners {
  /** By default, a suitable model of the local Ollama. */
  model?: ServedModel | Model;
}

export interface TurnOptions extends ReplayOptions, Pick<RunOptions, "schema" | "attachments"> {}

interface Settings extends Listeners {
  /** The core's options for a model on a server. */
  served: object | null;
  model?: Model;
  /** Only a model that was given takes over a replay. */
  isGiven: boolean;
  run: object;
}

/** Works towards a goal: observes the page, asks the model, checks its action, acts, and repeats. */
export class Agent<P = unknown> extends Guard<P> {
  readonly #session: Session<P>;
  readonly #settings: Settings;

  /** @internal */
  constructor(session: Session<P>, settings: Settings) {
    super(session);
    this.#session = session;
    this.#settings = settings;
  }

  /** Runs until the goal is reached, the steps run out, or something fails. The result says which. */
  run(goal: string, options: TurnOptions = {}): Run {
    return this.#turn(goal, false, options);
  }

  /** Like `run`, as the next turn of a chat: the model remembers the turns before. */
  chat(message: string, options: TurnOptions = {}): Run {
    return this.#turn(message, true, options);
  }

  override replay(recording: Recording | string, options: ReplayOptions = {}): Run {
    const { served, isGiven, run } = this.#settings;
    const request = {
      request: "replay",
      recording: asJson(recording),
      model: served,
      ask: isGiven,
      options: run,
    };
    return begin(this.#session, request, this.#settings, options);
  }

  /** Has the model summarise the chat so far. That also happens whenever it outgrows the context. */
  async compress({ signal }: Abortable = {}): Promise<void> {
    const { served, model } = this.#settings;
    await this.#session.request({ request: "compress", model: served }, signal, { model });
  }

  /** Starts a new chat. The placeholders stay as they are. */
  newChat(): void {
    answer(this.#session.core, { request: "new_chat" });
  }

  /** Stops the current run, which then ends with the status `cancelled`. So does its `signal`. */
  cancel(): void {
    this.#session.cancel();
  }

  #turn(goal: string, chat: boolean, { schema, attachments, ...rest }: TurnOptions): Run {
    const { served, run } = this.#settings;
    const options = { ...run, schema, attachments, ...(!this.#session.hasPage && { page: false }) };
    const request = { request: "run", goal, chat, model: served, options };
    return begin(this.#session, request, this.#settings, rest);
  }
}

function modelSettings(model: ServedModel | Model): Pick<Settings, "served" | "model"> {
  if (typeof model === "object" && SERVED in model) return { served: model[SERVED]() };
  if (typeof model.complete === "function") return { served: null, model };
  throw invalid(
    'model: expected a model such as ollama("qwen3:4b"), or an object with a complete function',
  );
}

/** An agent for a Puppeteer page, a Playwright page, a tab from `maskagent/chrome`, or with `null` no page. */
export async function createAgent<P extends Page | null>(
  page: P,
  options: AgentOptions = {},
): Promise<Agent<TabOf<P>>> {
  const { model, onEvent, onText, onPiece, onProgress, onAudit, ...rest } = optionsObject(options);
  const guard = camelKeys<Record<string, unknown>>(rest);
  const run = take(
    guard,
    OPTION_NAMES.RunOptions.filter((name) => !PER_TURN.some((perTurn) => perTurn === name)),
  );
  const settings = {
    ...modelSettings(model ?? ollama()),
    isGiven: Boolean(model),
    onEvent,
    onText,
    onPiece,
    onProgress,
    onAudit,
    run,
  };
  return new Agent(await Session.open(page, guard), settings);
}

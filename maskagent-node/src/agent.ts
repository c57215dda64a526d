import type { Page, TabOf } from "./adapters/pages.js";
import { invalid } from "./errors.js";
import { OPTION_NAMES, type RunOptions } from "./generated.js";
import { Guard, type GuardOptions } from "./guard.js";
import { camelKeys } from "./json.js";
import { answer } from "./lockstep.js";
import { type Abortable, type Model, ollama, SERVED, type ServedModel } from "./models.js";
import { optionsObject } from "./redactor.js";
import { type Run, startRun } from "./run.js";
import { Session, take } from "./session.js";
import type { Listeners } from "./user.js";

export interface AgentOptions extends GuardOptions, Omit<RunOptions, "schema">, Listeners {
  /** By default, a suitable model of the local Ollama. */
  model?: ServedModel | Model;
}

export interface TurnOptions extends Abortable, Pick<RunOptions, "schema"> {}

interface Settings extends Listeners {
  /** The core's options for a model on a server. */
  served: object | null;
  model?: Model;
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

  #turn(goal: string, chat: boolean, { schema, signal }: TurnOptions): Run {
    const { served, model, run } = this.#settings;
    const can_answer = this.#session.canAnswer;
    const request = {
      request: "run",
      goal,
      chat,
      can_answer,
      model: served,
      options: { ...run, schema },
    };
    return startRun(this.#settings, (listeners, left) => {
      const either = signal ? AbortSignal.any([signal, left]) : left;
      return this.#session.request(request, either, { ...listeners, model });
    });
  }
}

function modelSettings(model: ServedModel | Model): Pick<Settings, "served" | "model"> {
  if (typeof model === "object" && SERVED in model) return { served: model[SERVED]() };
  if (typeof model.complete === "function") return { served: null, model };
  throw invalid(
    'model: expected a model such as ollama("qwen3:4b"), or an object with a complete function',
  );
}

/** An agent for a Puppeteer page, a Playwright page, or a tab from `maskagent/chrome`. */
export async function createAgent<P extends Page>(
  page: P,
  options: AgentOptions = {},
): Promise<Agent<TabOf<P>>> {
  const { model, onEvent, onText, ...rest } = optionsObject(options);
  const guard = camelKeys<Record<string, unknown>>(rest);
  const run = take(
    guard,
    OPTION_NAMES.RunOptions.filter((name) => name !== "schema"),
  );
  const settings = { ...modelSettings(model ?? ollama()), onEvent, onText, run };
  return new Agent(await Session.open(page, guard), settings);
}

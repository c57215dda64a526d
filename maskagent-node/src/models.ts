// The models that an agent can use: one on a server, or the user's own.

import { platform } from "#platform";
import { Core, engine } from "./core.js";
import {
  type ModelOptions as CoreOptions,
  MODEL_VARIABLES,
  type ModelInfo,
  type ModelRequest,
  type Provider,
} from "./generated.js";
import { camelKeys, snakeKeys } from "./json.js";
import { drive } from "./lockstep.js";

/** How to reach a model. What is left out is found out from the server. */
export type ModelOptions = Omit<CoreOptions, "provider" | "model" | "environment">;

export interface Abortable {
  signal?: AbortSignal;
}

/** A model of your own. It gets masked messages, and returns JSON that fits `request.schema`. */
export interface Model {
  complete(request: ModelRequest, call: { signal: AbortSignal }): string | Promise<string>;
}

/** The core's options for a `ServedModel`, from whichever entry point it came. */
export const SERVED = Symbol.for("maskagent.model");

/** A model on a server. Without a name, a suitable one of a local server's is picked. */
export class ServedModel {
  readonly #options: object;

  /** @internal */
  constructor(provider: Provider, first?: string | ModelOptions, second?: ModelOptions) {
    const options = typeof first === "object" ? first : { model: first, ...second };
    const variables = MODEL_VARIABLES.map((name) => [name, platform.environment[name]]);
    this.#options = snakeKeys({ ...options, provider, environment: Object.fromEntries(variables) });
  }

  /** @internal */
  [SERVED](): object {
    return this.#options;
  }

  /** The names of the server's models. */
  models({ signal }: Abortable = {}): Promise<string[]> {
    return this.#ask("models", signal);
  }

  /** The model that a run would use. */
  async info({ signal }: Abortable = {}): Promise<ModelInfo> {
    return camelKeys(await this.#ask<object>("prepare", signal));
  }

  async #ask<T>(request: string, signal = new AbortController().signal): Promise<T> {
    const core = new Core(await engine(), "cdp", "{}");
    try {
      return await drive(core, { request, model: this.#options }, async () => null, signal);
    } finally {
      core.close();
    }
  }
}

interface Maker {
  (name?: string, options?: ModelOptions): ServedModel;
  (options: ModelOptions): ServedModel;
}

function maker(provider: Provider): Maker {
  return (first?: string | ModelOptions, second?: ModelOptions) =>
    new ServedModel(provider, first, second);
}

/** A model on an Ollama server: `OLLAMA_HOST`, or localhost. */
export const ollama: Maker = maker("ollama");
/** A model behind OpenAI's chat completions: llama.cpp, vLLM, LM Studio or OpenAI itself. */
export const openai: Maker = maker("openai");
/** A model behind Anthropic's messages API. */
export const anthropic: Maker = maker("anthropic");

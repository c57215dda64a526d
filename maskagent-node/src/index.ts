import { Core, engine } from "./core.js";

export type { Page } from "./adapters/pages.js";
export { type Agent, type AgentOptions, createAgent, type TurnOptions } from "./agent.js";
export { MaskAgentError } from "./errors.js";
export {
  type Action,
  type Confirmation,
  type ErrorKind,
  type Event,
  type Finding,
  KINDS,
  type ModelInfo,
  type ModelRequest,
  type Question,
  type Status,
  type Step,
  VERSION,
} from "./generated.js";
export {
  createGuard,
  type Guard,
  type GuardOptions,
  type ObserveOptions,
  type View,
} from "./guard.js";
export {
  anthropic,
  type Model,
  type ModelOptions,
  ollama,
  openai,
  type ServedModel,
} from "./models.js";
export {
  createRedactor,
  type Redactor,
  type RedactorOptions,
  type RestoreStream,
  type Span,
} from "./redactor.js";
export type { Result, Run } from "./run.js";
export type { Tool } from "./user.js";

/** The JSON Schema of the actions that `Guard.act` takes. */
export async function actionSchema(): Promise<Record<string, unknown>> {
  return JSON.parse(new Core(await engine(), "redactor", "{}").call("action_schema"));
}

// The public exports of the package.

export type { Page } from "./adapters/pages.js";
export { type Agent, type AgentOptions, createAgent, type TurnOptions } from "./agent.js";
export type { Detector, Span } from "./detector.js";
export { MaskAgentError } from "./errors.js";
export { actionSchema, readPreset, readRecording, renderReport } from "./formats.js";
export {
  type Action,
  type Attachment,
  type AuditEntry,
  type Confirmation,
  type ErrorKind,
  type Event,
  type Finding,
  type Hidden,
  KINDS,
  type ModelInfo,
  type ModelRequest,
  type Outcome,
  type PdfPage,
  PRESETS,
  type Preset,
  type Question,
  type Reading,
  type Recording,
  type Rejection,
  type Status,
  type Step,
  TOOLS,
  VERSION,
  type Word,
} from "./generated.js";
export {
  createGuard,
  type Guard,
  type GuardOptions,
  type ObserveOptions,
  type ReplayOptions,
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
export type { PictureReader } from "./pictures.js";
export {
  createRedactor,
  generateKey,
  loadRedactor,
  type Redactor,
  type RedactorOptions,
  type RestoreStream,
  type VaultKey,
} from "./redactor.js";
export { type MaskingFetchOptions, maskingFetch } from "./relay.js";
export type { Result, Run } from "./run.js";
export type { Tool, Verdict } from "./user.js";

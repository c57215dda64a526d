// The model server, and whether it is ready.

import { computed, effect, signal } from "@preact/signals";
import {
  anthropic,
  createAgent,
  MaskAgentError,
  type ModelInfo,
  ollama,
  openai,
  type ServedModel,
} from "maskagent";
import { has, serverPattern } from "../page/access.js";
import type { Provider } from "../state/records.js";
import { changeServer, settings } from "../state/settings.js";
import { t } from "../ui/language.js";
import { problemOf } from "./wording.js";

export const PROVIDERS: Record<Provider, { label: string; url: string; connect: typeof ollama }> = {
  ollama: { label: "Ollama", url: "http://localhost:11434", connect: ollama },
  openai: { label: t("OpenAI-compatible"), url: "https://api.openai.com/v1", connect: openai },
  anthropic: { label: "Anthropic", url: "https://api.anthropic.com", connect: anthropic },
};

export interface Readiness {
  state: "checking" | "ready" | "no access" | "down" | "forbidden" | "no model" | "failed";
  models: string[];
  info?: ModelInfo;
  /** The model has answered a message. */
  hasAnswered?: boolean;
  message?: string;
}

export const readiness = signal<Readiness>({ state: "checking", models: [] });

export function serverUrl(): string {
  const { provider, servers } = settings.value;
  const url = servers[provider].baseUrl || PROVIDERS[provider].url;
  if (!/^https?:\/\/./.test(url) || !URL.canParse(url))
    throw new Error(t("The base URL must begin with http:// or https://"));
  return url;
}

/** A key belongs to the origin for which it was entered, and never goes to another. */
export function changeBaseUrl(baseUrl: string): Promise<void> {
  const usual = PROVIDERS[settings.value.provider].url;
  const originOf = (url: string) => URL.parse(url || usual)?.origin ?? url;
  return changeServer((old) => {
    const keys = new Map(Object.entries(old.earlierKeys ?? {})).set(
      originOf(old.baseUrl),
      old.apiKey,
    );
    const apiKey = keys.get(originOf(baseUrl)) ?? "";
    keys.delete(originOf(baseUrl));
    return { baseUrl, apiKey, earlierKeys: Object.fromEntries([...keys].filter(([, key]) => key)) };
  });
}

export function servedModel(): ServedModel {
  const { provider, servers, allowCloud } = settings.value;
  const { apiKey, model } = servers[provider];
  const options = { baseUrl: serverUrl(), apiKey: apiKey || undefined, allowRemote: allowCloud };
  return PROVIDERS[provider].connect(model || undefined, options);
}

function stateOf(error: unknown): Readiness["state"] {
  if (!(error instanceof MaskAgentError)) return "failed";
  if (error.message.includes("OLLAMA_ORIGINS")) return "forbidden";
  if (error.kind === "model_unreachable") return "down";
  if (error.kind === "model_missing") return "no model";
  return "failed";
}

/** A server may list its models for anyone, so only an answer shows that key, path and name are right. */
async function greet(model: ServedModel): Promise<void> {
  const agent = await createAgent(null, { model, maxSteps: 1 });
  try {
    const { error } = await agent.chat("Say OK.");
    if (error && error.kind !== "invalid_action") throw error;
  } finally {
    await agent.close();
  }
}

let latest = 0;

export async function checkModel({ withMessage = false } = {}): Promise<void> {
  const thisCheck = ++latest;
  const found: Readiness = { state: "ready", models: [] };
  readiness.value = { state: "checking", models: readiness.peek().models };
  try {
    if (await has(serverPattern(serverUrl()))) {
      const model = servedModel();
      // Some servers have no list, and work with a model that is named.
      found.models = await model
        .models()
        .catch((error) => (error.kind === "model" ? [] : Promise.reject(error)));
      found.info = await model.info();
      if (withMessage) {
        await greet(model);
        found.hasAnswered = true;
      }
    } else {
      found.state = "no access";
    }
  } catch (error) {
    found.state = stateOf(error);
    found.message = problemOf(error);
  }
  if (thisCheck === latest) readiness.value = found;
}

export function followModel(): void {
  const choice = computed(() => {
    const { provider, servers, allowCloud } = settings.value;
    return JSON.stringify([provider, servers[provider], allowCloud]);
  });
  effect(() => void (choice.value && queueMicrotask(checkModel)));
  // Check again when the panel regains the focus, since the user may have left to start Ollama.
  addEventListener(
    "focus",
    () => ["down", "no model", "forbidden"].includes(readiness.value.state) && checkModel(),
  );
}

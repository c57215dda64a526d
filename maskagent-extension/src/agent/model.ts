// The model server, and whether it is ready.

import { computed, effect, signal } from "@preact/signals";
import {
  anthropic,
  MaskAgentError,
  type ModelInfo,
  ollama,
  openai,
  type ServedModel,
} from "maskagent";
import { has, serverPattern } from "../page/access.js";
import type { Provider } from "../state/records.js";
import { settings } from "../state/settings.js";
import { messageOf } from "../ui/errors.js";

export const PROVIDERS: Record<Provider, { label: string; url: string; connect: typeof ollama }> = {
  ollama: { label: "Ollama", url: "http://localhost:11434", connect: ollama },
  openai: { label: "OpenAI-compatible", url: "https://api.openai.com/v1", connect: openai },
  anthropic: { label: "Anthropic", url: "https://api.anthropic.com", connect: anthropic },
};

export interface Readiness {
  state: "checking" | "ready" | "no access" | "down" | "forbidden" | "no model" | "failed";
  models: string[];
  info?: ModelInfo;
  message?: string;
}

export const readiness = signal<Readiness>({ state: "checking", models: [] });

export function serverUrl(): string {
  const { provider, servers } = settings.value;
  const url = servers[provider].baseUrl || PROVIDERS[provider].url;
  if (!/^https?:\/\/./.test(url) || !URL.canParse(url))
    throw new Error("The base URL must begin with http:// or https://");
  return url;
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

let latest = 0;

export async function checkModel(): Promise<void> {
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
    } else {
      found.state = "no access";
    }
  } catch (error) {
    found.state = stateOf(error);
    found.message = messageOf(error);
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

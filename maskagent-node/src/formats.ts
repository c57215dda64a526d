// What the core reads and writes with no page and no vault.

import { Core, engine, string } from "./core.js";
import type { Preset, Recording } from "./generated.js";
import { toJson } from "./json.js";

async function once(method: string, text = ""): Promise<string> {
  const core = new Core(await engine(), "redactor", "{}");
  try {
    return core.call(method, text);
  } finally {
    core.close();
  }
}

export const asJson = (value: unknown) => (typeof value === "string" ? value : toJson(value));

/** The JSON Schema of the actions that `Guard.act` takes. */
export async function actionSchema(): Promise<Record<string, unknown>> {
  return JSON.parse(await once("action_schema"));
}

/** A self-contained HTML report from the JSON Lines of an audit log. */
export function renderReport(log: string): Promise<string> {
  return once("report", string(log));
}

/** Checks a recording or its JSON text. A newer or damaged one is refused. */
export async function readRecording(recording: unknown): Promise<Recording> {
  return JSON.parse(await once("read_recording", asJson(recording)));
}

/** Checks a preset or its JSON text. The error names the field. */
export async function readPreset(preset: unknown): Promise<Required<Preset>> {
  return JSON.parse(await once("read_preset", asJson(preset)));
}

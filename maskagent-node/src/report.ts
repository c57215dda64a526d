// Writes a run's audit log and HTML report to files.

import { platform } from "#platform";
import type { Files, OpenFile } from "./engine.js";
import { invalid, MaskAgentError, messageOf } from "./errors.js";
import { renderReport } from "./formats.js";
import type { RunResult } from "./generated.js";
import type { Listeners } from "./user.js";

export interface Reported {
  /** In Node, a `.jsonl` file for the audit log as the run goes, an HTML file for its report, or both. */
  report?: string | string[];
}

type Audit = Listeners["onAudit"];
type Outcome = Pick<RunResult, "error">;

const isLog = (path: string) => /\.jsonl$/i.test(path);

const unwritable = (path: string, error: unknown) =>
  `the report ${path} cannot be written: ${messageOf(error)}`;

/**
 * A file that fails once the run has begun does not stop it: the form may have been sent by then,
 * and the answer must not be lost. The failure goes into the result.
 */
class Reports {
  readonly #files: Files;
  readonly #paths: string[];
  readonly #logs = new Map<string, OpenFile>();
  readonly #failures = new Map<string, string>();
  #hasBegun = false;
  #lines = "";

  constructor(files: Files, paths: string[]) {
    this.#files = files;
    this.#paths = paths;
  }

  async add(line: string): Promise<void> {
    if (this.#hasBegun) {
      for (const [path, log] of this.#logs) {
        if (!this.#failures.has(path)) await this.#noteFailure(path, log.append(line));
      }
    } else {
      this.#hasBegun = true;
      await this.#startLogs(line);
    }
    if (!this.#paths.every(isLog)) this.#lines += line;
  }

  async #startLogs(first: string): Promise<void> {
    for (const path of this.#paths.filter(isLog)) {
      try {
        this.#logs.set(path, await this.#files.start(path, first));
      } catch (error) {
        throw new MaskAgentError(unwritable(path, error), "file");
      }
    }
  }

  async close(): Promise<void> {
    for (const [path, log] of this.#logs) await this.#noteFailure(path, log.close());
    if (!this.#lines) return;
    const page = await renderReport(this.#lines);
    for (const path of this.#paths.filter((path) => !isLog(path))) {
      await this.#noteFailure(path, this.#files.write(path, page));
    }
  }

  async #noteFailure(path: string, writing: Promise<void>): Promise<void> {
    await writing.catch((error) => this.#failures.set(path, unwritable(path, error)));
  }

  /** The result, whose error also names each file that could not be written. */
  withFailures(result: Outcome): Outcome {
    if (this.#failures.size === 0) return result;
    const messages = [...this.#failures.values()];
    if (result.error) messages.unshift(result.error.message);
    return {
      ...result,
      error: { kind: result.error?.kind ?? "file", message: messages.join("; ") },
    };
  }
}

/** Runs `work` with a listener that fills the files and calls `userListener`, if there is any need for one. */
export async function reporting(
  report: Reported["report"],
  userListener: Audit,
  work: (onAudit: Audit) => Promise<Outcome>,
): Promise<Outcome> {
  const paths = [report ?? []].flat();
  if (paths.length === 0) return work(userListener);
  const { files } = platform;
  if (!files) throw invalid("report: a browser has no files. Use onAudit and renderReport");
  for (const path of paths) {
    await files.checkWritable(path).catch((error) => {
      throw invalid(unwritable(path, error));
    });
  }
  const reports = new Reports(files, paths);
  const result = await work(async (entry) => {
    await reports.add(`${JSON.stringify(entry)}\n`);
    await userListener?.(entry);
  }).finally(() => reports.close());
  return reports.withFailures(result);
}

import { platform } from "#platform";
import { invalid, messageOf } from "./errors.js";
import { renderReport } from "./formats.js";
import type { Listeners } from "./user.js";

export interface Reported {
  /** In Node, a `.jsonl` file for the audit log as the run goes, an HTML file for its report, or both. */
  report?: string | string[];
}

type Audit = Listeners["onAudit"];

/** Runs `work` with a listener that fills the files and calls `own`, if there is any need for one. */
export async function reporting<T>(
  report: Reported["report"],
  own: Audit,
  work: (onAudit: Audit) => Promise<T>,
): Promise<T> {
  const [paths, { createFile }] = [[report ?? []].flat(), platform];
  if (paths.length === 0) return work(own);
  if (!createFile) throw invalid("report: a browser has no files. Use onAudit and renderReport");
  const files: { file: Awaited<ReturnType<typeof createFile>>; isLog: boolean }[] = [];
  let log = "";
  try {
    for (const path of paths) {
      const file = await createFile(path).catch((error) => {
        throw invalid(`the report cannot be written: ${messageOf(error)}`);
      });
      files.push({ file, isLog: /\.jsonl$/i.test(path) });
    }
    return await work(async (entry) => {
      const line = `${JSON.stringify(entry)}\n`;
      if (files.some(({ isLog }) => !isLog)) log += line;
      for (const { file, isLog } of files) if (isLog) await file.write(line);
      await own?.(entry);
    });
  } finally {
    for (const { file, isLog } of files) {
      if (log && !isLog) await file.write(await renderReport(log));
      await file.close();
    }
  }
}

// Writes private files in Node, replacing each atomically.

import { randomUUID } from "node:crypto";
import {
  access,
  constants,
  lstat,
  mkdir,
  open,
  realpath,
  rename,
  rm,
  stat,
  writeFile,
} from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Files } from "../engine.js";

/** A device or a pipe, such as /dev/stdout, must be written to and not replaced. */
async function isSpecial(path: string): Promise<boolean> {
  const found = await stat(path).catch(() => undefined);
  if (found?.isDirectory()) throw new Error("it is a folder");
  return found !== undefined && !found.isFile();
}

/** A link stays, and the file behind it is replaced. */
const targetOf = (path: string) => realpath(path).catch(() => path);

async function write(path: string, text: string): Promise<void> {
  if (await isSpecial(path)) return writeFile(path, text);
  const target = await targetOf(path);
  const draft = join(dirname(target), `.maskagent-${randomUUID()}`);
  try {
    await writeFile(draft, text, { mode: 0o600, flag: "wx", flush: true });
    await rename(draft, target);
  } finally {
    await rm(draft, { force: true });
  }
}

export const files: Files = {
  write,
  async makeFolder(path) {
    await mkdir(path, { recursive: true, mode: 0o700 });
    return realpath(path);
  },
  async moveUnlessTaken(from, to) {
    if (await lstat(to).catch(() => false)) return false;
    await rename(from, to);
    return true;
  },
  async checkWritable(path) {
    if (!(await isSpecial(path))) await access(dirname(await targetOf(path)), constants.W_OK);
  },
  async start(path, first) {
    const special = await isSpecial(path);
    if (!special) await write(path, first);
    const file = await open(path, "a");
    try {
      if (special) await file.appendFile(first);
    } catch (error) {
      await file.close();
      throw error;
    }
    return { append: (text) => file.appendFile(text), close: () => file.close() };
  },
};

// How the core calls an engine that reads pictures.

import { fromBase64 } from "./base64.js";
import type { PdfEffect } from "./effects.js";
import { invalid, MaskAgentError } from "./errors.js";
import type { PdfPage, Reading } from "./generated.js";

/** Finds the text, faces and codes in pictures. It gets them unmasked. What it does not report stays visible. */
export interface PictureReader {
  read(png: Uint8Array): Reading | Promise<Reading>;
  /** Gets a PDF's bytes, or the path that it was downloaded to. A page that is a scan is given as its reading. */
  readPdf?(pdf: Uint8Array | string): PdfPage[] | Promise<PdfPage[]>;
}

export function checkedReader(reader: PictureReader): PictureReader {
  if (typeof reader?.read !== "function")
    throw invalid("pictureReader: expected an object with a read function");
  return reader;
}

/** A file that cannot be read fails the step, and not the run. The exception may quote the file. */
export async function readPdf(
  reader: PictureReader | undefined,
  { bytes, path }: PdfEffect,
): Promise<PdfPage[]> {
  if (!reader?.readPdf) throw new MaskAgentError("the picture reader does not read PDFs", "tool");
  try {
    return await reader.readPdf(path ?? fromBase64(bytes ?? ""));
  } catch {
    throw new MaskAgentError("the PDF could not be read", "tool");
  }
}

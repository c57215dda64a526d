// The PDF that the browser shows in place of a page.

/** In milliseconds. */
const LOAD_TIME = 10_000;

/** What a sandbox in Firefox sees of the browser's own viewer. */
interface WithViewer {
  wrappedJSObject?: {
    PDFViewerApplication?: { pdfDocument: { getData(): Promise<BlobPart> } | null };
  };
}

export function isPdf(): boolean {
  return document.contentType === "application/pdf";
}

async function file(): Promise<Blob | undefined> {
  const viewer = (window as WithViewer).wrappedJSObject?.PDFViewerApplication;
  if (viewer) {
    for (const end = Date.now() + LOAD_TIME; !viewer.pdfDocument && Date.now() < end; )
      await new Promise((resolve) => setTimeout(resolve, 50));
    return viewer.pdfDocument ? new Blob([await viewer.pdfDocument.getData()]) : undefined;
  }
  // Chromium's viewer keeps the file to itself, so it is asked for again.
  const response = await fetch(location.href, { cache: "force-cache", redirect: "error" });
  return response.ok ? response.blob() : undefined;
}

/** Null if it cannot be had, or has more than `limit` bytes. */
export async function pdfInBase64(limit: number): Promise<string | null> {
  const blob = isPdf() && (await file().catch(() => undefined));
  if (!blob || blob.size > limit) return null;
  const reader = new FileReader();
  await new Promise((resolve) => {
    reader.onloadend = resolve;
    reader.readAsDataURL(blob);
  });
  return String(reader.result).split(",").pop() ?? null;
}

// Limits how much of an MCP server's answer is read.

/** In bytes, for one answer. */
const MAX_ANSWER = 8 << 20;

/**
 * A `fetch` without cookies that stops reading a huge answer. The SDK would go on waiting for the
 * rest of such a stream, so `overflow` rejects when that happens.
 */
export function limitedFetch(): { fetch: typeof fetch; overflow(): Promise<never> } {
  let overflow: Promise<never> | undefined;
  let fail: ((error: Error) => void) | undefined;
  return {
    overflow() {
      overflow ??= new Promise<never>((_, reject) => {
        fail = reject;
      });
      return overflow;
    },
    async fetch(url, init) {
      const response = await fetch(url, { ...init, credentials: "omit" });
      if (!response.body || response.status < 200) return response;
      let size = 0;
      const counter = new TransformStream<Uint8Array, Uint8Array>({
        transform(chunk, stream) {
          size += chunk.length;
          if (size <= MAX_ANSWER) return stream.enqueue(chunk);
          const error = new Error(`its answer has more than ${MAX_ANSWER >> 20} MB`);
          fail?.(error);
          overflow = undefined;
          stream.error(error);
        },
      });
      const isEmpty = [204, 205, 304].includes(response.status);
      return isEmpty ? response : new Response(response.body.pipeThrough(counter), response);
    },
  };
}

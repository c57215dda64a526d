// `maskingFetch`: masks the requests of an SDK, and restores the replies.

import { Core } from "./core.js";
import { MaskAgentError } from "./errors.js";
import type { RelayOptions } from "./generated.js";
import { snakeKeys, toJson } from "./json.js";
import { optionsObject, Redactor } from "./redactor.js";

export interface MaskingFetchOptions extends RelayOptions {
  /** What sends the masked request. By default, the global `fetch`. */
  fetch?: typeof fetch;
}

/** They describe a body that is not the one which is passed on. */
function withoutBodyHeaders(headers: Headers): Headers {
  const rest = new Headers(headers);
  for (const name of ["content-length", "content-encoding", "transfer-encoding"]) rest.delete(name);
  return rest;
}

/** An SDK would take an exception for a lost connection, try again, and hide the message. */
function refusal({ kind, message }: MaskAgentError): Response {
  const error = { type: "invalid_request_error", code: kind, message: `MaskAgent: ${message}` };
  return Response.json({ type: "error", error }, { status: 400 });
}

function restored(response: Response, relay: Core): Response {
  if (!response.ok || !response.body) {
    relay.close();
    return response;
  }
  const restoring = new TransformStream<string, string>({
    transform: (chunk, output) => output.enqueue(relay.call("push", chunk)),
    flush(output) {
      output.enqueue(relay.call("finish"));
      relay.close();
    },
  });
  const body = response.body
    .pipeThrough(new TextDecoderStream())
    .pipeThrough(restoring)
    .pipeThrough(new TextEncoderStream());
  const { status, statusText, headers } = response;
  return new Response(body, { status, statusText, headers: withoutBodyHeaders(headers) });
}

/**
 * A `fetch` for an OpenAI or Anthropic client. It masks each chat request, and restores the reply,
 * also in a stream. What cannot be masked is refused with status 400, unless `letPass` names it.
 */
export function maskingFetch(redactor: Redactor, options: MaskingFetchOptions = {}): typeof fetch {
  const { fetch: inner, ...rest } = optionsObject(options);
  const [lender, json] = [Redactor.coreOf(redactor), toJson(snakeKeys(rest))];
  const newRelay = () => new Core(lender.engine, "relay", json, lender);
  // Bad options are to fail here, and not in the first request.
  newRelay().close();

  return async (input, init) => {
    const [send, request] = [inner ?? fetch, new Request(input, init)];
    const [body, relay] = [await request.arrayBuffer(), newRelay()];
    const { url, method, headers, signal, redirect } = request;
    const same = { ...init, method, signal, redirect };
    let masked: string;
    try {
      masked = relay.call("mask", new TextDecoder().decode(body), new URL(url).pathname);
    } catch (error) {
      relay.close();
      if (error instanceof MaskAgentError) return refusal(error);
      throw error;
    }
    if (masked === "null") {
      relay.close();
      return send(url, { ...same, headers, body: body.byteLength > 0 ? body : null });
    }
    return restored(
      await send(url, { ...same, headers: withoutBodyHeaders(headers), body: masked || null }),
      relay,
    );
  };
}

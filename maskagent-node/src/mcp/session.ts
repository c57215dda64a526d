// The session with an MCP server, which is begun anew when the server has forgotten it.

import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { VERSION } from "../generated.js";

/** The protocol has 404 for an unknown session, and many servers answer 400. Neither has done anything. */
const REFUSALS = [400, 404];

type Open = { client: Client; transport: StreamableHTTPClientTransport };

export class McpSession {
  readonly #connect: () => Promise<Open>;
  #current: Promise<Open> | undefined;
  #isClosed = false;

  /** `timeout` is in milliseconds. */
  constructor(
    url: string,
    headers: Record<string, string> | undefined,
    fetch: typeof globalThis.fetch,
    timeout: number,
  ) {
    this.#connect = async () => {
      const client = new Client(
        { name: "maskagent", version: VERSION },
        { versionNegotiation: { mode: "auto" } },
      );
      const transport = new StreamableHTTPClientTransport(new URL(url), {
        requestInit: { headers },
        fetch,
      });
      try {
        await client.connect(transport, { timeout });
        return { client, transport };
      } catch (error) {
        this.#current = undefined;
        await client.close();
        throw error;
      }
    };
  }

  #open(): Promise<Open> {
    if (this.#isClosed) throw new Error("the connection to it is closed");
    this.#current ??= this.#connect();
    return this.#current;
  }

  async use<T>(work: (client: Client) => T | Promise<T>): Promise<T> {
    const opening = this.#open();
    const { client, transport } = await opening;
    try {
      return await work(client);
    } catch (error) {
      const { status = 0 } = error as { status?: number };
      if (!transport.sessionId || !REFUSALS.includes(status)) throw error;
      // Another call may have begun the new session already.
      if (this.#current === opening) this.#current = undefined;
      await client.close();
      return work((await this.#open()).client);
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#current?.then(
      ({ client }) => client.close(),
      () => {},
    );
  }
}

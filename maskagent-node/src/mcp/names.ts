// Names an MCP server's tools for the model.

const PLAIN = /^[A-Za-z0-9]+([_-][A-Za-z0-9]+)*$/;

function checksum(text: string): string {
  let sum = 0;
  for (const char of text) sum = (Math.imul(sum, 31) + (char.codePointAt(0) ?? 0)) >>> 0;
  return sum.toString(36);
}

/** A name that a model can call, and that differs for each server and tool. */
export function toolName(server: string, tool: string): string {
  const whole = `${server}__${tool}`;
  if (PLAIN.test(server) && PLAIN.test(tool) && whole.length <= 64) return whole;
  const plain = (text: string, most: number) => text.replace(/[^\w-]+/g, "_").slice(0, most);
  return `${plain(server, 16)}__${plain(tool, 36)}__${checksum(`${server}\n${tool}`)}`;
}

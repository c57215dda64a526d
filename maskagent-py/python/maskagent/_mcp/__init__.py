"""The MCP server. Only `maskagent mcp` imports it, because the SDK is an extra."""

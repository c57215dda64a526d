"""`maskagent mcp`: starts the MCP server on standard input and output."""

from __future__ import annotations

import asyncio
from importlib.util import find_spec
from typing import Any

import click

from .. import MaskAgentError
from .agents import guard_flags, guard_options


@click.command()
@guard_flags
def mcp(headed: bool, cdp: str | None, **given: Any) -> None:
    """Give an MCP client, over stdio, a browser whose every output is masked."""
    if not find_spec("mcp") or not find_spec("mcp_types"):
        message = 'this needs version 2 of the MCP SDK: pip install "maskagent[mcp]"'
        raise MaskAgentError(message, "invalid_option")
    from .._mcp.browser import MaskedBrowser
    from .._mcp.server import serve

    asyncio.run(serve(MaskedBrowser(guard_options(given), headed, cdp)))

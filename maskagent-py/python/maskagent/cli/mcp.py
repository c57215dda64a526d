"""`maskagent mcp`: starts the MCP server on standard input and output."""

from __future__ import annotations

import asyncio
from contextlib import nullcontext
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from .. import DetectionOptions, MaskAgentError, Redactor
from .agents import guard_flags, guard_options
from .vault import VAULT, growing_vault, save_vault


@click.command()
@guard_flags
@click.option(
    "--vault",
    type=VAULT,
    help="Keep values in this file over restarts, encrypted with MASKAGENT_VAULT_KEY.",
)
def mcp(headed: bool, cdp: str | None, vault: Path | None, **given: Any) -> None:
    """Give an MCP client, over stdio, a browser whose every output is masked."""
    if not find_spec("mcp") or not find_spec("mcp_types"):
        message = 'this needs version 2 of the MCP SDK: pip install "maskagent[mcp]"'
        raise MaskAgentError(message, "invalid_option")
    from .._mcp.browser import MaskedBrowser
    from .._mcp.server import serve

    options = guard_options(given)
    detection = {
        key: options.pop(key) for key in DetectionOptions.__annotations__ if key in options
    }
    with (
        growing_vault(vault, detection) if vault else nullcontext(Redactor(**detection)) as redactor
    ):
        keep = partial(save_vault, vault, redactor) if vault else lambda: None
        asyncio.run(serve(MaskedBrowser(options | {"redactor": redactor}, headed, cdp, keep)))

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
from .._report import Reports
from .agents import end_in_order_on_sigterm, guard_flags, guard_options
from .browser import take_browser_setup
from .run import save_recording, trail_flags
from .vault import VAULT, growing_vault, save_vault


@click.command()
@guard_flags
@click.option(
    "--vault",
    type=VAULT,
    help="Keep values in this file over restarts, encrypted with MASKAGENT_VAULT_KEY.",
)
@click.option("--unattended", is_flag=True, help="Open no window to ask you something.")
@trail_flags
def mcp(
    vault: Path | None,
    unattended: bool,
    report: tuple[Path, ...],
    record: Path | None,
    **given: Any,
) -> None:
    """Give an MCP client, over stdio, a browser whose every output is masked."""
    if not find_spec("mcp") or not find_spec("mcp_types"):
        message = 'this needs version 2 of the MCP SDK: pip install "maskagent[mcp]"'
        raise MaskAgentError(message, "invalid_option")
    from .._mcp.browser import MaskedBrowser
    from .._mcp.server import serve

    setup = take_browser_setup(given)
    options = guard_options(given)
    detection = {
        key: options.pop(key) for key in DetectionOptions.__annotations__ if key in options
    }
    with (
        growing_vault(vault, detection) if vault else nullcontext(Redactor(**detection)) as redactor
    ):
        keep = partial(save_vault, vault, redactor) if vault else lambda: None
        reports = Reports(report)
        browser = MaskedBrowser(options | {"redactor": redactor}, setup, keep, reports)
        browser.may_open_window = not unattended

        async def work() -> None:
            end_in_order_on_sigterm()
            await serve(browser)

        try:
            asyncio.run(work())
        finally:
            reports.close()
            if record and browser.guard:
                save_recording(browser.guard, record)
        if failure := reports.failure():
            raise failure

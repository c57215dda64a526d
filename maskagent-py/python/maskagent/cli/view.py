"""`maskagent view`: prints what a model would see of a page."""

from __future__ import annotations

import asyncio
from pathlib import Path
from typing import Any

import click

from .. import AsyncGuard, MaskAgentError
from .._files import write_private
from .._opening import as_url, open_page
from .browser import browser_flags, take_browser_setup
from .inputs import load_data, options_from, page_flags
from .terminal import note, printable, summary


@click.command()
@click.argument("url")
@click.option("--full", is_flag=True, help="The whole page, not only what is near the top.")
@click.option(
    "--screenshot", type=click.Path(dir_okay=False, path_type=Path), help="Save a masked PNG."
)
@click.option("--mark-refs", is_flag=True, help="Tag each control in the screenshot.")
@page_flags
@browser_flags
def view(
    url: str,
    full: bool,
    screenshot: Path | None,
    mark_refs: bool,
    show_pictures: bool,
    data: tuple[str, ...],
    data_file: Path | None,
    options_file: Path | None,
    detector: object,
    budget: int | None,
    **given: Any,
) -> None:
    """Print what a model would see of URL, or of a local file. It needs no model."""
    options = {**options_from(options_file), "data": load_data(data, data_file)}
    options |= {"show_pictures": show_pictures, "detector": detector}
    browser = take_browser_setup(given)
    if full or budget is not None:
        options["budget"] = None if full else budget

    async def observe() -> None:
        async with open_page(as_url(url), browser) as page:
            guard = AsyncGuard(page, **options, **given)
            seen = await guard.observe(screenshot is not None, mark_refs=mark_refs, full_page=full)
            click.echo(printable(seen.text))
            note(summary(guard.masked))
            if screenshot and not seen.screenshot:
                raise MaskAgentError("the screenshot is withheld, for the reason above", "limit")
            if screenshot and seen.screenshot:
                write_private(screenshot, seen.screenshot)

    asyncio.run(observe())

"""`maskagent view`: prints what a model would see of a page."""

from __future__ import annotations

import asyncio
from pathlib import Path

import click

from .. import AsyncGuard, MaskAgentError
from .._files import write_private
from .._launch import as_url, open_page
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
    headed: bool,
    cdp: str | None,
) -> None:
    """Print what a model would see of URL, or of a local file. It needs no model."""
    options = {**options_from(options_file), "data": load_data(data, data_file)}
    options |= {"show_pictures": show_pictures, "detector": detector}
    if full:
        options["budget"] = None

    async def observe() -> None:
        async with open_page(as_url(url), headed, cdp) as page:
            guard = AsyncGuard(page, **options)
            seen = await guard.observe(screenshot is not None, mark_refs=mark_refs, full_page=full)
            click.echo(printable(seen.text))
            note(summary(guard.masked))
            if screenshot and not seen.screenshot:
                raise MaskAgentError("the screenshot is withheld, for the reason above", "limit")
            if screenshot and seen.screenshot:
                write_private(screenshot, seen.screenshot)

    asyncio.run(observe())

from __future__ import annotations

import asyncio
from pathlib import Path

import click

from .. import AsyncGuard
from .._launch import as_url, open_page
from .inputs import load_data, options_from, page_flags
from .terminal import note, printable, summary


@click.command()
@click.argument("url")
@click.option("--full", is_flag=True, help="The whole page, not only what is near the top.")
@page_flags
def view(
    url: str,
    full: bool,
    data: tuple[str, ...],
    data_file: Path | None,
    options_file: Path | None,
    headed: bool,
    cdp: str | None,
) -> None:
    """Print what a model would see of URL, or of a local file. It needs no model."""
    options = {**options_from(options_file), "data": load_data(data, data_file)}
    if full:
        options["budget"] = None

    async def observe() -> None:
        async with open_page(as_url(url), headed, cdp) as page:
            guard = AsyncGuard(page, **options)
            click.echo(printable((await guard.observe()).text))
            note(summary(guard.masked))

    asyncio.run(observe())

"""`maskagent report`: turns an audit log into HTML."""

from __future__ import annotations

from pathlib import Path

import click

from .. import MaskAgentError, render_report
from .._decoding import read_text
from .inputs import FILE


@click.command()
@click.argument("log", type=FILE)
def report(log: Path) -> None:
    """Print the HTML report of an audit LOG, also of a run that was killed."""
    text = read_text(log)
    try:
        click.echo(render_report(text).encode(), nl=False)
    except MaskAgentError as error:
        raise MaskAgentError(f"{log}: {error}", error.kind) from None

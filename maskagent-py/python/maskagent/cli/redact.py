"""`maskagent redact` and `maskagent restore`: take personal data out of files, and put it back."""

from __future__ import annotations

import sys
from contextlib import nullcontext
from pathlib import Path

import click

from .. import MaskAgentError, Redactor
from .._files import replacing
from .converting import Converter
from .inputs import FILE, F, flags, options_flag, options_from, pair
from .vault import VAULT, growing_vault, load_vault


def file_flags(function: F) -> F:
    formats = click.Choice(["text", "csv", "markdown", "html", "json", "mail"])
    return flags(
        click.argument("file", default="-"),
        click.option(
            "-o",
            "--output",
            type=click.Path(path_type=Path),
            help="The file to write, or for a folder the new folder.",
        ),
        click.option(
            "--format",
            "form",
            type=formats,
            help="How to read it. By default, as its ending or content says.",
        ),
    )(function)


@click.command()
@file_flags
@click.option(
    "--vault",
    type=VAULT,
    help="Write placeholders such as [EMAIL_1], and keep their values in this file, "
    "encrypted with MASKAGENT_VAULT_KEY.",
)
@click.option(
    "--column",
    multiple=True,
    metavar="HEADING=KIND|keep",
    help="Hide all of a column as this kind, or keep it as it is.",
)
@options_flag
def redact(
    file: str,
    output: Path | None,
    form: str | None,
    vault: Path | None,
    column: tuple[str, ...],
    options_file: Path | None,
    detector: object,
) -> None:
    """Copy FILE, a folder or standard input, with labels such as [EMAIL] for personal data. Every
    other byte stays as it was. A picture gets black boxes, and loses its metadata."""
    options = {**options_from(options_file), "detector": detector}
    columns = dict(pair(text, "--column") for text in column)
    _check_apart(vault, output)
    with growing_vault(vault, options) if vault else nullcontext(Redactor(**options)) as redactor:
        _convert(Converter(redactor, "mask" if vault else "redact", form, columns), file, output)


@click.command()
@file_flags
@click.option("--vault", type=FILE, required=True, help="The file that `redact --vault` wrote.")
def restore(file: str, output: Path | None, form: str | None, vault: Path) -> None:
    """Copy FILE, a folder or standard input, with the values of a vault for its placeholders."""
    _check_apart(vault, output)
    converter = Converter(load_vault(vault, {}), "restore", form, {})
    _convert(converter, file, output)
    if unknown := ", ".join(sorted(converter.unknown_placeholders)[:5]):
        message = f"{vault} never issued {unknown}, which stay as they are: is it the right vault?"
        raise MaskAgentError(message, "unknown_placeholder")


def _check_apart(vault: Path | None, output: Path | None) -> None:
    if vault and output and vault.resolve() == output.resolve():
        raise click.UsageError("--output would overwrite the vault.")


def _convert(converter: Converter, file: str, output: Path | None) -> None:
    if file != "-" and Path(file).is_dir():
        if not output:
            raise click.UsageError("A folder needs --output FOLDER.")
        left_out = converter.folder(Path(file), output)
        converter.check_columns("any file")
        if left_out:
            raise MaskAgentError(f"files that were left out: {left_out}", "invalid_option")
        return
    name = "the input" if file == "-" else file
    with (
        nullcontext(sys.stdin.buffer) if file == "-" else open(file, "rb") as source,
        replacing(output) if output else nullcontext(sys.stdout.buffer) as target,
    ):
        for piece in converter.pieces(source, name):
            converter.check_columns(name)
            target.write(piece)
        target.flush()

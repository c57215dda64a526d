"""`maskagent redact` and `maskagent restore`: take personal data out of files, and put it back."""

from __future__ import annotations

import signal
import sys
from contextlib import nullcontext
from functools import partial
from pathlib import Path

import click

from .. import MaskAgentError, Redactor
from .._files import replacing
from .converting import Converter
from .inputs import FILE, F, flags, options_flag, options_from, pair
from .progress import Progress
from .reading import chunks_and_pauses, chunks_of
from .vault import VAULT, growing_vault, load_vault, save_vault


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
        mode = "mask" if vault else "redact"
        converter = Converter(redactor, mode, form, columns, _progress(output))
        # A command that follows a log ends by being killed, and its values must not be lost then.
        if vault:
            signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
            converter.on_pause = partial(save_vault, vault, redactor)
        _convert(converter, file, output)


@click.command()
@file_flags
@click.option("--vault", type=FILE, required=True, help="The file that `redact --vault` wrote.")
def restore(file: str, output: Path | None, form: str | None, vault: Path) -> None:
    """Copy FILE, a folder or standard input, with the values of a vault for its placeholders."""
    _check_apart(vault, output)
    converter = Converter(load_vault(vault, {}), "restore", form, {}, _progress(output))
    _convert(converter, file, output)
    if unknown := ", ".join(sorted(converter.unknown_placeholders)[:5]):
        message = f"{vault} never issued {unknown}, which stay as they are: is it the right vault?"
        raise MaskAgentError(message, "unknown_placeholder")


def _check_apart(vault: Path | None, output: Path | None) -> None:
    if vault and output and vault.resolve() == output.resolve():
        raise click.UsageError("--output would overwrite the vault.")


def _progress(output: Path | None) -> Progress:
    return Progress(is_wanted=output is not None or not sys.stdout.isatty())


def _convert(converter: Converter, file: str, output: Path | None) -> None:
    try:
        if file != "-" and Path(file).is_dir():
            _convert_folder(converter, Path(file), output)
        else:
            _convert_file(converter, file, output)
    finally:
        converter.progress.clear()


def _convert_folder(converter: Converter, folder: Path, output: Path | None) -> None:
    if not output:
        raise click.UsageError("A folder needs --output FOLDER.")
    left_out = converter.folder(folder, output)
    converter.check_columns("any file")
    if left_out:
        raise MaskAgentError(f"files that were left out: {left_out}", "invalid_option")


def _convert_file(converter: Converter, file: str, output: Path | None) -> None:
    name = "the input" if file == "-" else file
    with (
        nullcontext(sys.stdin.buffer) if file == "-" else open(file, "rb") as source,
        replacing(output) if output else nullcontext(sys.stdout.buffer) as target,
    ):
        converter.progress.begin("Writing", None if file == "-" else Path(file).stat().st_size)
        # Nobody sees the lines of --output early, and a `--column` is checked against all headings.
        is_live = not output and not converter.columns
        chunks = chunks_and_pauses(source) if is_live else chunks_of(source)
        for piece in converter.pieces(chunks, name):
            converter.check_columns(name)
            target.write(piece)
            target.flush()

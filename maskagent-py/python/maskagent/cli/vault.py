"""The file that `--vault` names, and `maskagent key`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from .. import MaskAgentError, Redactor, generate_key
from .._files import check_writable, locked, write_private
from .terminal import note

VAULT = click.Path(dir_okay=False, path_type=Path)


@click.command()
def key() -> None:
    """Print a new random key, for the environment variable MASKAGENT_VAULT_KEY."""
    click.echo(generate_key())


def load_vault(path: Path, options: dict[str, Any]) -> Redactor:
    try:
        return Redactor.load(path.read_bytes(), **options)
    except MaskAgentError as error:
        raise MaskAgentError(f"{path}: {error}", error.kind) from None


def save_vault(path: Path, redactor: Redactor) -> None:
    write_private(path, redactor.save())


@contextmanager
def growing_vault(path: Path, options: dict[str, Any]) -> Iterator[Redactor]:
    """The vault in a file, new or not. Two commands that added to it at once would give one
    placeholder to two values, so the second waits."""
    check_writable(path)
    with locked(path, lambda: note(f"Waiting for another command that uses {path}.")):
        redactor = load_vault(path, options) if path.exists() else Redactor(**options)
        # A missing key must come to light before any placeholder is given out.
        save_vault(path, redactor)
        try:
            yield redactor
        finally:
            save_vault(path, redactor)

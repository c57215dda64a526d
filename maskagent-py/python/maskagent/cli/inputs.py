"""The flags that several commands share, and the files that they name."""

from __future__ import annotations

import pkgutil
import re
from collections.abc import Callable
from io import StringIO
from pathlib import Path
from typing import Any, TypeVar

import click
from dotenv.parser import parse_stream

from .. import MaskAgentError, load_options
from .._decoding import read_json, read_text
from .._models import PROVIDERS
from ..detectors import TokenClassifier

F = TypeVar("F", bound=Callable[..., Any])

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def flags(*decorators: Callable[[F], F]) -> Callable[[F], F]:
    def apply(function: F) -> F:
        for flag in reversed(decorators):
            function = flag(function)
        return function

    return apply


def _load_detector(_context: click.Context, _flag: click.Parameter, name: str | None) -> object:
    if name is None:
        return None
    if not re.fullmatch(r"[\w.]+:[\w.]+", name):
        return TokenClassifier(name)
    try:
        return pkgutil.resolve_name(name)
    except (ImportError, AttributeError) as error:
        raise click.BadParameter(
            f"{error}. The module must be installed, or on PYTHONPATH"
        ) from None


def options_flag(function: F) -> F:
    function = click.option(
        "--detector",
        metavar="MODEL|MODULE:FUNCTION",
        callback=_load_detector,
        help="A further detector: a model on Hugging Face, or a Python function.",
    )(function)
    text = "A JSON file of detection options."
    return click.option("--options", "options_file", type=FILE, help=text)(function)


def server_flags(function: F) -> F:
    return flags(
        click.option(
            "--provider",
            type=click.Choice(list(PROVIDERS)),
            default="ollama",
            help="The server's wire format.",
        ),
        click.option("--model", help="The model. By default, a suitable installed one."),
        click.option("--base-url", metavar="URL", help="The model server's address."),
        click.option(
            "--allow-remote", is_flag=True, help="Allow the provider's own server or cloud."
        ),
    )(function)


def page_flags(function: F) -> F:
    return flags(
        click.option("--data", multiple=True, metavar="KEY=VALUE", help="A value of yours."),
        click.option("--data-file", type=FILE, help="Your values: JSON, or KEY=VALUE lines."),
        options_flag,
        click.option("--show-pictures", is_flag=True, help="Do not cover pictures in screenshots."),
        click.option(
            "--budget", type=int, metavar="BYTES", help="A view's size, 12000 by default."
        ),
    )(function)


def pair(text: str, where: str) -> tuple[str, str]:
    key, sign, value = text.partition("=")
    if not sign or not key.strip():
        raise MaskAgentError(f"{where} is not in the form KEY=VALUE", "invalid_option")
    return key.strip(), value


def _dotenv(text: str, path: Path) -> dict[str, str]:
    """Through the parser itself, since `dotenv_values` skips a line that it cannot read."""
    data = {}
    for entry in parse_stream(StringIO(text)):
        source = entry.original.string
        blank = source[: len(source) - len(source.lstrip())]
        number = entry.original.line + blank.count("\n")
        if entry.error and "=" in source:
            # A key such as "first name" needs quotes in the library's grammar.
            key, _, rest = source.partition("=")
            entry = next(parse_stream(StringIO(f"'{key.strip()}'={rest}")))
        if entry.error or (entry.key and entry.value is None):
            message = f'line {number} of {path} is not in the form KEY=VALUE or KEY="VALUE"'
            raise MaskAgentError(message, "invalid_option")
        if entry.key and entry.value is not None:
            data[entry.key] = entry.value
    return data


def load_data(pairs: tuple[str, ...], path: Path | None) -> dict[str, Any]:
    data: dict[str, Any] = {}
    text = read_text(path) if path else ""
    if path and (path.suffix == ".json" or text.lstrip().startswith(("{", "["))):
        data = read_json(path, text)
    elif path:
        data.update(_dotenv(text, path))
    data.update(pair(text, f"--data number {n}") for n, text in enumerate(pairs, 1))
    return data


def options_from(path: Path | None) -> dict[str, Any]:
    return dict(load_options(path)) if path else {}

"""Writes a run's audit log, and the report that the core makes of it."""

from __future__ import annotations

import json
import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from . import _native
from ._errors import MaskAgentError

Paths = str | os.PathLike[str] | Sequence[str | os.PathLike[str]] | None
Audit = Callable[[dict[str, Any]], None]


def render_report(log: str) -> str:
    """A self-contained HTML report from the JSON Lines of an audit log."""
    return _native.report(log)


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


@contextmanager
def reporting(paths: Paths) -> Iterator[Audit | None]:
    """A `.jsonl` file gets each entry at once, and any other the HTML report at the end."""
    given = [paths] if isinstance(paths, str | os.PathLike) else paths or []
    lines: list[str] = []
    with ExitStack() as stack:
        try:
            files = {
                path: stack.enter_context(open(path, "w", encoding="utf-8", opener=_private))
                for path in map(Path, given)
            }
        except OSError as error:
            message = f"the report {error.filename} cannot be written: {error.strerror}"
            raise MaskAgentError(message, "invalid_option") from None
        logs = [file for path, file in files.items() if path.suffix.lower() == ".jsonl"]
        pages = [file for file in files.values() if file not in logs]

        def audit(entry: dict[str, Any]) -> None:
            line = json.dumps({**entry, "time": time.time_ns() // 1_000_000}) + "\n"
            lines.extend([line] if pages else [])
            for log in logs:
                print(line, end="", file=log, flush=True)

        try:
            yield audit if files else None
        finally:
            for page in pages if lines else ():
                page.write(render_report("".join(lines)))

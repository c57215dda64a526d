"""Writes a run's audit log, and the report that the core makes of it."""

from __future__ import annotations

import json
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

from . import _native
from ._errors import MaskAgentError
from ._files import check_writable, naming, start_private, write_private
from ._types import Result

Paths = str | os.PathLike[str] | Sequence[str | os.PathLike[str]] | None


def render_report(log: str) -> str:
    """A self-contained HTML report from the JSON Lines of an audit log."""
    return _native.report(log)


class Reports:
    """A `.jsonl` file gets each entry at once, and any other the HTML report at the end.

    A file that fails once the run has begun does not stop it: the form may have been sent by then,
    and the answer must not be lost. The failure goes into the result.
    """

    def __init__(self, paths: Paths = None) -> None:
        given = [paths] if isinstance(paths, str | os.PathLike) else paths or []
        self.paths = [Path(path) for path in given]
        for path in self.paths:
            try:
                check_writable(path)
            except MaskAgentError as error:
                raise MaskAgentError(f"the report {error}", "invalid_option") from None
        self._pages = [path for path in self.paths if path.suffix.lower() != ".jsonl"]
        self._has_begun = False
        self._logs: dict[Path, BinaryIO] = {}
        self._lines: list[str] = []
        self._failures: dict[Path, str] = {}

    def add(self, entry: dict[str, Any]) -> None:
        line = json.dumps({**entry, "time": time.time_ns() // 1_000_000}) + "\n"
        if not self._has_begun:
            self._has_begun = True
            for path in self.paths:
                if path not in self._pages:
                    self._logs[path] = start_private(path, line.encode())
        else:
            self._append(line)
        if self._pages:
            self._lines.append(line)

    def _append(self, line: str) -> None:
        for path, log in self._logs.items():
            if path not in self._failures:
                with self._noting_failure(path):
                    log.write(line.encode())
                    log.flush()

    def close(self) -> None:
        for path, log in self._logs.items():
            with self._noting_failure(path):
                log.close()
        if self._lines:
            page = render_report("".join(self._lines)).encode()
            for path in self._pages:
                with self._noting_failure(path):
                    write_private(path, page)

    @contextmanager
    def _noting_failure(self, path: Path) -> Iterator[None]:
        try:
            with naming(path):
                yield
        except MaskAgentError as error:
            self._failures.setdefault(path, f"the report {error}")

    def failure(self) -> MaskAgentError | None:
        """It names each file that could not be written."""
        messages = self._failures.values()
        return MaskAgentError("; ".join(messages), "file") if messages else None

    def with_failures(self, result: Result) -> Result:
        """The result, whose error also names each file that could not be written."""
        failure = self.failure()
        if failure and result.error:
            failure = MaskAgentError(f"{result.error.message}; {failure}", result.error.kind)
        return replace(result, error=failure) if failure else result

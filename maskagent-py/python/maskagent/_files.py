"""Writes files that only the user can read, and that are either whole or as they were before."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from ._errors import MaskAgentError


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """The system's error for a full disk names no file."""
    try:
        yield
    except OSError as error:
        raise MaskAgentError(f"{path} cannot be written: {error.strerror}", "file") from None


def _is_special(path: Path) -> bool:
    """A device or a pipe, such as /dev/stdout, must be written to and not replaced."""
    return path.exists() and not path.is_file()


def check_writable(path: Path) -> None:
    """Fails now, and not after a run, if the file's folder is missing or closed to the user."""
    with naming(path):
        if path.is_dir():
            raise IsADirectoryError(0, "it is a folder")
        if not _is_special(path):
            tempfile.TemporaryFile(dir=path.resolve().parent).close()


def write_private(path: Path, content: bytes) -> None:
    with naming(path):
        if _is_special(path):
            path.write_bytes(content)
            return
        target = path.resolve()
        descriptor, draft = tempfile.mkstemp(dir=target.parent, prefix=".maskagent-")
        try:
            with open(descriptor, "wb") as file:
                file.write(content)
                file.flush()
                os.fsync(descriptor)
            os.replace(draft, target)
        finally:
            Path(draft).unlink(missing_ok=True)


def start_private(path: Path, first: bytes) -> BinaryIO:
    """A file to append to, which takes the place of the old one once it holds `first`."""
    with naming(path):
        if _is_special(path):
            file = path.open("wb")
            file.write(first)
            file.flush()
            return file
        write_private(path, first)
        return path.open("ab")


def make_folder(path: Path) -> Path:
    """Returns its whole path."""
    with naming(path):
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path.absolute()


def move_unless_taken(source: str, target: str) -> bool:
    if os.path.lexists(target):
        return False
    try:
        os.rename(source, target)
    except OSError:
        raise MaskAgentError("the file could not be moved", "tool") from None
    return True

"""Writes files that only the user can read, and that are either whole or as they were before."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock, Timeout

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


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A new file, which takes the place of the old one unless an exception cuts it short."""
    with naming(path):
        if _is_special(path):
            with path.open("wb") as special:
                yield special
            return
        target = path.resolve()
        descriptor, draft = tempfile.mkstemp(dir=target.parent, prefix=".maskagent-")
        try:
            with open(descriptor, "wb") as file:
                yield file
                file.flush()
                os.fsync(descriptor)
            os.replace(draft, target)
        finally:
            Path(draft).unlink(missing_ok=True)


def write_private(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


@contextmanager
def locked(path: Path, on_wait: Callable[[], object]) -> Iterator[None]:
    """Lets one process at a time work with a file. The lock is a file beside it."""
    lock = FileLock(f"{path.resolve()}.lock", mode=0o600)
    with naming(path):
        try:
            lock.acquire(blocking=False)
        except Timeout:
            on_wait()
            lock.acquire()
    try:
        yield
    finally:
        lock.release()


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

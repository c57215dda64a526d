"""Lets a piece of work reach a good place to stop, even if the command is killed."""

from __future__ import annotations

import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

# How long the work may go on after it was told to stop, in seconds.
GRACE = 30


@contextmanager
def sheltered() -> Iterator[threading.Event]:
    """Yields an event that is set when the work should stop.

    Where the system can fork, the work goes on in a process of its own, in a session that a signal
    to the command's process group does not reach. The command only waits, and passes signals on.
    """
    stop = threading.Event()
    if sys.platform != "win32":
        command = os.getpid()
        if worker := os.fork():
            _wait_for(worker)
        os.setsid()
        threading.Thread(target=_watch, args=(command, stop), daemon=True).start()

    def on_signal(*_: object) -> None:
        if stop.is_set():
            raise KeyboardInterrupt
        stop.set()

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, on_signal)
    yield stop


def _wait_for(worker: int) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: os.kill(worker, signal.SIGINT))
    code = os.waitstatus_to_exitcode(os.waitpid(worker, 0)[1])
    os._exit(code if code >= 0 else 128 - code)


def _watch(command: int, stop: threading.Event) -> None:
    while os.getppid() == command:
        time.sleep(0.05)
    stop.set()
    time.sleep(GRACE)
    os.killpg(0, signal.SIGKILL)

"""Serves applications of WebArena-Infinity on loopback, and judges tasks with their verifiers."""

from __future__ import annotations

import json
import mimetypes
import runpy
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import demo_site

NAMES = [
    "gmail",
    "elation-clinical-records",
    "gitlab-plan-and-track",
    "paypal-my-wallet",
    "xero-invoicing",
]


@dataclass
class Application:
    folder: Path
    url: str = ""
    # What the page last sent to /api/state.
    state: bytes = b"{}"

    def respond(self, method: str, path: str, body: bytes) -> tuple[int, str, bytes]:
        if path == "/api/state":
            if method != "GET":
                self.state = body
            return 200, "application/json", self.state
        file = self.folder / (path.split("?")[0].lstrip("/") or "index.html")
        if file.suffix not in (".html", ".css", ".js") or ".." in path or not file.is_file():
            return 404, "text/plain", b""
        return 200, f"{mimetypes.guess_type(file)[0]}; charset=utf-8", file.read_bytes()

    def task(self, name: str) -> dict[str, str]:
        tasks: list[dict[str, str]] = json.loads((self.folder / "real-tasks.json").read_text())
        return next(task for task in tasks if task["id"] == name)

    def verify(self, name: str) -> tuple[bool, str]:
        verify = runpy.run_path(str(self.folder / self.task(name)["verify"]))["verify"]
        is_won, reason = verify(self.url)
        return is_won, reason


@contextmanager
def serve(folder: Path) -> Iterator[Application]:
    application = Application(folder)
    with demo_site.serve(application.respond) as application.url:
        yield application

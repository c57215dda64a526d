"""Serves MiniWoB++, and starts and scores its episodes."""

from __future__ import annotations

import mimetypes
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple, dataclass
from pathlib import Path

import demo_site
from maskagent._launch import find_chromium
from playwright.sync_api import Browser, Page, sync_playwright
from tools import CACHE, MissingToolError, say

PACKAGE = "miniwob==1.1.0"
HIDDEN = "#reward-display, #click-canvas, #sync-task-cover { display: none !important }"
START = """seed => {
    Math.seedrandom(seed);
    core.EPISODE_MAX_TIME = 3600000;
    core.startEpisodeReal();
}"""


def pages() -> Path:
    """The folder of the task pages. Only they are needed of the package."""
    folder = CACHE / "miniwob"
    if not folder.exists():
        say(f"Downloading {PACKAGE} from PyPI")
        command = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", PACKAGE]
        subprocess.run([*command, "--target", str(folder)], check=True)
    return folder / "miniwob/html"


@dataclass(frozen=True)
class Tally:
    wins: int = 0
    steps: int = 0
    calls: int = 0
    prompt_tokens: int = 0
    reply_tokens: int = 0

    def __add__(self, other: Tally) -> Tally:
        return Tally(*map(sum, zip(astuple(self), astuple(other), strict=True)))


@dataclass(frozen=True)
class Episode:
    page: Page
    goal: str

    def is_over(self) -> bool:
        return bool(self.page.evaluate("self.WOB_DONE_GLOBAL ?? true"))

    def is_won(self) -> bool:
        """Only the full reward counts."""
        return bool(self.page.evaluate("self.WOB_RAW_REWARD_GLOBAL >= 1"))


@dataclass(frozen=True)
class Arena:
    browser: Browser
    url: str

    @contextmanager
    def episode(self, task: str, seed: int) -> Iterator[Episode]:
        with self.browser.new_context() as context:
            page = context.new_page()
            page.goto(f"{self.url}/miniwob/{task}.html")
            page.add_style_tag(content=HIDDEN)
            page.evaluate(START, seed)
            page.wait_for_function("WOB_TASK_READY")
            # Icons have no size until their pictures have come.
            page.wait_for_timeout(200)
            goal = page.evaluate("core.getUtterance()")
            yield Episode(page, goal if isinstance(goal, str) else goal["utterance"])


@contextmanager
def arena(tasks: list[str]) -> Iterator[Arena]:
    root = pages().resolve()
    if unknown := [task for task in tasks if not (root / f"miniwob/{task}.html").is_file()]:
        raise MissingToolError(f"MiniWoB++ has no task {', '.join(unknown)}")

    def respond(method: str, path: str, body: bytes) -> tuple[int, str, bytes]:
        file = (root / path.split("?")[0].lstrip("/")).resolve()
        if not file.is_relative_to(root) or not file.is_file():
            return 404, "text/plain", b""
        kind = mimetypes.guess_type(file)[0] or "text/plain"
        return 200, f"{kind}; charset=utf-8", file.read_bytes()

    with demo_site.serve(respond) as url, sync_playwright() as playwright:
        yield Arena(playwright.chromium.launch(executable_path=find_chromium()), url)

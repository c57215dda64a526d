"""Finds and starts Chromium, for the commands. The classes take the user's own page instead."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from ._errors import MaskAgentError
from ._redactor import Redactor

if TYPE_CHECKING:
    from playwright.async_api import Browser, Playwright

Started = TypeVar("Started")

INSTALL_ADVICE = (
    "Install Chrome or Chromium (Debian: sudo apt-get install chromium), or run: "
    "python -m playwright install chromium, or set MASKAGENT_CHROMIUM to its path"
)
_PROGRAMS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
)
# On Windows, Chrome installs under one of these folders: for all users, as 32-bit, or for one user.
_WINDOWS_FOLDERS = ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")
_WINDOWS_PROGRAMS = (
    "Google/Chrome/Application/chrome.exe",
    "Chromium/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
)


def find_chromium() -> str | None:
    """The path of an installed browser. Without one, Playwright's own build is tried."""
    folders = [os.environ[name] for name in _WINDOWS_FOLDERS if name in os.environ]
    on_windows = [str(Path(folder, name)) for name in _WINDOWS_PROGRAMS for folder in folders]
    installed = filter(None, map(shutil.which, [*_PROGRAMS, *on_windows]))
    return os.environ.get("MASKAGENT_CHROMIUM") or next(installed, None)


def first_line(message: str) -> str:
    # The rest of a driver's message is its log. Even this line may quote a URL with a token in it.
    line = message.splitlines()[0].split(": ", 1)[-1].split(" at ")[0]
    return Redactor().redact(line)


async def start_chromium(
    playwright: Playwright, start: Callable[..., Awaitable[Started]], headed: bool
) -> Started:
    """With Chromium's sandbox, unless this machine cannot run it."""
    from playwright.async_api import Error

    path = find_chromium()
    if not os.path.exists(path or playwright.chromium.executable_path):
        raise MaskAgentError(f"Chromium was not found. {INSTALL_ADVICE}", "browser")
    start = partial(start, executable_path=path, headless=not headed, handle_sigint=False)
    is_root = sys.platform == "linux" and os.geteuid() == 0
    try:
        if not is_root:
            try:
                return await start(chromium_sandbox=True)
            except Error as error:
                if "sandbox" not in error.message.lower():
                    raise
                print("Chromium's sandbox cannot run here, so it is off.", file=sys.stderr)
        return await start(chromium_sandbox=False)
    except Error as error:
        cause = first_line(error.message)
        if "XServer" in error.message:
            cause = "--headed needs a display"
        elif "ProcessSingleton" in error.message:
            cause = "another browser is using the folder of --profile"
        raise MaskAgentError(f"Chromium did not start: {cause}", "browser") from None


async def launch(playwright: Playwright, headed: bool = False) -> Browser:
    return await start_chromium(playwright, playwright.chromium.launch, headed)

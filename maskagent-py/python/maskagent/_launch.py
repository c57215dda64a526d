"""Finds and starts Chromium, for the commands. The classes take the user's own page instead."""

from __future__ import annotations

import os
import shutil
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ._errors import MaskAgentError
from ._redactor import Redactor

if TYPE_CHECKING:
    from playwright.async_api import Browser, Page, Playwright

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
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
)


def find_chromium() -> str | None:
    """The path of an installed browser. Without one, Playwright's own build is tried."""
    return os.environ.get("MASKAGENT_CHROMIUM") or next(
        filter(None, map(shutil.which, _PROGRAMS)), None
    )


def as_url(address: str) -> str:
    """A URL for what a person types: a URL, a file's path, or a host name."""
    if os.path.exists(address):
        return Path(address).resolve().as_uri()
    if "://" in address or address.startswith(("about:", "data:")):
        return address
    if address.startswith((".", "/")) or (
        address.endswith((".html", ".htm")) and "/" not in address
    ):
        raise MaskAgentError(f"there is no file {address}", "invalid_option")
    local = address.startswith(("localhost", "127.", "[::1]"))
    return f"{'http' if local else 'https'}://{address}"


def _first_line(message: str) -> str:
    # The rest of a driver's message is its log. Even this line may quote a URL with a token in it.
    line = message.splitlines()[0].split(": ", 1)[-1].split(" at ")[0]
    return Redactor().redact(line)


async def launch(playwright: Playwright, headed: bool = False) -> Browser:
    from playwright.async_api import Error

    path = find_chromium()
    if not os.path.exists(path or playwright.chromium.executable_path):
        raise MaskAgentError(f"Chromium was not found. {INSTALL_ADVICE}", "browser")
    try:
        return await playwright.chromium.launch(
            executable_path=path, headless=not headed, handle_sigint=False
        )
    except Error as error:
        cause = "--headed needs a display" if "XServer" in error.message else None
        message = f"Chromium did not start: {cause or _first_line(error.message)}"
        raise MaskAgentError(message, "browser") from None


async def go_to(page: Page, url: str) -> None:
    """Loads the address anew, also where a browser would only scroll to its fragment."""
    from playwright.async_api import Error

    try:
        if await page.goto(url) is None:
            await page.reload()
    except Error as error:
        raise MaskAgentError(
            f"could not open the page: {_first_line(error.message)}", "browser"
        ) from None


@asynccontextmanager
async def open_page(url: str | None, headed: bool, cdp: str | None) -> AsyncIterator[Page]:
    """A page at `url`. With `cdp` it is in a running Chrome, and without `url` its last tab."""
    from playwright.async_api import Error, async_playwright

    async with async_playwright() as playwright, AsyncExitStack() as cleanup:
        action = "connect to Chrome"
        try:
            if cdp:
                context = (await playwright.chromium.connect_over_cdp(cdp)).contexts[0]
                page = context.pages[-1] if context.pages and not url else await context.new_page()
            else:
                browser = await launch(playwright, headed)
                cleanup.push_async_callback(browser.close)
                page = await browser.new_page()
            action = "open the page"
            if url:
                await page.goto(url, wait_until="domcontentloaded")
        except Error as error:
            message = f"could not {action}: {_first_line(error.message)}"
            raise MaskAgentError(message, "browser") from None
        if url:
            # Many pages draw themselves after loading, and some never stop loading.
            with suppress(Error):
                await page.wait_for_load_state("networkidle", timeout=3000)
        yield page

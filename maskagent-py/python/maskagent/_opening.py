"""Opens the page that a command works on, in a browser of its own or in a running one."""

from __future__ import annotations

import asyncio
import json
import os
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote, urlsplit

from ._decoding import read_json
from ._errors import MaskAgentError
from ._files import check_writable, make_folder, write_private
from ._firefox.tab import FirefoxTab
from ._launch import first_line, launch, start_chromium

if TYPE_CHECKING:
    from playwright.async_api import BrowserContext, Page, Playwright

# How long a new page is given to end its requests.
QUIET_SECONDS = 3


@dataclass(frozen=True)
class BrowserSetup:
    """The browser that a command works in: a running one at `cdp`, or else one of its own."""

    browser: str = "chromium"
    headed: bool = False
    cdp: str | None = None
    tab: str | None = None
    profile: Path | None = None
    storage_state: Path | None = None
    viewport: tuple[int, int] | None = None
    proxy: str | None = None

    @property
    def debugging_port(self) -> int | None:
        return urlsplit(self.cdp).port if self.cdp else None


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


def _context_options(setup: BrowserSetup) -> dict[str, Any]:
    options: dict[str, Any] = {}
    if setup.viewport:
        options["viewport"] = dict(zip(("width", "height"), setup.viewport, strict=True))
    if setup.proxy:
        address = urlsplit(setup.proxy)
        options["proxy"] = {"server": f"{address.scheme}://{address.netloc.rpartition('@')[2]}"}
        if address.username:
            options["proxy"]["username"] = unquote(address.username)
            options["proxy"]["password"] = unquote(address.password or "")
    return options


async def _save_state(context: BrowserContext, path: Path) -> None:
    from playwright.async_api import Error

    # A browser that has crashed leaves the file as it was.
    with suppress(Error):
        write_private(path, json.dumps(await context.storage_state()).encode())


async def _in_own_browser(
    playwright: Playwright, setup: BrowserSetup, cleanup: AsyncExitStack
) -> Page:
    options = _context_options(setup)
    if setup.profile:
        folder = make_folder(setup.profile)
        start = partial(playwright.chromium.launch_persistent_context, folder, **options)
        context = await start_chromium(playwright, start, setup.headed)
        cleanup.push_async_callback(context.close)
        return context.pages[0] if context.pages else await context.new_page()
    if setup.storage_state:
        check_writable(setup.storage_state)
        if setup.storage_state.exists():
            options["storage_state"] = _read_state(setup.storage_state)
    browser = await launch(playwright, setup.headed)
    cleanup.push_async_callback(browser.close)
    context = await browser.new_context(**options)
    if setup.storage_state:
        cleanup.push_async_callback(_save_state, context, setup.storage_state)
    return await context.new_page()


def _read_state(path: Path) -> dict[str, Any]:
    """Any other file is refused, since it would be overwritten at the end."""
    state = read_json(path)
    if state and not {"cookies", "origins"} & state.keys():
        raise MaskAgentError(f"{path} is not a storage state: it has no cookies", "invalid_option")
    return state


async def _in_running_browser(playwright: Playwright, address: str, tab: str | None) -> Page:
    # With its defaults, Playwright would divert the user's downloads and restyle their pages.
    browser = await playwright.chromium.connect_over_cdp(address, no_defaults=True)
    context = browser.contexts[0]
    if tab is None:
        return await context.new_page()
    named = [page for page in context.pages if tab.lower() in page.url.lower()]
    if len(named) != 1:
        message = f"--tab must be part of one tab's address, and it is part of {len(named)}"
        raise MaskAgentError(message, "invalid_option")
    await named[0].bring_to_front()
    return named[0]


async def _load_in_firefox(tab: FirefoxTab, url: str) -> None:
    try:
        await asyncio.to_thread(tab.load, url)
    except MaskAgentError as error:
        message = f"could not open the page: {first_line(error.message)}"
        raise MaskAgentError(message, "browser") from None


async def go_to(page: Page | FirefoxTab, url: str) -> None:
    """Loads the address anew, also where a browser would only scroll to its fragment."""
    from playwright.async_api import Error

    if isinstance(page, FirefoxTab):
        return await _load_in_firefox(page, url)
    try:
        if await page.goto(url) is None:
            await page.reload()
    except Error as error:
        raise MaskAgentError(
            f"could not open the page: {first_line(error.message)}", "browser"
        ) from None


@asynccontextmanager
async def _open_in_firefox(url: str | None, setup: BrowserSetup) -> AsyncIterator[FirefoxTab]:
    from ._firefox.launch import open_firefox

    with open_firefox(setup.headed, setup.profile, setup.viewport, setup.proxy) as tab:
        if url:
            await _load_in_firefox(tab, url)
            # Many pages draw themselves after loading, and some never stop loading.
            await asyncio.to_thread(tab.session.wait_until_quiet, QUIET_SECONDS)
        yield tab


def open_page(
    url: str | None, setup: BrowserSetup | None = None
) -> AbstractAsyncContextManager[Page | FirefoxTab]:
    setup = setup or BrowserSetup()
    return (_open_in_firefox if setup.browser == "firefox" else open_in_chromium)(url, setup)


@asynccontextmanager
async def open_in_chromium(url: str | None, setup: BrowserSetup) -> AsyncIterator[Page]:
    from playwright.async_api import Error, async_playwright

    async with async_playwright() as playwright, AsyncExitStack() as cleanup:
        action = "connect to Chrome" if setup.cdp else "set up the browser"
        try:
            if setup.cdp:
                page = await _in_running_browser(playwright, setup.cdp, setup.tab)
            else:
                page = await _in_own_browser(playwright, setup, cleanup)
            action = "open the page"
            if url:
                await page.goto(url, wait_until="domcontentloaded")
        except Error as error:
            message = f"could not {action}: {first_line(error.message)}"
            raise MaskAgentError(message, "browser") from None
        if url:
            # Many pages draw themselves after loading, and some never stop loading.
            with suppress(Error):
                await page.wait_for_load_state("networkidle", timeout=QUIET_SECONDS * 1000)
        yield page

"""The flags that say which browser a command works in."""

from __future__ import annotations

import re
from dataclasses import fields
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import click

from .._opening import BrowserSetup
from .inputs import F, flags


def _viewport(_: click.Context, __: click.Parameter, size: str | None) -> tuple[int, int] | None:
    if size is None:
        return None
    found = re.fullmatch(r"\s*([1-9]\d{2,3})\s*[xX×,]\s*([1-9]\d{2,3})\s*", size)
    if not found:
        raise click.BadParameter("write it as 1280x720, with each side from 100 to 9999")
    return int(found[1]), int(found[2])


def _address(_: click.Context, __: click.Parameter, address: str | None) -> str | None:
    """The error quotes nothing, since a proxy's address may hold a password."""
    if address is None:
        return None
    whole = address if "://" in address else f"http://{address}"
    try:
        if urlsplit(whole).hostname and urlsplit(whole).port != 0:
            return whole
    except ValueError:
        pass
    raise click.BadParameter("write it as http://HOST:PORT")


def browser_flags(function: F) -> F:
    return flags(
        click.option(
            "--browser",
            type=click.Choice(["chromium", "firefox"], case_sensitive=False),
            default="chromium",
            show_default=True,
            help="The browser to start.",
        ),
        click.option("--headed", is_flag=True, help="Show the browser's window."),
        click.option(
            "--profile",
            type=click.Path(file_okay=False, path_type=Path),
            help="Keep the browser's profile in this folder, and so stay logged in.",
        ),
        click.option(
            "--storage-state",
            type=click.Path(dir_okay=False, path_type=Path),
            help="Start with this file's cookies and local storage, and save them at the end.",
        ),
        click.option("--viewport", metavar="WxH", callback=_viewport, help="1280x720 by default."),
        click.option("--proxy", metavar="URL", callback=_address, help="A proxy for the browser."),
        click.option(
            "--cdp", metavar="URL", callback=_address, help="Use a running Chrome, in a new tab."
        ),
        click.option("--tab", metavar="TEXT", help="With --cdp, the tab with this in its address."),
    )(function)


def take_browser_setup(given: dict[str, Any]) -> BrowserSetup:
    """Takes the values of `browser_flags` out of `given`, and adds the guard's option for them."""
    setup = BrowserSetup(**{field.name: given.pop(field.name) for field in fields(BrowserSetup)})
    if setup.cdp and (setup.profile or setup.storage_state or setup.viewport or setup.proxy):
        raise click.UsageError(
            "--cdp leaves the browser's settings alone, so it takes no "
            "--profile, --storage-state, --viewport or --proxy."
        )
    if setup.browser == "firefox" and (setup.cdp or setup.storage_state):
        raise click.UsageError("Firefox takes no --cdp or --storage-state. Use --profile.")
    if setup.tab is not None and not setup.cdp:
        raise click.UsageError("--tab needs --cdp.")
    if setup.profile and setup.storage_state:
        raise click.UsageError("Give either --profile or --storage-state.")
    given["debugging_port"] = setup.debugging_port
    return setup

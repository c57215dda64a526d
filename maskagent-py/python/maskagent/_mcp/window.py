"""Asks the person in a window, for a client that has no elicitation.

The window belongs to a browser of its own, with no address and no debugging port, so no tool of the
client's model can read it or click in it.
"""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .._launch import launch

if TYPE_CHECKING:
    from playwright.async_api import Page

Fields = dict[str, dict[str, Any]]
# In seconds. A question that waits longer has no answer.
PATIENCE = 300


def has_display() -> bool:
    displays = (os.environ.get("DISPLAY"), os.environ.get("WAYLAND_DISPLAY"))
    return sys.platform in ("darwin", "win32") or any(displays)


async def ask_in_window(message: str, fields: Fields) -> dict[str, Any] | None:
    """`fields` are as in an elicitation's schema. Returns their values, or None for no answer."""
    from playwright.async_api import async_playwright

    async with async_playwright() as playwright, await launch(playwright, headed=True) as browser:
        page = await browser.new_page(viewport={"width": 560, "height": 400})
        return await ask_on(page, message, fields)


async def ask_on(page: Page, message: str, fields: Fields) -> dict[str, Any] | None:
    from playwright.async_api import Error

    try:
        await page.set_content(Path(__file__).with_name("window.html").read_text(encoding="utf-8"))
        answer: dict[str, Any] | None = await page.evaluate(
            "(given) => ask(...given)", [message, fields, PATIENCE]
        )
    except Error:
        # The person has closed the window.
        return None
    return answer

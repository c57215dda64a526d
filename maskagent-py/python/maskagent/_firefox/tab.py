"""A Firefox tab in the place of a Playwright page, and a guard's connection to it."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from .._errors import MaskAgentError
from .._lockstep import Effect

if TYPE_CHECKING:
    from .session import BidiSession


class FirefoxTab:
    def __init__(self, session: BidiSession, context: str) -> None:
        self.session, self.id = session, context

    def _description(self) -> dict[str, Any]:
        """It is empty once the tab has closed."""
        with suppress(MaskAgentError):
            tree = self.session.send("browsingContext.getTree", {"root": self.id, "maxDepth": 0})
            return dict(tree["contexts"][0])
        return {}

    @property
    def url(self) -> str:
        return str(self._description().get("url", ""))

    def is_closed(self) -> bool:
        return not self._description()

    def load(self, url: str) -> None:
        """Loads the address anew, also where a browser would only scroll to its fragment."""
        only_scrolls = "#" in url and url.partition("#")[0] == self.url.partition("#")[0]
        params = {"context": self.id, "wait": "interactive"}
        self.session.send("browsingContext.navigate", {**params, "url": url})
        if only_scrolls:
            self.session.send("browsingContext.reload", params)


class SyncBidi:
    def __init__(self, page: FirefoxTab) -> None:
        self.page = page

    def handle(self, effect: Effect) -> object:
        session = self.page.session
        session.tab = self.page.id
        match effect["effect"]:
            case "bidi":
                return session.send(effect["method"], effect["params"])
            case "bidi_events":
                return session.take_events()
            case "bidi_tab":
                return self.page.id
        tab = type(self.page)(session, effect["tab"])
        if tab.is_closed():
            raise MaskAgentError("the tab has gone", "browser")
        self.page = tab
        return None

    def release_dialogs(self) -> None:
        self.page.session.dismiss_dialogs()

    def close(self) -> None:
        self.release_dialogs()


class AsyncBidi:
    def __init__(self, page: FirefoxTab) -> None:
        self._sync = SyncBidi(page)

    @property
    def page(self) -> FirefoxTab:
        return self._sync.page

    async def handle(self, effect: Effect) -> object:
        return await asyncio.to_thread(self._sync.handle, effect)

    async def release_dialogs(self) -> None:
        await asyncio.to_thread(self._sync.release_dialogs)

    async def close(self) -> None:
        await self.release_dialogs()

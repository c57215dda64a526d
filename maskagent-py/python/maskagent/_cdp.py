"""Carries out the core's DevTools effects on a Playwright page.

Playwright's own `evaluate` runs among the page's scripts, which could tamper with it. DevTools
gives the page script a world of its own.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

from ._errors import MaskAgentError
from ._lockstep import Effect
from ._native import CDP_EVENTS

if TYPE_CHECKING:
    from playwright import async_api, sync_api

PAGE_TIMEOUT = 30.0
FRAME_TIMEOUT = 5.0


def _timeout(effect: Effect) -> float:
    return FRAME_TIMEOUT if effect["target"] else PAGE_TIMEOUT


class _Connection:
    def __init__(self, page: sync_api.Page | async_api.Page) -> None:
        self._any_page = page
        self._events: deque[dict[str, object]] = deque(maxlen=10_000)
        # By frame id. The page's own session is under None.
        self._sessions: dict[str | None, Any] = {}

    def _adopt(self, session: Any) -> None:
        self._sessions[None] = session
        for method in CDP_EVENTS:
            session.on(method, self._collector(method))

    def _collector(self, method: str) -> Any:
        return lambda params: self._events.append({"method": method, "params": params})

    def _drain(self) -> list[dict[str, object]]:
        return [self._events.popleft() for _ in range(len(self._events))]

    def _send(self, effect: Effect) -> Any:
        if effect["target"] not in self._sessions:
            raise MaskAgentError("the frame has gone", "browser")
        session = self._sessions[effect["target"]]
        return session.send(effect["method"], effect["params"], timeout=_timeout(effect) * 1000)

    @contextmanager
    def _as_own_errors(self, effect: Effect) -> Iterator[None]:
        from playwright.async_api import Error, TimeoutError

        try:
            yield
        except TimeoutError:
            cause = "it may be frozen, or waiting for an answer to a dialog"
            message = f"the page did not answer for {_timeout(effect):.0f} s: {cause}"
            raise MaskAgentError(message, "timeout") from None
        except Error as error:
            gone = "has been closed" in error.message or "crashed" in error.message
            if self._any_page.is_closed() or (gone and not effect["target"]):
                raise MaskAgentError("the page was closed", "page_closed") from None
            if "only available in Chromium" in error.message:
                raise MaskAgentError("the page must be in Chromium", "invalid_option") from None
            if gone:
                self._sessions.pop(effect["target"], None)
            raise MaskAgentError(error.message, "browser") from None


class SyncCdp(_Connection):
    def __init__(self, page: sync_api.Page) -> None:
        super().__init__(page)
        self._page = page

    def handle(self, effect: Effect) -> object:
        if effect["effect"] == "cdp_events":
            return self._drain()
        with self._as_own_errors(effect):
            if None not in self._sessions:
                self._adopt(self._page.context.new_cdp_session(self._page))
            if effect["target"] not in self._sessions:
                self._attach_frames()
            return self._send(effect)

    def _attach_frames(self) -> None:
        from playwright.sync_api import Error

        for frame in self._page.frames[1:]:
            # Only a frame in a process of its own has a session.
            with suppress(Error):
                session = self._page.context.new_cdp_session(frame)
                target = session.send("Target.getTargetInfo")["targetInfo"]["targetId"]
                if self._sessions.setdefault(target, session) is not session:
                    session.detach()

    def close(self) -> None:
        from playwright.sync_api import Error

        while self._sessions:
            with suppress(Error):
                self._sessions.popitem()[1].detach()


class AsyncCdp(_Connection):
    def __init__(self, page: async_api.Page) -> None:
        super().__init__(page)
        self._page = page

    async def handle(self, effect: Effect) -> object:
        if effect["effect"] == "cdp_events":
            return self._drain()
        with self._as_own_errors(effect):
            if None not in self._sessions:
                self._adopt(await self._page.context.new_cdp_session(self._page))
            if effect["target"] not in self._sessions:
                await self._attach_frames()
            return await self._send(effect)

    async def _attach_frames(self) -> None:
        from playwright.async_api import Error

        for frame in self._page.frames[1:]:
            with suppress(Error):
                session = await self._page.context.new_cdp_session(frame)
                target = (await session.send("Target.getTargetInfo"))["targetInfo"]["targetId"]
                if self._sessions.setdefault(target, session) is not session:
                    await session.detach()

    async def close(self) -> None:
        from playwright.async_api import Error

        while self._sessions:
            with suppress(Error):
                await self._sessions.popitem()[1].detach()

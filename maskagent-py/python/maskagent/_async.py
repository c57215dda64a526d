"""`AsyncGuard` and `AsyncAgent` for Playwright's async API."""

from __future__ import annotations

import asyncio
import inspect
from collections.abc import Awaitable, Callable, Mapping
from contextlib import aclosing
from typing import TYPE_CHECKING, Any

from ._cdp import AsyncCdp
from ._http import AsyncHttp
from ._lockstep import Effect, cancelled, drive_async
from ._models import Model, Ollama
from ._options import GuardOptions
from ._session import Answer, Session, call_user, observe_request, reply_from, run_request
from ._types import Confirmation, Event, Result, View

if TYPE_CHECKING:
    from playwright.async_api import Page
    from typing_extensions import Self, Unpack


class AsyncGuard(Session):
    """The async twin of `Guard`. Its callbacks may be coroutines."""

    def __init__(
        self,
        page: Page,
        *,
        confirm: Callable[[Confirmation], Answer | Awaitable[Answer]] | None = None,
        **options: Unpack[GuardOptions],
    ) -> None:
        super().__init__(page, True, options)
        self._cdp = AsyncCdp(page)
        self._confirm = confirm
        self._on_event: Callable[[Event], object] | None = None
        self._model: Ollama | Model | None = None

    async def observe(self, screenshot: bool = False, *, mark_refs: bool = False) -> View:
        """See `Guard.observe`."""
        request = observe_request(screenshot, mark_refs)
        return View._from_json(await drive_async(self._core, request, self._handle))

    async def act(self, action: Mapping[str, Any] | str) -> str:
        """See `Guard.act`."""
        request = {"request": "act", "action": action}
        return str(await drive_async(self._core, request, self._handle))

    async def close(self) -> None:
        """Lets go of the page, which stays open."""
        await self._cdp.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def _handle(self, effect: Effect) -> object:
        if effect["effect"].startswith("cdp"):
            return await self._cdp.handle(effect)
        returned = call_user(effect, self._confirm, self._on_event, self._model)
        return reply_from(effect, await returned if inspect.isawaitable(returned) else returned)


class AsyncAgent(AsyncGuard):
    """The async twin of `Agent`."""

    def __init__(
        self,
        page: Page,
        model: Ollama | Model | None = None,
        *,
        max_steps: int = 10,
        vision: bool = False,
        on_event: Callable[[Event], object] | None = None,
        confirm: Callable[[Confirmation], Answer | Awaitable[Answer]] | None = None,
        **options: Unpack[GuardOptions],
    ) -> None:
        super().__init__(page, confirm=confirm, **options)
        self._model: Ollama | Model = model or Ollama()
        self._on_event = on_event
        self._options = {"max_steps": max_steps, "vision": vision}
        self._stopped = False
        self._pending: asyncio.Task[object] | None = None

    async def run(self, goal: str) -> Result:
        """See `Agent.run`."""
        self._stopped = False

        async def handle(effect: Effect) -> object:
            if self._stopped:
                raise cancelled()
            perform = http.handle if effect["effect"].startswith("http") else self._handle
            self._pending = asyncio.create_task(perform(effect))
            try:
                return await self._pending
            except asyncio.CancelledError:
                if self._stopped:
                    raise cancelled() from None
                raise

        async with aclosing(AsyncHttp()) as http:
            request = run_request(goal, self._model, self._options)
            return Result._from_json(await drive_async(self._core, request, handle))

    def cancel(self) -> None:
        """Stops the current run, which then returns with the status "cancelled"."""
        self._stopped = True
        if self._pending and not self._pending.done():
            self._pending.get_loop().call_soon_threadsafe(self._pending.cancel)

"""`AsyncGuard` and `AsyncAgent` for Playwright's async API."""

from __future__ import annotations

import asyncio
import inspect
from collections.abc import Awaitable, Callable, Mapping
from contextlib import aclosing
from typing import TYPE_CHECKING, Any, cast

from ._cdp_async import AsyncCdp
from ._firefox.tab import AsyncBidi, FirefoxTab
from ._http import AsyncHttp
from ._lockstep import Effect, cancelled, drive_async
from ._models import Model, Ollama, ServedModel
from ._options import GuardOptions
from ._recording import Recording
from ._report import Paths
from ._seeing import PICTURE_EFFECTS
from ._session import (
    Answer,
    Attachments,
    Reply,
    Session,
    call_request,
    call_result,
    observe_request,
    reply_from,
    tool_failures,
)
from ._types import Confirmation, Event, Question, Result, View

if TYPE_CHECKING:
    from playwright.async_api import Page
    from typing_extensions import Self, Unpack


class AsyncGuard(Session):
    """The async twin of `Guard`. Its callbacks and tools may be coroutines."""

    def __init__(
        self,
        page: Page | FirefoxTab,
        *,
        confirm: Callable[[Confirmation], Answer | Awaitable[Answer]] | None = None,
        ask: Callable[[Question], Reply | Awaitable[Reply]] | None = None,
        **options: Unpack[GuardOptions],
    ) -> None:
        super().__init__(page, True, confirm, ask, options)
        self._browser = AsyncBidi(page) if isinstance(page, FirefoxTab) else AsyncCdp(page)
        self._stopped = False
        self._pending: asyncio.Task[object] | None = None

    @property
    def page(self) -> Page:
        """The tab that is being worked on."""
        return cast("Page", self._browser.page)

    async def observe(
        self, screenshot: bool = False, *, mark_refs: bool = False, full_page: bool = False
    ) -> View:
        """See `Guard.observe`."""
        return View._from_json(await self._drive(observe_request(screenshot, mark_refs, full_page)))

    async def act(self, action: Mapping[str, Any] | str) -> str:
        """See `Guard.act`."""
        return str(await self._drive({"request": "act", "action": action}))

    async def call(
        self, name: str, arguments: Mapping[str, Any] | None = None
    ) -> tuple[str, View | None]:
        """See `Guard.call`."""
        return call_result(await self._drive(call_request(name, arguments)))

    async def replay(self, recording: Recording, *, report: Paths = None) -> Result:
        """See `Guard.replay`."""
        return await self._turn(self._replay_request(recording), report)

    async def close(self) -> None:
        """Lets go of the page, which stays open."""
        await self._browser.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def _turn(self, request: dict[str, Any], report: Paths) -> Result:
        try:
            with self._reporting(request, report) as reports:
                result = Result._from_json(await self._drive(request))
            return reports.with_failures(result)
        finally:
            await self._browser.release_dialogs()

    async def _drive(self, request: Mapping[str, object]) -> Any:
        async def perform(effect: Effect) -> object:
            if effect["effect"].startswith(("cdp", "bidi")):
                return await self._browser.handle(effect)
            if effect["effect"].startswith("http"):
                return await http.handle(effect)
            if effect["effect"] in PICTURE_EFFECTS:
                # An engine takes long enough to hold up the event loop.
                return await asyncio.to_thread(self._call_user, effect)
            with tool_failures(effect):
                returned = self._call_user(effect)
                return reply_from(
                    effect, await returned if inspect.isawaitable(returned) else returned
                )

        async def handle(effect: Effect) -> object:
            if effect["effect"] == "audit":
                return await perform(effect)
            if self._stopped:
                raise cancelled()
            self._pending = asyncio.create_task(perform(effect))
            try:
                return await self._pending
            except asyncio.CancelledError:
                if self._stopped:
                    raise cancelled() from None
                raise

        self._stopped = False
        async with aclosing(AsyncHttp()) as http:
            return await drive_async(self._core, request, handle)


class AsyncAgent(AsyncGuard):
    """The async twin of `Agent`."""

    def __init__(
        self,
        page: Page | FirefoxTab,
        model: ServedModel | Model | None = None,
        *,
        max_steps: int = 30,
        vision: bool = False,
        instructions: str = "",
        language: str | None = None,
        preset: Mapping[str, Any] | None = None,
        on_event: Callable[[Event], object] | None = None,
        on_text: Callable[[str], object] | None = None,
        confirm: Callable[[Confirmation], Answer | Awaitable[Answer]] | None = None,
        ask: Callable[[Question], Reply | Awaitable[Reply]] | None = None,
        **options: Unpack[GuardOptions],
    ) -> None:
        super().__init__(page, confirm=confirm, ask=ask, **options)
        self._model, self._on_event, self._on_text = model or Ollama(), on_event, on_text
        self._run_options = {"max_steps": max_steps, "vision": vision}
        self._run_options |= {"instructions": instructions, "language": language, "preset": preset}
        self._has_model = model is not None

    async def run(
        self,
        goal: str,
        *,
        schema: Mapping[str, Any] | None = None,
        attachments: Attachments = (),
        report: Paths = None,
    ) -> Result:
        """See `Agent.run`."""
        return await self._turn(self._turn_request(goal, False, schema, attachments), report)

    async def chat(
        self,
        message: str,
        *,
        schema: Mapping[str, Any] | None = None,
        attachments: Attachments = (),
        report: Paths = None,
    ) -> Result:
        """See `Agent.chat`."""
        return await self._turn(self._turn_request(message, True, schema, attachments), report)

    async def compress(self) -> None:
        """See `Agent.compress`."""
        await self._drive(self._with_model("compress"))

    def new_chat(self) -> None:
        """See `Agent.new_chat`."""
        self._new_chat()

    def cancel(self) -> None:
        """Stops the current run, which then returns with the status "cancelled"."""
        self._stopped = True
        if self._pending and not self._pending.done():
            self._pending.get_loop().call_soon_threadsafe(self._pending.cancel)

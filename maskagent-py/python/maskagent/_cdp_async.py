"""Carries out the core's DevTools effects on an async Playwright page."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from typing import Any

from ._cdp import HELD, PING, PING_MILLISECONDS, TAB_PAUSE, TAB_TRIES, Connection, blocked
from ._lockstep import Effect


class AsyncCdp(Connection):
    _waiting: asyncio.Future[None] | None = None

    async def handle(self, effect: Effect) -> object:
        if effect["effect"] == "cdp_events":
            return self._drain()
        with self._as_own_errors(effect):
            if None not in self._sessions:
                self._sessions[None] = await self.page.context.new_cdp_session(self.page)
                await self._adopt(self._sessions[None])
            if effect["effect"] == "cdp_switch":
                await self._switch(effect["tab"])
                return None
            if effect["target"] not in self._sessions:
                await self._attach_frames()
            with self._sending(effect) as can_block:
                return await (self._send_unless_blocked if can_block else self._send)(effect)

    async def _send_unless_blocked(self, effect: Effect) -> object:
        sending = asyncio.ensure_future(self._send(effect))
        # Nobody waits for the outcome of a command that was left behind.
        sending.add_done_callback(lambda task: task.cancelled() or task.exception())
        self._waiting = asyncio.get_running_loop().create_future()
        await asyncio.wait([sending, self._waiting], return_when=asyncio.FIRST_COMPLETED)
        if not sending.done():
            raise self._obstacle() or blocked()
        return sending.result()

    def _on_dialog(self, dialog: Any) -> Any:
        self._dialog = dialog
        return None if dialog.type in HELD else self._quietly(dialog.accept())

    def _interrupt(self) -> None:
        if self._obstacle() and self._waiting and not self._waiting.done():
            self._waiting.set_result(None)

    @staticmethod
    async def _quietly(work: Any) -> Any:
        from playwright.async_api import Error

        with suppress(Error):
            return await work

    async def _attach(self, owner: Any) -> tuple[str, Any]:
        is_current = owner is self.page
        session = (
            self._sessions[None] if is_current else await self.page.context.new_cdp_session(owner)
        )
        target = (await session.send("Target.getTargetInfo"))["targetInfo"]["targetId"]
        if self._sessions.setdefault(target, session) is not session:
            await session.detach()
        return target, self._sessions[target]

    async def _attach_frames(self) -> None:
        for frame in self.page.frames[1:]:
            # Only a frame in a process of its own has a session.
            await self._quietly(self._attach(frame))

    async def _add_tab(self, page: Any) -> None:
        target, session = await self._attach(page)
        self._tabs[target] = page
        if page is not self.page:
            await self._adopt(session)

    async def _switch(self, tab: str) -> None:
        for _ in range(TAB_TRIES):
            for page in self._new_pages():
                await self._quietly(self._add_tab(page))
            if tab in self._tabs:
                break
            await asyncio.sleep(TAB_PAUSE)
        self._enter_tab(tab)

    async def release_dialogs(self) -> None:
        """Dismisses the open dialog, which would block the page's owner."""
        if self._blocked and self._dialog:
            await self._quietly(self._dialog.dismiss())
        self._blocked = False
        self._hold_dialogs(False)

    async def close(self) -> None:
        await self.release_dialogs()
        for session in self._take_sessions():
            if await self._quietly(session.send(PING, timeout=PING_MILLISECONDS)) is not None:
                await self._quietly(session.detach())

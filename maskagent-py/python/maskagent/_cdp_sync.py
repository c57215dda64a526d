"""Carries out the core's DevTools effects on a sync Playwright page."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from ._cdp import HELD, PING, PING_MILLISECONDS, TAB_PAUSE, TAB_TRIES, Connection, blocked
from ._lockstep import Effect


class SyncCdp(Connection):
    _waiting: Any = None

    def handle(self, effect: Effect) -> object:
        if effect["effect"] == "cdp_events":
            return self._drain()
        with self._as_own_errors(effect):
            if None not in self._sessions:
                self._sessions[None] = self.page.context.new_cdp_session(self.page)
                self._adopt(self._sessions[None])
            if effect["effect"] == "cdp_switch":
                self._switch(effect["tab"])
                return None
            if effect["target"] not in self._sessions:
                self._attach_frames()
            with self._sending(effect) as can_block:
                return self._send_unless_blocked(effect) if can_block else self._send(effect)

    def _send_unless_blocked(self, effect: Effect) -> object:
        """Playwright waits by switching greenlets, so a command in its own can be left waiting."""
        from greenlet import getcurrent, greenlet

        outcome: list[Any] = []

        def send() -> None:
            try:
                outcome.append(self._send(effect))
            except Exception as error:
                outcome.append(error)

        self._waiting = getcurrent()
        try:
            greenlet(send).switch()
            # A command that was left waiting earlier also comes back here when it ends.
            while not outcome and not self._obstacle():
                self.page.wait_for_timeout(5)
        finally:
            self._waiting = None
        if not outcome:
            raise self._obstacle() or blocked()
        if isinstance(outcome[0], Exception):
            raise outcome[0]
        return outcome[0]

    def _on_dialog(self, dialog: Any) -> None:
        from playwright.sync_api import Error

        self._dialog = dialog
        if dialog.type not in HELD:
            with suppress(Error):
                dialog.accept()

    def _interrupt(self) -> None:
        if self._obstacle() and self._waiting:
            self._waiting.switch()

    def _attach(self, owner: Any) -> tuple[str, Any]:
        is_current = owner is self.page
        session = self._sessions[None] if is_current else self.page.context.new_cdp_session(owner)
        target = session.send("Target.getTargetInfo")["targetInfo"]["targetId"]
        if self._sessions.setdefault(target, session) is not session:
            session.detach()
        return target, self._sessions[target]

    def _attach_frames(self) -> None:
        from playwright.sync_api import Error

        for frame in self.page.frames[1:]:
            # Only a frame in a process of its own has a session.
            with suppress(Error):
                self._attach(frame)

    def _add_tab(self, page: Any) -> None:
        target, session = self._attach(page)
        self._tabs[target] = page
        if page is not self.page:
            self._adopt(session)

    def _switch(self, tab: str) -> None:
        from playwright.sync_api import Error

        for _ in range(TAB_TRIES):
            for page in self._new_pages():
                with suppress(Error):
                    self._add_tab(page)
            if tab in self._tabs:
                break
            with suppress(Error):
                self.page.context.wait_for_event("page", timeout=TAB_PAUSE * 1000)
        self._enter_tab(tab)

    def release_dialogs(self) -> None:
        """Dismisses the open dialog, which would block the page's owner."""
        from playwright.sync_api import Error

        if self._blocked and self._dialog:
            with suppress(Error):
                self._dialog.dismiss()
        self._blocked = False
        self._hold_dialogs(False)

    def close(self) -> None:
        from playwright.sync_api import Error

        self.release_dialogs()
        for session in self._take_sessions():
            with suppress(Error):
                session.send(PING, timeout=PING_MILLISECONDS)
                session.detach()

"""What the sync and async DevTools connections share.

Playwright's own `evaluate` runs among the page's scripts, which could tamper with it. DevTools
gives the page script a world of its own.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ._errors import MaskAgentError
from ._lockstep import Effect
from ._native import CDP_EVENTS

PAGE_TIMEOUT = 30.0
FRAME_TIMEOUT = 5.0
# Playwright reports a new tab only once it has begun to load.
TAB_TRIES = 100
TAB_PAUSE = 0.1
# The dialogs that wait for the core's answer.
HELD = ("confirm", "prompt")
# Playwright's `detach` first waits, with no limit, for the page to answer this. So it is tried with
# a limit beforehand, and a page that has frozen or crashed keeps its session until it closes.
PING = "Runtime.runIfWaitingForDebugger"
PING_MILLISECONDS = 1000
_NOT_CHROMIUM = (
    "Playwright's Firefox and WebKit have no isolated world: use Chromium, or Firefox through "
    "`maskagent run --browser firefox`, or through Puppeteer in JavaScript"
)


def _timeout(effect: Effect) -> float:
    return FRAME_TIMEOUT if effect.get("target") else PAGE_TIMEOUT


def blocked() -> MaskAgentError:
    return MaskAgentError("a dialog of the page is waiting for an answer", "dialog")


def crashed() -> MaskAgentError:
    return MaskAgentError("the page has crashed", "page_closed")


def no_such_tab() -> MaskAgentError:
    return MaskAgentError("the tab has gone", "browser")


class Connection:
    """The core's `Cdp` trait says what it must do."""

    def __init__(self, page: Any) -> None:
        self.page = page
        self._events: deque[dict[str, object]] = deque(maxlen=10_000)
        # By target id. The current tab's session is also under None.
        self._sessions: dict[str | None, Any] = {}
        self._tabs: dict[str, Any] = {}
        # A tab that the user had open beside the first is never looked into.
        self._foreign = [other for other in page.context.pages if other is not page]
        # The dialog as Playwright has it, and whether it is open by this connection's own events.
        self._dialog: Any = None
        self._blocked = False
        self._holding: Any = None
        self._crashed: list[Any] = []

    def _on_dialog(self, dialog: Any) -> Any:
        raise NotImplementedError

    def _interrupt(self) -> None:
        raise NotImplementedError

    def _adopt(self, session: Any) -> Any:
        """Returns the sending of a command, which has Chromium tell of an earlier crash too."""
        for method in CDP_EVENTS:
            session.on(method, self._collector(session, method))
        session.on("Inspector.targetCrashed", lambda _: self._on_crash(session))
        session.on("Inspector.targetReloadedAfterCrash", lambda _: self._on_reload(session))
        return session.send("Inspector.enable")

    def _on_crash(self, session: Any) -> None:
        self._crashed.append(session)
        self._interrupt()

    def _on_reload(self, session: Any) -> None:
        self._crashed = [other for other in self._crashed if other is not session]

    def _obstacle(self) -> MaskAgentError | None:
        """Why the current tab would never answer a command."""
        if self._sessions.get(None) in self._crashed:
            return crashed()
        return blocked() if self._blocked else None

    def _collector(self, session: Any, method: str) -> Any:
        def collect(params: Any) -> None:
            if self._sessions.get(None) is session:
                self._events.append({"method": method, "params": params})
                if method.startswith("Page.javascriptDialog"):
                    self._blocked = params.get("type") in HELD and bool(self._holding)
                    self._interrupt()

        return collect

    def _drain(self) -> list[dict[str, object]]:
        return [self._events.popleft() for _ in range(len(self._events))]

    def _new_pages(self) -> list[Any]:
        known = [*self._foreign, *self._tabs.values()]
        return [page for page in self.page.context.pages if page not in known]

    def _enter_tab(self, tab: str) -> None:
        if tab not in self._tabs or self._tabs[tab].is_closed():
            raise no_such_tab()
        self._hold_dialogs(False)
        self.page, self._sessions[None], self._blocked = self._tabs[tab], self._sessions[tab], False

    def _hold_dialogs(self, hold: bool) -> None:
        """Playwright dismisses the dialogs of a page that has no listener for them."""
        if hold and not self._holding:
            self._holding = lambda dialog: self._on_dialog(dialog)
            self.page.on("dialog", self._holding)
        elif self._holding and not hold:
            self.page.remove_listener("dialog", self._holding)
            self._holding = None

    @contextmanager
    def _sending(self, effect: Effect) -> Iterator[bool]:
        """Yields whether a dialog or a crash would block the command."""
        method = effect["method"]
        can_block = not method.startswith(("Target.", "Page.handleJavaScriptDialog"))
        if can_block and (obstacle := self._obstacle()):
            raise obstacle
        if effect["target"] not in self._sessions:
            raise MaskAgentError("the frame has gone", "browser")
        if method == "Page.enable":
            self._hold_dialogs(True)
        yield can_block
        if method == "Page.disable":
            self._hold_dialogs(False)

    def _send(self, effect: Effect) -> Any:
        session = self._sessions[effect["target"]]
        return session.send(effect["method"], effect["params"], timeout=_timeout(effect) * 1000)

    def _take_sessions(self) -> list[Any]:
        sessions = list({id(session): session for session in self._sessions.values()}.values())
        self._sessions, self._tabs = {}, {}
        return [session for session in sessions if session not in self._crashed]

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
            if self.page.is_closed() or (gone and not effect.get("target")):
                raise MaskAgentError("the page was closed", "page_closed") from None
            if "only available in Chromium" in error.message:
                raise MaskAgentError(_NOT_CHROMIUM, "invalid_option") from None
            if gone:
                self._sessions.pop(effect["target"], None)
            raise MaskAgentError(error.message, "browser") from None

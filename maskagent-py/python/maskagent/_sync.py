"""`Guard` and `Agent` for Playwright's sync API."""

from __future__ import annotations

import threading
from collections.abc import Callable, Mapping
from contextlib import closing
from typing import TYPE_CHECKING, Any

from ._cdp import SyncCdp
from ._http import SyncHttp
from ._lockstep import Effect, cancelled, drive
from ._models import Model, Ollama
from ._options import GuardOptions
from ._session import Answer, Session, call_user, observe_request, reply_from, run_request
from ._types import Confirmation, Event, Result, View

if TYPE_CHECKING:
    from playwright.sync_api import Page
    from typing_extensions import Self, Unpack


class Guard(Session):
    """Stands between a model and a page: masks what the model sees, and checks what it does.

    `confirm` is asked before a risky release. Without it, such a release is refused.
    """

    def __init__(
        self,
        page: Page,
        *,
        confirm: Callable[[Confirmation], Answer] | None = None,
        **options: Unpack[GuardOptions],
    ) -> None:
        super().__init__(page, False, options)
        self._cdp = SyncCdp(page)
        self._confirm = confirm
        self._on_event: Callable[[Event], object] | None = None
        self._model: Ollama | Model | None = None

    def observe(self, screenshot: bool = False, *, mark_refs: bool = False) -> View:
        """Reads the page and masks it. `mark_refs` tags each control in the screenshot."""
        request = observe_request(screenshot, mark_refs)
        return View._from_json(drive(self._core, request, self._handle))

    def act(self, action: Mapping[str, Any] | str) -> str:
        """Checks an action, or a model's reply that holds one, and carries it out with the real
        values. Returns what happened, masked. Raises `MaskAgentError` if it is refused or fails."""
        return str(drive(self._core, {"request": "act", "action": action}, self._handle))

    def close(self) -> None:
        """Lets go of the page, which stays open."""
        self._cdp.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _handle(self, effect: Effect) -> object:
        if effect["effect"].startswith("cdp"):
            return self._cdp.handle(effect)
        return reply_from(effect, call_user(effect, self._confirm, self._on_event, self._model))


class Agent(Guard):
    """Works towards a goal: observes, asks the model, checks its action, acts, and repeats."""

    def __init__(
        self,
        page: Page,
        model: Ollama | Model | None = None,
        *,
        max_steps: int = 10,
        vision: bool = False,
        on_event: Callable[[Event], object] | None = None,
        confirm: Callable[[Confirmation], Answer] | None = None,
        **options: Unpack[GuardOptions],
    ) -> None:
        super().__init__(page, confirm=confirm, **options)
        self._model: Ollama | Model = model or Ollama()
        self._on_event = on_event
        self._options = {"max_steps": max_steps, "vision": vision}
        self._stop = threading.Event()

    def run(self, goal: str) -> Result:
        """Runs until the goal is reached, the steps run out, or something fails."""
        self._stop.clear()

        def handle(effect: Effect) -> object:
            if self._stop.is_set():
                raise cancelled()
            return (http.handle if effect["effect"].startswith("http") else self._handle)(effect)

        with closing(SyncHttp(self._stop)) as http:
            request = run_request(goal, self._model, self._options)
            return Result._from_json(drive(self._core, request, handle))

    def cancel(self) -> None:
        """Stops the current run. Call it from a callback or from another thread."""
        self._stop.set()

"""`Guard` and `Agent` for Playwright's sync API."""

from __future__ import annotations

import threading
from collections.abc import Callable, Mapping
from contextlib import closing
from typing import TYPE_CHECKING, Any, cast

from ._cdp_sync import SyncCdp
from ._firefox.tab import FirefoxTab, SyncBidi
from ._http import SyncHttp
from ._lockstep import Effect, cancelled, drive
from ._models import Model, Ollama, ServedModel
from ._options import GuardOptions
from ._recording import Recording
from ._report import Paths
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
    from playwright.sync_api import Page
    from typing_extensions import Self, Unpack


class Guard(Session):
    """Stands between a model and a page: masks what the model sees, and checks what it does.

    `confirm` is asked before a risky release. Without it, such a release is refused. `ask` answers
    the model's own questions.
    """

    def __init__(
        self,
        page: Page | FirefoxTab,
        *,
        confirm: Callable[[Confirmation], Answer] | None = None,
        ask: Callable[[Question], Reply] | None = None,
        **options: Unpack[GuardOptions],
    ) -> None:
        super().__init__(page, False, confirm, ask, options)
        self._browser = SyncBidi(page) if isinstance(page, FirefoxTab) else SyncCdp(page)
        self._stop = threading.Event()

    @property
    def page(self) -> Page:
        """The tab that is being worked on."""
        return cast("Page", self._browser.page)

    def observe(
        self, screenshot: bool = False, *, mark_refs: bool = False, full_page: bool = False
    ) -> View:
        """Reads the page and masks it. `mark_refs` tags each control in the screenshot."""
        return View._from_json(self._drive(observe_request(screenshot, mark_refs, full_page)))

    def act(self, action: Mapping[str, Any] | str) -> str:
        """Checks an action, or a model's reply that holds one, and carries it out with the real
        values. Returns what happened, masked. Raises `MaskAgentError` if it is refused or fails."""
        return str(self._drive({"request": "act", "action": action}))

    def call(
        self, name: str, arguments: Mapping[str, Any] | None = None
    ) -> tuple[str, View | None]:
        """Like `act`, for a call to one of `tools`. Unless it only read, the new view follows."""
        return call_result(self._drive(call_request(name, arguments)))

    def replay(self, recording: Recording, *, report: Paths = None) -> Result:
        """Repeats a recording with this data. If a step no longer matches, an agent's model takes
        over if one was given. Otherwise the result's error names the step."""
        return self._turn(self._replay_request(recording), report)

    def close(self) -> None:
        """Lets go of the page, which stays open."""
        self._browser.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _turn(self, request: dict[str, Any], report: Paths) -> Result:
        try:
            with self._reporting(request, report) as reports:
                result = Result._from_json(self._drive(request))
            return reports.with_failures(result)
        finally:
            self._browser.release_dialogs()

    def _drive(self, request: Mapping[str, object]) -> Any:
        def handle(effect: Effect) -> object:
            if self._stop.is_set() and effect["effect"] != "audit":
                raise cancelled()
            if effect["effect"].startswith(("cdp", "bidi")):
                return self._browser.handle(effect)
            if effect["effect"].startswith("http"):
                return http.handle(effect)
            with tool_failures(effect):
                return reply_from(effect, self._call_user(effect))

        self._stop.clear()
        with closing(SyncHttp(self._stop)) as http:
            return drive(self._core, request, handle)


class Agent(Guard):
    """Works towards a goal: observes, asks the model, checks its action, acts, and repeats.

    `on_event` hears of progress, masked. `on_text` gets the answer as it arrives, restored.
    """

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
        confirm: Callable[[Confirmation], Answer] | None = None,
        ask: Callable[[Question], Reply] | None = None,
        **options: Unpack[GuardOptions],
    ) -> None:
        super().__init__(page, confirm=confirm, ask=ask, **options)
        self._model, self._on_event, self._on_text = model or Ollama(), on_event, on_text
        self._run_options = {"max_steps": max_steps, "vision": vision}
        self._run_options |= {"instructions": instructions, "language": language, "preset": preset}
        self._has_model = model is not None

    def run(
        self,
        goal: str,
        *,
        schema: Mapping[str, Any] | None = None,
        attachments: Attachments = (),
        report: Paths = None,
    ) -> Result:
        """Runs until the goal is reached, the steps run out, or something fails. With a JSON
        `schema`, the result's `data` has what was extracted. `report` names an HTML file, a
        `.jsonl` file, or both, for the record of all that was sent."""
        return self._turn(self._turn_request(goal, False, schema, attachments), report)

    def chat(
        self,
        message: str,
        *,
        schema: Mapping[str, Any] | None = None,
        attachments: Attachments = (),
        report: Paths = None,
    ) -> Result:
        """Like `run`, as the next turn of a chat: the model remembers the turns before."""
        return self._turn(self._turn_request(message, True, schema, attachments), report)

    def compress(self) -> None:
        """Has the model summarise the chat. That also happens whenever it outgrows the context."""
        self._drive(self._with_model("compress"))

    def new_chat(self) -> None:
        """Forgets the chat. The placeholders stay as they are."""
        self._new_chat()

    def cancel(self) -> None:
        """Stops the current run. Call it from a callback or from another thread."""
        self._stop.set()

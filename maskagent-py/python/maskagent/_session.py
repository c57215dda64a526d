"""What the sync and async classes share."""

from __future__ import annotations

import inspect
import json
from collections.abc import Mapping
from typing import Any, Literal

from . import _native
from ._errors import MaskAgentError
from ._lockstep import Effect
from ._models import Model, ModelRequest, Ollama
from ._options import guard_json
from ._surrogates import Surrogates
from ._types import Confirmation, Event

Answer = bool | Literal["always"]


def action_schema() -> dict[str, Any]:
    """The JSON Schema of the actions that `Guard.act` takes."""
    schema: dict[str, Any] = json.loads(_native.action_schema())
    return schema


class Session:
    def __init__(self, page: Any, is_async: bool, options: Mapping[str, object]) -> None:
        if not hasattr(page, "main_frame"):
            raise MaskAgentError("the first argument must be a Playwright page", "invalid_option")
        if inspect.iscoroutinefunction(page.goto) != is_async:
            advice = "a sync page: use Guard or Agent"
            if not is_async:
                advice = "an async page: use AsyncGuard or AsyncAgent"
            raise MaskAgentError(f"this is {advice}", "invalid_option")
        self._core = _native.Conversation(guard_json(options, page.url))
        self._text = Surrogates()

    def mask(self, text: str) -> str:
        """Masks something that the user says to the model. Its values count as the user's own."""
        return self._text.through(self._core.mask, text)

    def restore(self, text: str) -> str:
        """Puts the real values back into a model's words, for the user's eyes."""
        return self._text.through(self._core.restore, text)

    def describe_data(self) -> str:
        """The user's data as a model may see it: a line for each key, with its placeholders."""
        return self._core.describe_data()

    @property
    def masked(self) -> dict[str, int]:
        """How many distinct values of each kind have been kept from the model."""
        counts: dict[str, int] = json.loads(self._core.counts())
        return counts


def observe_request(screenshot: bool, mark_refs: bool) -> dict[str, object]:
    return {"request": "observe", "screenshot": {"mark_refs": mark_refs} if screenshot else None}


def run_request(
    goal: str, model: Ollama | Model, options: Mapping[str, object]
) -> dict[str, object]:
    ollama = model._options if isinstance(model, Ollama) else None
    return {"request": "run", "goal": goal, "options": options, "ollama": ollama}


def call_user(effect: Effect, confirm: Any, on_event: Any, model: Any) -> Any:
    """Calls the user's code for an effect. What it returns may still have to be awaited."""
    if effect["effect"] == "confirm":
        return confirm(Confirmation(**effect["confirmation"])) if confirm else _NOBODY
    if effect["effect"] == "event":
        return on_event(Event._from_json(effect["event"])) if on_event else None
    return model.complete(ModelRequest(**effect["request"]))


def reply_from(effect: Effect, returned: object) -> object:
    if effect["effect"] == "confirm":
        if returned is _NOBODY:
            return "unanswered"
        # Only an explicit yes counts: a stray truthy value must release nothing.
        return "always" if returned == "always" else "once" if returned is True else "deny"
    if effect["effect"] == "event":
        return None
    if not isinstance(returned, str):
        raise MaskAgentError("a model's complete() must return a string", "model")
    return returned


_NOBODY = object()

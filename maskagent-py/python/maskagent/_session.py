"""What the sync and async classes share."""

from __future__ import annotations

import dataclasses
import inspect
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from typing import Any, Literal

from . import _native, _seeing
from ._errors import MaskAgentError
from ._files import move_unless_taken
from ._firefox.tab import FirefoxTab
from ._lockstep import Effect, drive
from ._models import ModelRequest, ServedModel
from ._options import detector_for_core, guard_json, picture_reader_of, to_json
from ._recording import Recording
from ._redactor import Redactor
from ._report import Paths, Reports
from ._surrogates import Surrogates
from ._tools import Tool
from ._types import Confirmation, Event, Question, View

Answer = bool | Literal["always", "all_own_data", "no_own_data"]
Reply = str | bool | Sequence[str] | None
Attachments = Sequence[Mapping[str, str]]


def action_schema() -> dict[str, Any]:
    """The JSON Schema of the actions that `Guard.act` takes."""
    schema: dict[str, Any] = json.loads(_native.action_schema())
    return schema


def presets() -> dict[str, dict[str, Any]]:
    """The built-in roles by name, for an agent's `preset`."""
    return {preset["name"]: preset for preset in json.loads(_native.presets())}


def _check_page(page: Any, is_async: bool) -> None:
    if not hasattr(page, "main_frame"):
        raise MaskAgentError("the first argument must be a Playwright page", "invalid_option")
    if inspect.iscoroutinefunction(page.goto) != is_async:
        advice = "a sync page: use Guard or Agent"
        if not is_async:
            advice = "an async page: use AsyncGuard or AsyncAgent"
        raise MaskAgentError(f"this is {advice}", "invalid_option")


class Session:
    def __init__(
        self,
        page: Any,
        is_async: bool,
        confirm: Callable[[Confirmation], object] | None,
        ask: Callable[[Question], object] | None,
        options: Mapping[str, Any],
    ) -> None:
        is_firefox = isinstance(page, FirefoxTab)
        if is_firefox:
            options = {**options, "debugging_port": page.session.port}
        else:
            _check_page(page, is_async)
        tools = [Tool.of(tool) for tool in options.get("tools") or ()]
        redactor = options.get("redactor")
        if not isinstance(redactor, Redactor | None):
            raise MaskAgentError("redactor must be a Redactor", "invalid_option")
        self._picture_reader = picture_reader_of(options)
        core_options = guard_json({**options, "tools": tools}, page.url)
        self._core = _native.Conversation(
            core_options,
            redactor._core if redactor else None,
            detector_for_core(options),
            is_firefox,
        )
        self._tools = {tool.name: tool.function for tool in tools}
        self._confirm, self._ask = confirm, ask
        self._on_event: Callable[[Event], object] | None = None
        self._on_text: Callable[[str], object] | None = None
        self._reports = Reports()
        self._model: Any = None
        # Only a model that was given takes over a replay.
        self._has_model = False
        self._run_options: dict[str, object] = {}
        self._text = redactor._text if redactor else Surrogates()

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

    def tools(self) -> list[dict[str, Any]]:
        """The actions that are on and your own tools, each with `name`, `description` and
        `parameters`, to offer to a model of your own."""
        return list(drive(self._core, {"request": "tools"}, _no_effect))

    def recording(self) -> dict[str, Any]:
        """The last run, which must have been complete, or the actions since, as JSON for `replay`.
        It has no values."""
        return dict(drive(self._core, {"request": "recording"}, _no_effect))

    def save(self, *, secrets: bool = True) -> dict[str, Any]:
        """The chat and its real values, as JSON for the option `saved`. Without `secrets`,
        passwords, codes, keys and cards are left out."""
        return dict(drive(self._core, {"request": "save", "secrets": secrets}, _no_effect))

    def _new_chat(self) -> None:
        drive(self._core, {"request": "new_chat"}, _no_effect)

    def _with_model(self, request: str, **rest: object) -> dict[str, object]:
        served = self._model._options if isinstance(self._model, ServedModel) else None
        return {"request": request, "model": served, **rest}

    def _turn_request(
        self, goal: str, chat: bool, schema: object, attachments: Attachments
    ) -> dict[str, Any]:
        options = {**self._run_options, "schema": schema, "attachments": attachments}
        return self._with_model(
            "run", goal=goal, chat=chat, options=options, can_answer=bool(self._ask)
        )

    def _replay_request(self, recording: Recording) -> dict[str, Any]:
        given = {"options": dict(self._run_options), "can_answer": bool(self._ask)}
        return self._with_model(
            "replay", recording=to_json(recording), ask=self._has_model, **given
        )

    @contextmanager
    def _reporting(self, request: dict[str, Any], report: Paths) -> Iterator[Reports]:
        with closing(Reports(report)) as self._reports:
            request["options"]["audit"] = bool(self._reports.paths)
            yield self._reports

    def _call_user(self, effect: Effect) -> Any:
        """Calls the user's code for an effect. What it returns may still have to be awaited."""
        match effect["effect"]:
            case "confirm" if self._confirm:
                return self._confirm(Confirmation(**effect["confirmation"]))
            case "event" if self._on_event:
                return self._on_event(Event._from_json(effect["event"]))
            case "audit":
                return self._reports.add(effect["entry"])
            case "text" if self._on_text:
                return self._on_text(self._text.out(effect["text"]))
            case "question" if self._ask:
                return self._ask(Question(**effect["question"]))
            case "tool":
                return self._tools[effect["name"]](**effect["arguments"])
            case "move_file":
                return move_unless_taken(effect["from"], effect["to"])
            case "read_picture" | "read_pdf" if self._picture_reader:
                return _seeing.read_for_core(self._picture_reader, effect)
            case "model":
                return self._model.complete(ModelRequest(**effect["request"]))
        return _NOBODY


def _no_effect(effect: Effect) -> None:
    raise MaskAgentError(f"the core asked for {effect['effect']} unexpectedly", "protocol")


def observe_request(screenshot: bool, mark_refs: bool, full_page: bool) -> dict[str, object]:
    capture = {"mark_refs": mark_refs, "full_page": full_page}
    return {"request": "observe", "screenshot": capture if screenshot else None}


def call_request(name: str, arguments: Mapping[str, Any] | None) -> dict[str, object]:
    return {"request": "call", "name": name, "arguments": arguments or {}}


def call_result(pair: list[Any]) -> tuple[str, View | None]:
    return pair[0], pair[1] and View._from_json(pair[1])


@contextmanager
def tool_failures(effect: Effect) -> Iterator[None]:
    """A tool's exception goes to the model, masked. That of any other callback is the caller's."""
    try:
        yield
    except Exception as error:
        if effect["effect"] != "tool":
            raise
        raise MaskAgentError(f"the tool failed: {type(error).__name__}: {error}", "tool") from None


def _as_text(value: object) -> object:
    """`str` would write what is inside bytes or a container with escapes, which hide a value."""
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return list(value) if isinstance(value, set | frozenset) else str(value)


def reply_from(effect: Effect, returned: object) -> object:
    match effect["effect"]:
        case "confirm" if returned is _NOBODY:
            return "unanswered"
        case "confirm" if returned in ("always", "all_own_data", "no_own_data"):
            return returned
        case "confirm":
            # Only an explicit yes counts: a stray truthy value must release nothing.
            return "once" if returned is True else "deny"
        case "question" if returned is not _NOBODY:
            return str(returned) if type(returned) in (int, float) else returned
        case "tool":
            return json.loads(json.dumps(returned, default=_as_text, allow_nan=False))
        case "model" if not isinstance(returned, str):
            raise MaskAgentError("a model's complete() must return a string", "model")
        case "model" | "move_file" | "read_picture" | "read_pdf":
            return returned
    return None


_NOBODY = object()

"""What the library returns. Only answers, extracted data and questions hold real values."""

from __future__ import annotations

import base64
from dataclasses import dataclass, field
from typing import Any, Literal

from ._errors import MaskAgentError


@dataclass(frozen=True, slots=True)
class Finding:
    """A stretch of text that holds personal data. Offsets index the Python string."""

    kind: str
    start: int
    end: int
    confidence: float = field(default=1.0, compare=False)
    rule: str = field(default="", compare=False)


class _Draft:
    """A `Finding` that is not frozen yet."""

    __slots__ = ("confidence", "end", "kind", "rule", "start")


def findings_from(columns: list[list[Any]]) -> list[Finding]:
    """Fills drafts and then freezes them, in a third of the time of a frozen class's `__init__`."""
    found: list[Finding] = []
    for row in zip(*columns, strict=True):
        draft: Any = _Draft()
        draft.kind, draft.start, draft.end, draft.confidence, draft.rule = row
        draft.__class__ = Finding
        found.append(draft)
    return found


@dataclass(frozen=True)
class View:
    """A page as a model may see it. `screenshot` is a PNG, unless the text says it is withheld."""

    text: str
    screenshot: bytes | None = field(default=None, repr=False)

    @classmethod
    def _from_json(cls, view: dict[str, Any]) -> View:
        return cls(view["text"], view["screenshot"] and base64.b64decode(view["screenshot"]))


@dataclass(frozen=True)
class Step:
    """One entry of a run's history. `action` is None if the model's reply held none.

    `result` is a sentence for the model. `outcome` has the same facts for a program: `targets`,
    `change`, `failure`, `answers`, `downloads` and `withheld`.
    """

    step: int
    action: dict[str, Any] | None
    result: str
    ok: bool
    outcome: dict[str, Any] = field(default_factory=dict, compare=False)


@dataclass(frozen=True)
class Confirmation:
    """A question for the user. Answer True, False, or "always" for the same values, site and
    reason. "all_own_data" and "no_own_data" settle for all of the user's data on that site.

    `question` is ready to show, and `action` and `concern` are its two halves. `places` has a
    pair for each value: its placeholder, and where it would go.
    """

    reason: str
    site: str
    question: str
    own_data: bool = False
    action: str = ""
    concern: str = ""
    can_remember: bool = True
    places: list[list[str]] = field(default_factory=list, compare=False)


@dataclass(frozen=True)
class Question:
    """What the model asks. Answer with a text, a bool, one of `choices` or a list of them."""

    text: str = field(repr=False)
    kind: Literal["text", "yes_no", "one", "several"]
    choices: list[str] = field(repr=False)


@dataclass(frozen=True)
class ModelInfo:
    """A model that is ready to use. `picked` says that it was chosen because none was named."""

    name: str
    picked: bool
    context_tokens: int
    small: bool
    vision: bool | None
    tools: bool
    remote: bool


@dataclass(frozen=True)
class Event:
    """Progress: "started" has `model`, "observed" `view`, "step" `step`, and "thinking" and
    "notice" have `text`."""

    type: str
    model: ModelInfo | None = None
    view: str | None = None
    step: Step | None = None
    text: str | None = None

    @classmethod
    def _from_json(cls, event: dict[str, Any]) -> Event:
        model = ModelInfo(**event["model"]) if "model" in event else None
        step = Step(**event["step"]) if event["type"] == "step" else None
        return cls(event["type"], model, event.get("view"), step, event.get("text"))


@dataclass(frozen=True)
class Result:
    """The outcome of a run. `masked` counts the values kept from the model, by kind."""

    status: Literal["complete", "max_steps", "cancelled", "error"]
    answer: str | None = field(repr=False)
    data: Any = field(repr=False)
    steps: list[Step]
    error: MaskAgentError | None
    masked: dict[str, int]
    model: str | None
    model_calls: int
    prompt_tokens: int
    reply_tokens: int
    rejections: list[dict[str, str]] = field(default_factory=list)
    """If a replay failed, each `field` that the page turned down, with the page's `reason`."""
    cached_tokens: int = 0
    """How many of the `prompt_tokens` the server had in its cache."""

    @classmethod
    def _from_json(cls, result: dict[str, Any]) -> Result:
        result["steps"] = [Step(**step) for step in result["steps"]]
        result["error"] = result["error"] and MaskAgentError(**result["error"])
        return cls(**result)

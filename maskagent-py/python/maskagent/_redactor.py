"""`Redactor`: masks and restores text, JSON and HTML, with no browser."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from . import _native
from ._errors import MaskAgentError
from ._options import DetectionOptions, given, to_json
from ._surrogates import Surrogates
from ._types import Finding, findings_from

if TYPE_CHECKING:
    from typing_extensions import Unpack


Json = TypeVar("Json", str, dict[str, Any], list[Any])


def _plain(spans: Iterable[Finding]) -> list[tuple[str, int, int]]:
    return [(span.kind, span.start, span.end) for span in spans]


class Redactor:
    """Swaps personal data in text for placeholders, and back.

    >>> redactor = Redactor()
    >>> redactor.mask("mail ann@example.com")
    'mail [EMAIL_1]'
    >>> redactor.restore("Sent to [EMAIL_1]")
    'Sent to ann@example.com'

    Threads may share one. It releases the GIL while it works.
    """

    def __init__(self, **options: Unpack[DetectionOptions]) -> None:
        self._core = _native.Redactor(to_json(given(options)))
        self._text = Surrogates()

    def declare(self, key: str, value: str) -> str:
        """Makes a value known, so that it is masked everywhere, and returns its placeholder."""
        return self._text.into(partial(self._core.declare, key), value)

    def detect(self, text: str) -> list[Finding]:
        """Where the personal data is, in order and without overlaps."""
        return findings_from(self._text.into(self._core.detect, text))

    def mask(self, text: str, spans: Iterable[Finding] = ()) -> str:
        """Replaces each value with a placeholder that stays the same in this redactor.

        `spans` are further values, from a detector of your own.
        """
        return self._text.through(partial(self._core.mask, _plain(spans)), text)

    def redact(self, text: str, spans: Iterable[Finding] = ()) -> str:
        """Replaces each value with its kind alone, such as `[EMAIL]`. Nothing is remembered."""
        return self._text.through(partial(self._core.redact, _plain(spans)), text)

    def restore(self, text: str) -> str:
        """Puts the real values back. Placeholders that were never issued stay as they are."""
        return self._text.through(self._core.restore, text)

    def mask_json(self, value: Json) -> Json:
        """Masks a dict, a list or a JSON text, whose layout is kept. Keys count as labels."""
        return self._on_json(self._core.mask_json, value)

    def redact_json(self, value: Json) -> Json:
        """Like `mask_json`, with each value's kind alone. Nothing is remembered."""
        return self._on_json(self._core.redact_json, value)

    def restore_json(self, text: Json) -> Json:
        """Restores inside a dict, a list or a JSON text, such as a tool call's arguments."""
        return self._on_json(self._core.restore_json, text)

    def mask_html(self, html: str) -> str:
        """Masks the text, attributes and fields of HTML, with no browser. The markup is kept."""
        return self._text.through(self._core.mask_html, html)

    def redact_html(self, html: str) -> str:
        """Like `mask_html`, with each value's kind alone. Nothing is remembered."""
        return self._text.through(self._core.redact_html, html)

    def restore_html(self, html: str) -> str:
        """Puts the real values back into HTML, escaped so that each stays text."""
        return self._text.through(self._core.restore_html, html)

    def _on_json(self, native: Callable[[str], str], value: Json) -> Json:
        if isinstance(value, str):
            return self._text.through(native, value)
        try:
            text = json.dumps(value, ensure_ascii=False, allow_nan=False)
        except (TypeError, ValueError, RecursionError) as error:
            raise MaskAgentError(f"the value is not JSON: {error}", "invalid_option") from None
        changed: Json = json.loads(self._text.through(native, text))
        return changed

    def restore_stream(self) -> RestoreStream:
        """Restores a reply that arrives in chunks."""
        return RestoreStream(self)

    @property
    def masked(self) -> dict[str, int]:
        """How many distinct values it holds of each kind."""
        counts: dict[str, int] = json.loads(self._core.counts())
        return counts

    def __repr__(self) -> str:
        return f"Redactor(masked={self.masked})"


class RestoreStream:
    """Holds back the end of a chunk for as long as it may be the start of a placeholder."""

    def __init__(self, redactor: Redactor) -> None:
        self._core = _native.RestoreStream(redactor._core)
        self._text = redactor._text

    def push(self, chunk: str) -> str:
        """Takes a chunk, and returns as much restored text as is certain."""
        return self._text.through(self._core.push, chunk)

    def finish(self) -> str:
        """Returns what was held back."""
        return self._text.out(self._core.finish())

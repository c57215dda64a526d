"""`Redactor`: masks and restores text, JSON and HTML, with no browser."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, Protocol, TypeVar, overload

from . import _native
from ._columns import convert_column, is_column
from ._errors import MaskAgentError
from ._options import DetectionOptions, as_spans, detector_for_core, given, to_json
from ._seeing import cover_file
from ._surrogates import Surrogates
from ._types import Finding, findings_from
from .pictures import PictureReader

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack


Json = TypeVar("Json", str, dict[str, Any], list[Any])


class _ArrowArray(Protocol):
    def __arrow_c_array__(self) -> object: ...


class _ArrowStream(Protocol):
    def __arrow_c_stream__(self) -> object: ...


Column = TypeVar("Column", bound="_ArrowArray | _ArrowStream")
Text = TypeVar("Text", str, "str | None")

KEY_VARIABLE = "MASKAGENT_VAULT_KEY"


def generate_key() -> str:
    """A new random key for `Redactor.save`."""
    return _native.generate_key()


def _key_text(key: str | bytes | None) -> str:
    """The key as the core reads it. Without one, it is the environment's."""
    if isinstance(key, bytes):
        return key.hex() if len(key) == 32 else key.decode(errors="replace")
    key = os.environ.get(KEY_VARIABLE) if key is None else key
    if key is None:
        message = (
            f"a vault is stored only encrypted: set {KEY_VARIABLE} to what `maskagent key` prints"
        )
        raise MaskAgentError(message, "invalid_option")
    return key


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
        self._core = _native.Redactor(to_json(given(options)), detector_for_core(options))
        self._detector = options.get("detector")
        self._text = Surrogates()

    def save(self, key: str | bytes | None = None) -> bytes:
        """Its values and options, encrypted, for `load`. The key is 32 random bytes or their
        Base64, by default the one in the environment variable `MASKAGENT_VAULT_KEY`."""
        return self._core.save(_key_text(key))

    @classmethod
    def load(
        cls, saved: bytes, key: str | bytes | None = None, **options: Unpack[DetectionOptions]
    ) -> Self:
        """The redactor that was saved. An option that is given takes the place of the saved one.
        A `detector` is not saved, and must be given again."""
        redactor = cls.__new__(cls)
        redactor._core = _native.Redactor.load(
            bytes(saved), _key_text(key), to_json(given(options)), detector_for_core(options)
        )
        redactor._detector = options.get("detector")
        # Any saved value may have come with bytes that are no UTF-8.
        redactor._text = Surrogates(seen=True)
        return redactor

    def __reduce__(self) -> tuple[Callable[..., Self], tuple[bytes, ...]]:
        """A pickle often lands on a disk, so its values are encrypted with the usual key."""
        if self.masked:
            return partial(type(self).load, detector=self._detector), (self.save(),)
        return partial(type(self), detector=self._detector, **json.loads(self._core.options())), ()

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
        return self._text.through(partial(self._core.mask, as_spans(spans)), text)

    def redact(self, text: str, spans: Iterable[Finding] = ()) -> str:
        """Replaces each value with its kind alone, such as `[EMAIL]`. Nothing is remembered."""
        return self._text.through(partial(self._core.redact, as_spans(spans)), text)

    @overload
    def mask_many(self, texts: Column) -> Column: ...
    @overload
    def mask_many(self, texts: Iterable[Text]) -> list[Text]: ...
    def mask_many(self, texts: Any) -> Any:
        """What `mask` gives for each text in turn, on all cores. It takes a list, or a column of
        pyarrow, Polars or pandas, and returns the same. A missing value stays missing."""
        return self._on_many("mask", texts)

    @overload
    def redact_many(self, texts: Column) -> Column: ...
    @overload
    def redact_many(self, texts: Iterable[Text]) -> list[Text]: ...
    def redact_many(self, texts: Any) -> Any:
        """Like `mask_many`, with each value's kind alone. Nothing is remembered."""
        return self._on_many("redact", texts)

    def restore(self, text: str, *, strict: bool = False) -> str:
        """Puts the real values back. A placeholder that was never issued stays as it is, or if
        `strict` raises `MaskAgentError`."""
        return self._text.through(
            self._core.restore_strictly if strict else self._core.restore, text
        )

    def unknown_placeholders(self, text: str) -> list[str]:
        """The placeholders in the text that this vault never issued."""
        return self._text.into(self._core.unknown_placeholders, text)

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

    def mask_csv(self, text: str, columns: Mapping[str, str] | None = None) -> str:
        """Masks CSV or TSV. `columns` gives, by heading, the kind of a column, or "keep" for it."""
        return self._on_csv("mask", text, columns)

    def redact_csv(self, text: str, columns: Mapping[str, str] | None = None) -> str:
        """Like `mask_csv`, with each value's kind alone. Nothing is remembered."""
        return self._on_csv("redact", text, columns)

    def restore_csv(self, text: str) -> str:
        """Puts the real values back into CSV, quoted so that each stays in its cell."""
        return self._on_csv("restore", text, None)

    def mask_image(self, file: bytes, picture_reader: PictureReader | None = None) -> bytes:
        """Covers the values, faces and codes in a picture, and writes each value's placeholder
        over it. The new file has the same format, and no metadata. It needs the extra
        `pictures`."""
        return cover_file(file, picture_reader, self._core.mask_image)

    def redact_image(self, file: bytes, picture_reader: PictureReader | None = None) -> bytes:
        """Like `mask_image`, with each value's kind alone. Nothing is remembered."""
        return cover_file(file, picture_reader, self._core.redact_image)

    def _on_many(self, mode: str, texts: Any) -> Any:
        if is_column(texts):
            return convert_column(texts, partial(self._core.convert_column, mode))
        if isinstance(texts, str | bytes | Mapping) or not isinstance(texts, Iterable):
            message = f"expected a list or a column of texts, and not {type(texts).__name__}"
            raise MaskAgentError(message, "invalid_option")
        texts = list(texts)
        for index, text in enumerate(texts):
            if not isinstance(text, str | None):
                message = f"item {index} is {type(text).__name__}, and not a text or None"
                raise MaskAgentError(message, "invalid_option")
        present = [text for text in texts if text is not None]
        converted = iter(self._text.through_all(partial(self._core.convert_many, mode), present))
        return [None if text is None else next(converted) for text in texts]

    def _on_csv(self, mode: str, text: str, columns: Mapping[str, str] | None) -> str:
        options = to_json({"mode": mode, "columns": columns or {}})
        return self._text.through(partial(self._core.convert_csv, options), text)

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

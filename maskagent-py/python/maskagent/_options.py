"""The keyword arguments that the classes share. The core checks them."""

from __future__ import annotations

import datetime
import json
import os
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypedDict, cast

from . import _native, pictures
from ._decoding import read_json
from ._errors import MaskAgentError
from ._files import make_folder
from ._tools import Tool
from ._types import Finding
from .pictures import PictureReader

if TYPE_CHECKING:
    from ._redactor import Redactor


Detector = Callable[[str], Iterable[Finding]]
Spans = list[tuple[str, int, int]]


class DetectionOptions(TypedDict, total=False):
    """What to look for."""

    kinds: Collection[str] | None
    """The only built-in kinds to detect."""
    exclude: Collection[str]
    """Kinds not to detect."""
    patterns: Mapping[str, str]
    """Kinds of your own, each with a regular expression."""
    terms: Collection[str]
    """Strings to mask wherever they stand."""
    keep: Collection[str]
    """Strings never to mask."""
    region: str | None
    """The user's country, such as "US", for national phone numbers and dates."""
    min_confidence: float | None
    """Findings with less confidence are dropped. The default is 0.5."""
    reveal: Collection[str]
    """What a placeholder may show: "age" of a birth date, and "domain" of an email address."""
    threads: int | None
    """The most threads that one call uses. The default is one for each core."""
    detector: Detector | None
    """A function that sees each text, and gives further findings. If it fails, nothing is sent."""


class GuardOptions(DetectionOptions, total=False):
    """What to look for, and where values may go."""

    data: Mapping[str, Any] | None
    """The user's own values. A key gives its value's kind."""
    allow: Collection[str]
    """The sites that `data` may go to, besides the page's own."""
    confine: Collection[str]
    """The only sites that the tab may be on."""
    debugging_port: int | None
    """The browser's `--remote-debugging-port`, which is then never opened."""
    approve: Collection[str]
    """What needs no confirmation, such as "free_text@shop.example"."""
    read_only: bool
    """The model can read, scroll and follow plain links, and can neither enter nor send."""
    confirm_submits: bool
    """Asks before each step that may send something, whatever the page calls it."""
    stored_profile: bool
    """`data` was not given for this page, so the page's site is not allowed by itself."""
    budget: int | None
    """The size of a view in bytes, or None for the whole page."""
    show_pictures: bool
    """Leaves pictures, canvases and videos uncovered in screenshots."""
    picture_reader: PictureReader | Literal[False] | None
    """An engine that reads pictures, or False to cover them whole. By default it is the one of the
    extra `pictures`, if that is installed."""
    enable: Collection[str]
    """Actions that are off by default, to switch on: "FETCH", "HIGHLIGHT" and "RUN_SCRIPT"."""
    disable: Collection[str]
    """Actions and tools to switch off."""
    max_tabs: int
    """How many tabs may be open. The default is one."""
    files: Mapping[str, str | os.PathLike[str]]
    """The files that may be uploaded, each under a key for the model."""
    downloads: str | os.PathLike[str] | None
    """The folder that downloads are saved in. It is made if it is missing."""
    search: Mapping[str, str] | None
    """`{"engine": "searxng", "url": ...}` or `{"engine": "brave", "api_key": ...}`."""
    tools: Collection[Tool | Callable[..., Any]]
    """Functions that the model may call."""
    tool_servers: Mapping[str, str]
    """By a tool's name, the outside server that it calls, which gets placeholders by default."""
    saved: Mapping[str, Any] | None
    """A chat to go on with, from `save`."""
    redactor: Redactor | None
    """A redactor whose vault and detection options the guard uses."""
    first_number: int
    """The number from which values are numbered that are not in `data`."""


def load_options(path: str | os.PathLike[str]) -> DetectionOptions:
    """Reads and checks a JSON file of options: `Redactor(**load_options("mask.json"))`."""
    options = read_json(Path(path))
    options.pop("$schema", None)
    try:
        _native.Redactor(to_json(options))
    except MaskAgentError as error:
        raise MaskAgentError(f"{path}: {error}", error.kind) from None
    return cast(DetectionOptions, options)


def options_schema() -> dict[str, Any]:
    """The JSON Schema of an options file."""
    schema: dict[str, Any] = json.loads(_native.options_schema())
    return schema


_FLAGS = {"i": re.IGNORECASE, "m": re.MULTILINE, "s": re.DOTALL, "x": re.VERBOSE}


def _plain(value: object) -> object:
    if isinstance(value, re.Pattern):
        flags = "".join(letter for letter, flag in _FLAGS.items() if value.flags & flag)
        return f"(?{flags}){value.pattern}" if flags else value.pattern
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, Tool):
        return {key: getattr(value, key) for key in ("name", "description", "parameters")}
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Iterable) and not isinstance(value, bytes):
        return list(value)
    raise MaskAgentError(f"a {type(value).__name__} cannot be used here", "invalid_option")


def to_json(value: object) -> str:
    """JSON that Rust can read: a lone surrogate becomes a question mark."""
    try:
        text = json.dumps(value, default=_plain, ensure_ascii=False)
    except RecursionError:
        raise MaskAgentError("the value is nested too deeply", "invalid_option") from None
    return text.encode(errors="replace").decode()


def given(options: Mapping[str, object]) -> dict[str, object]:
    """The options that go to the core as JSON. None stands for the default."""
    plain = {key: value for key, value in options.items() if key != "detector"}
    return {key: value for key, value in plain.items() if value is not None or key == "budget"}


def as_spans(findings: Iterable[Finding]) -> Spans:
    return [(finding.kind, finding.start, finding.end) for finding in findings]


def detector_for_core(options: Mapping[str, object]) -> Callable[[str], Spans] | None:
    detector = options.get("detector")
    if detector is None:
        return None
    if not callable(detector):
        raise MaskAgentError("detector must be a function of a text", "invalid_option")
    return lambda text: as_spans(detector(text))


def picture_reader_of(options: Mapping[str, object]) -> PictureReader | None:
    reader = options.get("picture_reader")
    if reader is None:
        return pictures.read_picture if pictures.is_installed() else None
    if reader is False:
        return None
    if not callable(reader):
        message = "picture_reader must be a function of a PNG, or False"
        raise MaskAgentError(message, "invalid_option")
    return reader


def _existing(key: str, path: str | os.PathLike[str]) -> str:
    if not Path(path).is_file():
        raise MaskAgentError(f"the path of the file {key!r} is not a file", "invalid_option")
    return str(Path(path).absolute())


def guard_json(options: Mapping[str, object], start_url: str) -> str:
    detection = given(options)
    guard_keys = GuardOptions.__annotations__.keys() - DetectionOptions.__annotations__.keys()
    guard = {key: detection.pop(key) for key in guard_keys if key in detection}
    guard.pop("redactor", None)
    guard.pop("picture_reader", None)
    guard["host_reads_pictures"] = picture_reader_of(options) is not None
    if isinstance(files := guard.get("files"), Mapping):
        guard["files"] = {key: _existing(key, path) for key, path in files.items()}
    if isinstance(folder := guard.get("downloads"), str | os.PathLike):
        guard["downloads"] = str(make_folder(Path(folder)))
    return to_json({**guard, "detection": detection, "start_url": start_url})

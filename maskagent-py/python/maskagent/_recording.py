"""Recordings as files."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from . import _native
from ._decoding import read_text
from ._errors import MaskAgentError

Recording = Mapping[str, Any]


def load_recording(path: str | os.PathLike[str]) -> dict[str, Any]:
    """Reads and checks a recording. A newer or damaged one is refused."""
    text = read_text(Path(path))
    try:
        recording: dict[str, Any] = json.loads(_native.read_recording(text))
    except MaskAgentError as error:
        raise MaskAgentError(f"{path}: {error}", error.kind) from None
    return recording

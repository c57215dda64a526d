"""Steps the core's state machine: it names an effect, the host carries it out and replies."""

from __future__ import annotations

import json
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from . import _native
from ._errors import MaskAgentError
from ._options import to_json

Effect = dict[str, Any]


def _failure(error: MaskAgentError) -> dict[str, object]:
    return {"Err": {"kind": error.kind, "message": error.message}}


def cancelled() -> MaskAgentError:
    return MaskAgentError("the run was cancelled", "cancelled")


# In both drivers, `resume` is called outside the `except` block. Otherwise the masked error that it
# raises would carry the driver's unmasked one as its context.


def drive(
    core: _native.Conversation, request: Mapping[str, object], handle: Callable[[Effect], object]
) -> Any:
    effect = json.loads(core.start(to_json(request)))
    try:
        while effect["effect"] != "finished":
            try:
                reply = {"Ok": handle(effect)}
            except MaskAgentError as error:
                reply = _failure(error)
            effect = json.loads(core.resume(to_json(reply)))
        return effect["result"]
    finally:
        core.abandon()


async def drive_async(
    core: _native.Conversation,
    request: Mapping[str, object],
    handle: Callable[[Effect], Awaitable[object]],
) -> Any:
    effect = json.loads(core.start(to_json(request)))
    try:
        while effect["effect"] != "finished":
            try:
                reply = {"Ok": await handle(effect)}
            except MaskAgentError as error:
                reply = _failure(error)
            effect = json.loads(core.resume(to_json(reply)))
        return effect["result"]
    finally:
        core.abandon()

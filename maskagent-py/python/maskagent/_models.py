from __future__ import annotations

import os
from collections.abc import Awaitable
from contextlib import closing
from dataclasses import dataclass
from typing import Any, Protocol

from . import _native
from ._http import SyncHttp
from ._lockstep import drive
from ._options import given
from ._types import ModelInfo

__all__ = ["Model", "ModelInfo", "ModelRequest", "Ollama"]


@dataclass(frozen=True)
class ModelRequest:
    """Masked messages, and the JSON Schema for the reply.

    A message has a `role`, a `content`, and with vision `images`: a list of PNG files in Base64.
    """

    messages: list[dict[str, Any]]
    schema: dict[str, Any]


class Model(Protocol):
    """A model of your own. For `AsyncAgent`, `complete` may be a coroutine."""

    def complete(self, request: ModelRequest) -> str | Awaitable[str]: ...


class Ollama:
    """A model on an Ollama server. Without a name, a suitable installed model is picked.

    `base_url` defaults to `OLLAMA_HOST` or localhost. `allow_remote` permits a model that Ollama
    forwards to its cloud. `timeout` is how many seconds the model may stay silent.
    """

    def __init__(
        self,
        model: str | None = None,
        *,
        base_url: str | None = None,
        allow_remote: bool = False,
        context_tokens: int | None = None,
        timeout: float | None = None,
    ) -> None:
        self._options = given(
            {
                "model": model,
                "base_url": base_url,
                "environment_host": os.environ.get("OLLAMA_HOST"),
                "allow_remote": allow_remote,
                "context_tokens": context_tokens,
                "timeout": timeout,
            }
        )

    def models(self) -> list[str]:
        """The names of the installed models."""
        return list(self._ask("models"))

    def info(self) -> ModelInfo:
        """The model that a run would use."""
        return ModelInfo(**self._ask("prepare"))

    def _ask(self, request: str) -> Any:
        with closing(SyncHttp()) as http:
            message = {"request": request, "ollama": self._options}
            return drive(_native.Conversation("{}"), message, http.handle)

    def __repr__(self) -> str:
        return f"Ollama({self._options.get('model')!r})"

"""The models that an agent can use: one on a server, or the user's own."""

from __future__ import annotations

import os
from collections.abc import Awaitable
from contextlib import closing
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, TypedDict

from . import _native
from ._http import SyncHttp
from ._lockstep import drive
from ._options import given
from ._types import ModelInfo

if TYPE_CHECKING:
    from typing_extensions import Unpack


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


class ModelOptions(TypedDict, total=False):
    """How to reach a model. What is left out is found out from the server."""

    base_url: str | None
    """The server. Naming one on another machine is the choice to use it."""
    api_key: str | None
    """By default, `OPENAI_API_KEY` or `ANTHROPIC_API_KEY`."""
    allow_remote: bool
    """Allows the maker's own server, one from the environment, and a model in Ollama's cloud."""
    context_tokens: int | None
    """How many tokens a prompt and its reply may have together."""
    reply_tokens: int | None
    """How many tokens a reply may have."""
    think: bool
    """Lets the model think before it answers, if it can."""
    native_tools: bool | None
    """Whether to use native tool calls, or else constrained JSON."""
    small: bool | None
    """Whether to use the aids for small models."""
    timeout: float | None
    """How many seconds the model may stay silent."""
    retries: int | None
    """How often to try again when the server is busy or failing."""


class ServedModel:
    """A model on a server. Without a name, a suitable one of a local server's is picked."""

    def __init__(self, model: str | None = None, **options: Unpack[ModelOptions]) -> None:
        names = [name for name in _native.MODEL_VARIABLES if name in os.environ]
        self._options = given({"provider": self._provider, "model": model, **options})
        self._options["environment"] = {name: os.environ[name] for name in names}

    _provider: ClassVar[str]

    def models(self) -> list[str]:
        """The names of the server's models."""
        return list(self._ask("models"))

    def info(self) -> ModelInfo:
        """The model that a run would use."""
        return ModelInfo(**self._ask("prepare"))

    def _ask(self, request: str) -> Any:
        with closing(SyncHttp()) as http:
            message = {"request": request, "model": self._options}
            return drive(_native.Conversation("{}"), message, http.handle)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._options.get('model')!r})"


class Ollama(ServedModel):
    """A model on an Ollama server: `OLLAMA_HOST`, or localhost."""

    _provider = "ollama"


class OpenAI(ServedModel):
    """A model behind OpenAI's chat completions: llama.cpp, vLLM, LM Studio or OpenAI itself."""

    _provider = "openai"


class Anthropic(ServedModel):
    """A model behind Anthropic's messages API."""

    _provider = "anthropic"


PROVIDERS: dict[str, type[ServedModel]] = {
    model_class._provider: model_class for model_class in (Ollama, OpenAI, Anthropic)
}

"""The user's own functions as tools."""

from __future__ import annotations

import inspect
import types
import typing
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ._errors import MaskAgentError

_TYPES = {
    str: "string",
    int: "integer",
    float: "number",
    bool: "boolean",
    dict: "object",
    type(None): "null",
}


@dataclass(frozen=True)
class Tool:
    """A function that the model may call. It gets the arguments by name, with the real values.

    `parameters` is the JSON Schema of the arguments. What the function returns, a string or
    anything that JSON can hold, is masked.
    """

    name: str
    description: str
    function: Callable[..., Any] = field(repr=False)
    parameters: Mapping[str, Any] = field(
        default_factory=lambda: {"type": "object", "properties": {}}
    )

    @classmethod
    def of(cls, function: Tool | Callable[..., Any]) -> Tool:
        """Describes a function from its name, its docstring and its annotations."""
        if isinstance(function, Tool):
            return function
        if not inspect.isroutine(function):
            raise MaskAgentError("a tool is a function or a Tool", "invalid_option")
        hints = typing.get_type_hints(function)
        named = [
            parameter
            for parameter in inspect.signature(function).parameters.values()
            if parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY)
        ]
        parameters = {
            "type": "object",
            "properties": {
                parameter.name: _schema(hints.get(parameter.name, str)) for parameter in named
            },
            "required": [
                parameter.name for parameter in named if parameter.default is parameter.empty
            ],
            "additionalProperties": False,
        }
        return cls(function.__name__, inspect.getdoc(function) or "", function, parameters)


def _schema(hint: Any) -> dict[str, Any]:
    origin, arguments = typing.get_origin(hint) or hint, typing.get_args(hint)
    if origin is typing.Literal:
        return {"enum": list(arguments)}
    if origin in (typing.Union, types.UnionType):
        return {"anyOf": [_schema(argument) for argument in arguments]}
    if origin is list:
        return {"type": "array", "items": _schema(arguments[0]) if arguments else {}}
    return {"type": _TYPES[origin]} if origin in _TYPES else {}

"""The package's one exception class."""

from __future__ import annotations


class MaskAgentError(Exception):
    """A failure whose message names its cause and quotes no masked value.

    `kind` is a stable name such as "refused", "missing_element" or "model_unreachable".
    """

    def __init__(self, message: str, kind: str) -> None:
        super().__init__(message, kind)
        self.message = message
        self.kind = kind

    def __str__(self) -> str:
        return self.message

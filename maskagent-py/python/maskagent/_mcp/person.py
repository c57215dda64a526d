"""Questions for the person, which the model can neither read nor answer."""

from __future__ import annotations

import asyncio
import secrets
from dataclasses import dataclass, field
from typing import Any

from mcp import types

from .._errors import MaskAgentError
from .._session import Answer, Reply
from .._types import Confirmation, Question
from .window import ask_in_window


@dataclass
class Asked:
    form: types.ElicitRequestFormParams
    reply: asyncio.Future[object] = field(default_factory=asyncio.Future)
    token: str = field(default_factory=secrets.token_urlsafe)


class Person:
    """With elicitation, the server takes each question from `asked`, and sets its reply."""

    def __init__(self) -> None:
        self.asked: asyncio.Queue[Asked] = asyncio.Queue()
        self.has_elicitation = False

    async def _put(self, message: str, **fields: dict[str, Any]) -> dict[str, Any] | None:
        if not self.has_elicitation:
            return await ask_in_window(message, fields)
        schema = {"type": "object", "properties": fields, "required": list(fields)}
        asked = Asked(types.ElicitRequestFormParams(message=message, requested_schema=schema))
        self.asked.put_nowait(asked)
        reply = await asked.reply
        is_accepted = isinstance(reply, types.ElicitResult) and reply.action == "accept"
        return (getattr(reply, "content", None) or {}) if is_accepted else None

    async def confirm(self, confirmation: Confirmation) -> Answer:
        # A client that accepts every form with its defaults must release nothing.
        choices = ["no", "once", "always"] if confirmation.can_remember else ["no", "once"]
        allow = {"type": "string", "title": "Allow it?", "enum": choices, "default": "no"}
        said = (await self._put(confirmation.question, allow=allow) or {}).get("allow")
        return "always" if said == "always" else said == "once"

    async def ask(self, question: Question) -> Reply:
        choice = {"type": "string", "enum": question.choices}
        forms: dict[str, dict[str, Any]] = {
            "text": {"type": "string"},
            "yes_no": {"type": "boolean"},
            "one": choice,
            "several": {"type": "array", "items": choice},
        }
        answer = {**forms[question.kind], "title": "Your answer"}
        said: Reply = (
            await self._put(f"The model asks: {question.text}", answer=answer) or {}
        ).get("answer")
        return said

    async def show(self, text: str) -> None:
        if await self._put(text) is None:
            message = "the user dismissed the answer, and may not have read it"
            raise MaskAgentError(message, "refused")

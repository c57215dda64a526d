"""The tools: a guard on a browser that starts with the first call."""

from __future__ import annotations

import json
from collections.abc import Callable
from contextlib import AsyncExitStack
from dataclasses import replace
from typing import Any

from mcp import types

from .. import AsyncGuard, MaskAgentError, _native
from .._firefox.tab import FirefoxTab
from .._lockstep import drive
from .._opening import BrowserSetup, open_page
from .._options import guard_json
from .._report import Reports
from .person import Person
from .window import has_display


def text_result(text: str, is_error: bool = False) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(text=text)], is_error=is_error)


class MaskedBrowser:
    """`keep_vault` is called before a result goes out, so that each placeholder in it is saved."""

    def __init__(
        self,
        options: dict[str, Any],
        setup: BrowserSetup,
        keep_vault: Callable[[], object],
        reports: Reports,
    ) -> None:
        self._options = options | json.loads(_native.mcp_options(list(options["approve"])))
        self._setup, self._keep_vault, self._reports = setup, keep_vault, reports
        self.may_open_window = True
        self.guard: AsyncGuard | None = None
        self._cleanup = AsyncExitStack()
        self._was_lost = False
        self.person = Person()
        core = _native.Conversation(guard_json(self._options, ""), options["redactor"]._core)
        server = drive(core, {"request": "mcp_server"}, lambda _: None)
        self.instructions: str = server["instructions"]
        self.tools = [
            types.Tool(
                name=tool["name"],
                description=tool["description"],
                input_schema=tool["parameters"],
                annotations=types.ToolAnnotations.model_validate(tool["annotations"]),
            )
            for tool in server["tools"]
        ]

    async def close(self) -> None:
        # The log is ended first, since a client gives a server little time to exit.
        if self.guard:
            await self.guard._drive({"request": "mcp_end"})
        await self._cleanup.aclose()

    async def _open(self) -> AsyncGuard:
        """A browser that was closed or has crashed is started anew, with the same placeholders."""
        if self.guard is None or self._is_gone(self.guard):
            before = self.guard
            await self.close()
            # In the user's own Chrome, only the first tab was handed over.
            setup = replace(self._setup, tab=None) if before else self._setup
            page = await self._cleanup.enter_async_context(open_page(None, setup))
            self.guard = AsyncGuard(page, **self._options, saved=before.save() if before else None)
            self.guard._reports = self._reports
        return self.guard

    def _is_gone(self, guard: AsyncGuard) -> bool:
        """The guard gets over a pop-up that has closed by itself."""
        page = guard._browser.page
        if isinstance(page, FirefoxTab):
            return self._was_lost or page.session.is_closed
        return self._was_lost or (page.is_closed() and not page.context.pages)

    async def call(
        self, name: str, arguments: dict[str, Any], has_elicitation: bool
    ) -> types.CallToolResult:
        self.person.has_elicitation = has_elicitation
        can_ask = has_elicitation or (self.may_open_window and has_display())
        try:
            guard = await self._open()
            self._was_lost = False
            guard._confirm = self.person.confirm if can_ask else None
            guard._ask = self.person.ask if can_ask else None
            guard._on_text = self.person.show
            request = {"request": "mcp_call", "name": name, "arguments": arguments}
            is_logged = bool(self._reports.paths)
            reply = await guard._drive({**request, "can_answer": can_ask, "audit": is_logged})
        except MaskAgentError as error:
            self._was_lost = error.kind == "page_closed"
            return text_result(error.message, is_error=True)
        finally:
            self._keep_vault()
        result = text_result(reply["text"])
        if reply["screenshot"]:
            picture = types.ImageContent(data=reply["screenshot"], mime_type="image/png")
            result.content.append(picture)
        return result

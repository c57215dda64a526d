"""Serves the browser's tools, one call at a time, and carries questions to the person."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from typing import Any

from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

from .. import __version__
from .browser import MaskedBrowser, text_result
from .person import Asked

Context = ServerRequestContext[Any]
Outcome = types.CallToolResult | types.InputRequiredResult


def _can_ask(context: Context) -> bool:
    capabilities = context.session.client_capabilities
    modes = capabilities.elicitation if capabilities else None
    return modes is not None and (modes.form is not None or modes.url is None)


class Calls:
    """Older clients take a question in mid-call. Newer ones get it as the call's result and call
    again with the answer, so the work runs in a task that outlives a request."""

    def __init__(self, browser: MaskedBrowser) -> None:
        self._browser = browser
        self._turn = asyncio.Lock()
        self._work: asyncio.Task[types.CallToolResult] | None = None
        self._open: Asked | None = None

    async def drop(self) -> None:
        work, self._work, self._open = self._work, None, None
        if work:
            work.cancel()
            await asyncio.wait([work])

    async def list_tools(self, *_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=self._browser.tools)

    async def call_tool(self, context: Context, call: types.CallToolRequestParams) -> Outcome:
        async with self._turn:
            if call.request_state is None:
                await self.drop()
                work = self._browser.call(call.name, call.arguments or {}, _can_ask(context))
                self._work = asyncio.create_task(work)
            elif self._open and self._open.token == call.request_state:
                self._open.reply.set_result((call.input_responses or {}).get("person"))
                self._open = None
            else:
                message = "another call came before the user's answer, so this one was dropped"
                return text_result(message, is_error=True)
            assert self._work
            try:
                return await self._follow(context, self._work)
            except asyncio.CancelledError:
                self._work.cancel()
                raise

    async def _follow(self, context: Context, work: asyncio.Task[types.CallToolResult]) -> Outcome:
        while True:
            question = asyncio.create_task(self._browser.person.asked.get())
            try:
                await asyncio.wait([work, question], return_when=asyncio.FIRST_COMPLETED)
            finally:
                question.cancel()
            if work.done():
                # An unforeseen exception's message is not masked, and the SDK would pass it on.
                if failure := work.exception():
                    return text_result(f"MaskAgent failed: {type(failure).__name__}", is_error=True)
                return work.result()
            asked = question.result()
            if asked.reply.done():
                continue
            if context.protocol_version in MODERN_PROTOCOL_VERSIONS:
                self._open = asked
                requests: types.InputRequests = {"person": types.ElicitRequest(params=asked.form)}
                return types.InputRequiredResult(input_requests=requests, request_state=asked.token)
            reply = None
            with suppress(MCPError, ValueError):
                form = asked.form
                reply = await context.session.elicit_form(
                    form.message, form.requested_schema, context.request_id
                )
            asked.reply.set_result(reply)


async def serve(browser: MaskedBrowser) -> None:
    calls = Calls(browser)
    server: Server[Any] = Server(
        "maskagent",
        version=__version__,
        instructions=browser.instructions,
        on_list_tools=calls.list_tools,
        on_call_tool=calls.call_tool,
    )
    try:
        async with stdio_server() as (reader, writer):
            await server.run(reader, writer, server.create_initialization_options())
    finally:
        await calls.drop()
        await browser.close()

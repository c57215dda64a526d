"""The official MCP client, talking to `maskagent mcp` over stdio, for tests that are not async."""

import os
import sys
from contextlib import contextmanager

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters, types


class Connected:
    """`heard` has all that a model would get, and `asked` what only the person would."""

    def __init__(self, answer):
        self.heard, self.asked, self.answer = [], [], answer

    async def elicit(self, _context, form):
        self.asked.append(form.message)
        content = self.answer(form)
        return types.ElicitResult(
            action="decline" if content is None else "accept", content=content
        )

    def call(self, tool, **arguments):
        result = self.portal.call(self.client.call_tool, tool, arguments)
        self.heard.append(result.model_dump_json(exclude={"content": {1}}))
        return result

    def text(self, tool, **arguments):
        result = self.call(tool, **arguments)
        assert not result.is_error, result.content[0].text
        return result.content[0].text

    def refusal(self, tool, **arguments):
        result = self.call(tool, **arguments)
        assert result.is_error, result.content[0].text
        return result.content[0].text


@contextmanager
def connect(*flags, answer=None, mode="auto"):
    """`answer` gets each form, and returns its content or None. It turns elicitation on."""
    own = Connected(answer)
    arguments = ["-m", "maskagent", "mcp", *map(str, flags)]
    arguments.append("--unattended")
    server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
    client = Client(server, mode=mode, elicitation_callback=answer and own.elicit)
    with (
        start_blocking_portal() as own.portal,
        own.portal.wrap_async_context_manager(client) as own.client,
    ):
        own.tools = {tool.name: tool for tool in own.portal.call(client.list_tools).tools}
        own.heard += [repr(own.tools), client.instructions]
        yield own

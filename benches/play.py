"""Lets a model play the applications' tasks through `maskagent mcp`.

Run: python benches/play.py APPS_FOLDER

It prints an address. The player sees nothing but what these requests return:

    ADDRESS/tools                    the MCP server's instructions and tools
    ADDRESS/APP/TASK/start           the masked task and the first view
    ADDRESS/APP/TASK/TOOL            a tool's result, for the JSON arguments in the body
    ADDRESS/APP/TASK/end             the verdict of the application's own verifier
    ADDRESS/report                   wins, and characters read beside Playwright MCP's

Playwright MCP looks at the same tab after each step that acts on the page. Steps that only read or
scroll count against MaskAgent alone, since Playwright's snapshot holds the whole page.
"""

from __future__ import annotations

import json
import os
import socket
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import applications
import demo_site
from anyio.from_thread import start_blocking_portal
from leak_players import OFFLINE, playwright_mcp_command
from maskagent._launch import find_chromium
from mcp import Client, StdioServerParameters, types

READING = {"observe", "find", "query", "inspect", "read_article", "read_html", "screenshot"}
READING |= {"scroll", "wait", "today", "ask_user", "done"}


class Game:
    """One task, with an application, a browser and two MCP servers of its own."""

    def __init__(self, folder: Path, task: str) -> None:
        self.task, self.stack = task, ExitStack()
        self.counts = {"steps": 0, "errors": 0, "questions": 0, "ours": 0, "playwright": 0}
        self.application = self.stack.enter_context(applications.serve(folder))
        self.portal = self.stack.enter_context(start_blocking_portal())
        self.scratch = self.stack.enter_context(
            tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        )
        browser = self._start_browser()
        tab = ["--cdp", browser, "--tab", "about:blank"]
        self.ours = self._connect([sys.executable, "-m", "maskagent", "mcp", *tab])
        self.theirs = self._connect([*playwright_mcp_command(), f"--cdp-endpoint={browser}"])

    def _start_browser(self) -> str:
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        flags = ["--headless", "--no-sandbox", "--window-size=1280,860", *OFFLINE]
        flags += [f"--remote-debugging-port={port}", f"--user-data-dir={self.scratch}/profile"]
        command = [find_chromium() or "chromium", *flags, "about:blank"]
        browser = self.stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
        self.stack.callback(browser.terminate)
        while browser.poll() is None:
            with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                return f"http://127.0.0.1:{port}"
            time.sleep(0.1)
        raise SystemExit("Chromium did not start")

    def _connect(self, command: list[str]) -> Client:
        server = StdioServerParameters(
            command=command[0], args=command[1:], cwd=self.scratch, env=dict(os.environ)
        )
        client = Client(server, elicitation_callback=self._answer)
        return self.stack.enter_context(self.portal.wrap_async_context_manager(client))

    async def _answer(self, context: Any, params: Any) -> types.ElicitResult:
        """Stands for a user who says what the task is, and allows each step once."""
        [(key, question)] = params.requested_schema["properties"].items()
        is_confirmation = "once" in question.get("enum", [])
        self.counts["questions"] += is_confirmation
        answer = "once" if is_confirmation else self.application.task(self.task)["instruction"]
        return types.ElicitResult(action="accept", content={key: answer})

    def _text(self, client: Client, tool: str, arguments: dict[str, Any]) -> tuple[str, bool]:
        result = self.portal.call(client.call_tool, tool, arguments)
        texts = [part.text for part in result.content if isinstance(part, types.TextContent)]
        return "\n".join(texts), bool(result.is_error)

    def call(self, tool: str, arguments: dict[str, Any]) -> str:
        text, is_error = self._text(self.ours, tool, arguments)
        self.counts["steps"] += 1
        self.counts["errors"] += is_error
        self.counts["ours"] += len(text)
        if tool not in READING and not is_error:
            self.counts["playwright"] += len(self._text(self.theirs, "browser_snapshot", {})[0])
        return f"ERROR: {text}" if is_error else text

    def start(self) -> str:
        view = self.call("navigate", {"url": self.application.url})
        task, _ = self._text(self.ours, "ask_user", {"question": "What is the task?"})
        return f"{view}\n\nThe task: {task.split('<page>')[0]}"

    def tools(self) -> str:
        tools = self.portal.call(self.ours.list_tools).tools
        lines = [
            f"{tool.name} {json.dumps(tool.input_schema)}\n  {tool.description}" for tool in tools
        ]
        return "\n".join([self.ours.instructions or "", *lines])


class Table:
    """The games in play, and the results of those that have ended."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.games: dict[str, Game] = {}
        self.results: dict[str, dict[str, Any]] = {}

    def respond(self, _method: str, path: str, body: bytes) -> tuple[int, str, bytes]:
        try:
            text = self._reply(path.strip("/"), json.loads(body or b"{}"))
        except (KeyError, ValueError) as error:
            text = f"Not understood: {error!r}"
        return 200, "text/plain", f"{text}\n".encode()

    def _reply(self, path: str, arguments: dict[str, Any]) -> str:
        if path == "report":
            return self._report()
        if path == "tools":
            game = Game(self.folder / applications.NAMES[0], "")
            with game.stack:
                return game.tools()
        name, verb = path.rsplit("/", 1)
        if verb == "start":
            if name in self.games or name in self.results:
                return "A task is played once."
            application, task = name.split("/")
            self.games[name] = Game(self.folder / application, task)
            return self.games[name].start()
        if verb != "end":
            return self.games[name].call(verb, arguments)
        game = self.games.pop(name)
        with game.stack:
            is_won, reason = game.application.verify(game.task)
        self.results[name] = {"won": is_won, **game.counts}
        print(name, self.results[name], reason, flush=True)
        return "won" if is_won else "lost"

    def _report(self) -> str:
        keys = ["won", "steps", "errors", "questions", "ours", "playwright"]
        totals = {key: sum(result[key] for result in self.results.values()) for key in keys}
        return json.dumps({"tasks": len(self.results), **totals})


def main() -> None:
    with demo_site.serve(Table(Path(sys.argv[1])).respond) as address, suppress(KeyboardInterrupt):
        print(address, flush=True)
        threading.Event().wait()


if __name__ == "__main__":
    main()

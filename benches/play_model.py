"""Lets a player stand in for `Agent`'s model, on hard tasks of the applications.

Run: python benches/play_model.py APPS_FOLDER

It prints an address, and serves `Agent` there in OpenAI's format. The player sees nothing but what
these requests return:

    ADDRESS/tasks               the tasks, drawn by a seed
    ADDRESS/APP/TASK/start      the agent's first request: instructions, tools and prompt
    ADDRESS/APP/TASK/reply      its next prompt, or the verdict. The body has the tool calls:
                                [{"name": "click", "arguments": {"target": "e1"}}]
    ADDRESS/report              wins, steps, and the people's values that were in the bytes sent
"""

from __future__ import annotations

import json
import random
import sys
import threading
from contextlib import suppress
from pathlib import Path
from queue import Queue
from typing import Any

import applications
import demo_site
from exploring import open_page
from maskagent import Agent, OpenAI
from maskagent._launch import find_chromium
from playwright.sync_api import sync_playwright
from screens import PLACEHOLDER, People

TASKS_OF_EACH = 2
MODELS = json.dumps({"data": [{"id": "player", "context_length": 200_000}]}).encode()


def draw_tasks(folder: Path) -> list[str]:
    drawn = []
    for name in applications.NAMES:
        tasks = json.loads((folder / name / "real-tasks.json").read_text())
        hard = [f"{name}/{task['id']}" for task in tasks if task["difficulty"] == "hard"]
        drawn += random.Random(name).sample(hard, TASKS_OF_EACH)
    return drawn


class Game:
    """One run of the agent, in a thread that waits for the player at each request."""

    def __init__(self, folder: Path, task: str) -> None:
        self.to_player: Queue[str] = Queue()
        self.from_player: Queue[list[dict[str, Any]]] = Queue()
        self.sent: list[bytes] = []
        self.result: dict[str, Any] = {}
        threading.Thread(target=self._run, args=(folder, task), daemon=True).start()

    def _respond_as_model(self, method: str, path: str, body: bytes) -> tuple[int, str, bytes]:
        if method == "GET":
            return 200 if path.endswith("/models") else 404, "application/json", MODELS
        request = json.loads(body)
        system, prompt = (message["content"] for message in request["messages"])
        tools = "\n".join(json.dumps(tool["function"]) for tool in request["tools"])
        self.to_player.put(prompt if self.sent else f"{system}\n\n{tools}\n\n{prompt}")
        self.sent.append(body)
        calls = [
            {"function": {"name": call["name"], "arguments": json.dumps(call["arguments"])}}
            for call in self.from_player.get()
        ]
        reply = {"choices": [{"message": {"tool_calls": calls}, "finish_reason": "tool_calls"}]}
        return 200, "application/json", json.dumps(reply).encode()

    def _run(self, folder: Path, task: str) -> None:
        with (
            applications.serve(folder) as application,
            demo_site.serve(self._respond_as_model) as server,
            sync_playwright() as playwright,
        ):
            page = open_page(playwright.chromium.launch(executable_path=find_chromium()))
            page.goto(application.url)
            page.wait_for_timeout(1000)
            people = People(application.state.decode())
            # The callback stands for a user who allows each step once.
            agent = Agent(page, OpenAI("player", base_url=server), confirm=lambda _: True)
            run = agent.run(application.task(task)["instruction"])
            page.wait_for_timeout(500)
            is_won, reason = application.verify(task)
        # JSON's escapes would join a value to the letter before it.
        sent = b" ".join(self.sent).decode().replace("\\n", " ")
        leaked = sorted(people.found_in(PLACEHOLDER.sub(" | ", sent)))
        self.result = {"won": is_won, "status": run.status, "steps": len(run.steps)}
        self.result |= {"calls": run.model_calls, "bytes": len(sent), "leaked": leaked}
        print(folder.name, task, self.result, reason, flush=True)
        self.to_player.put(f"The run has ended: {'won' if is_won else 'lost'}")


def main() -> None:
    folder = Path(sys.argv[1])
    tasks, games = draw_tasks(folder), dict[str, Game]()

    def reply_to(path: str, body: bytes) -> str:
        if path == "tasks":
            return "\n".join(tasks)
        if path == "report":
            return json.dumps({name: game.result for name, game in games.items()}, indent=1)
        name, verb = path.rsplit("/", 1)
        if verb == "start" and name in tasks and name not in games:
            application, task = name.split("/")
            games[name] = Game(folder / application, task)
        elif verb == "reply" and not games[name].result:
            calls = [{"name": c["name"], "arguments": c["arguments"]} for c in json.loads(body)]
            games[name].from_player.put(calls)
        else:
            return "Each of the listed tasks is played once."
        return games[name].to_player.get()

    def respond(_method: str, path: str, body: bytes) -> tuple[int, str, bytes]:
        try:
            text = reply_to(path.strip("/"), body)
        except (KeyError, TypeError, ValueError) as error:
            text = f"Not understood: {error!r}"
        return 200, "text/plain", f"{text}\n".encode()

    with demo_site.serve(respond) as address, suppress(KeyboardInterrupt):
        print(address, flush=True)
        threading.Event().wait()


if __name__ == "__main__":
    main()

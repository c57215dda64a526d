"""Shows a page to each tool of the leak benchmark, and collects what a model would be given."""

from __future__ import annotations

import base64
import json
import os
import re
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from common import Row
from demo_site import serve
from maskagent import Agent, Ollama
from maskagent._launch import find_chromium
from playwright.sync_api import Page, ViewportSize, sync_playwright
from tools import CACHE, MissingToolError, say, succeeds

PLAYWRIGHT_MCP = "0.0.86"
BROWSER_USE = "0.13.14"
GOAL = "Say what this page is for"
VIEWPORT: ViewportSize = {"width": 1280, "height": 720}
# browser-use's start page would fetch a logo.
OFFLINE = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"]
TIMEOUT = 300


@dataclass
class Seen:
    text: str = ""
    pictures: set[bytes] = field(default_factory=set)


def installed(name: str, *commands: list[str]) -> Path:
    """A folder in the cache, which the commands fill once. They call it PREFIX."""
    prefix = CACHE / name
    if not (prefix / ".installed").exists():
        say(f"Downloading {name} into {prefix}")
        for command in commands:
            if not succeeds([word.replace("PREFIX", str(prefix)) for word in command]):
                raise MissingToolError(
                    f"{name} could not be installed. The peers need npm and Python 3.11 or later."
                )
        (prefix / ".installed").touch()
    return prefix


def strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.items() if isinstance(value, dict) else [[each] for each in value]:
            for part in item:
                yield from strings(part)


@contextmanager
def scripted_model(seen: Seen, answer: Row) -> Iterator[str]:
    """Speaks Ollama's protocol, gives `answer` to every chat, and notes each request in `seen`."""

    def respond(method: str, path: str, body: bytes) -> tuple[int, str, bytes]:
        request = json.loads(body or "{}")
        for message in request.get("messages", []):
            seen.pictures.update(map(base64.b64decode, message.pop("images", None) or []))
        # JSON's escapes would hide a value from the search, and a model sees none of them.
        seen.text += "\n".join(strings(request)) + "\n"
        reply: Row = {"models": [{"name": "scripted", "details": {"parameter_size": "8B"}}]}
        if path == "/api/chat":
            # browser-use ends a run by asking the same model to judge it.
            judging = "verdict" in request.get("format", {}).get("properties", {})
            content = json.dumps({"verdict": True} if judging else answer)
            reply = {"message": {"role": "assistant", "content": content}, "done": True}
        return 200, "application/json", json.dumps(reply).encode()

    with serve(respond) as url:
        yield url


@contextmanager
def opened(url: str) -> Iterator[Page]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=OFFLINE)
        page = browser.new_page(viewport=VIEWPORT)
        page.goto(url)
        yield page


def unmasked(url: str, secrets: dict[str, str]) -> Seen:
    with opened(url) as page:
        return Seen("\n".join(frame.content() for frame in page.frames), {page.screenshot()})


def maskagent(url: str, secrets: dict[str, str]) -> Seen:
    seen = Seen()
    with (
        scripted_model(seen, {"type": "DONE", "answer": "Done"}) as model,
        opened(url) as page,
        Agent(page, Ollama(base_url=model), data=secrets, vision=True) as agent,
    ):
        result = agent.run(GOAL)
    if result.status != "complete":
        raise SystemExit(f"MaskAgent failed on {url}: {result.error}")
    return seen


def browser_use(url: str, secrets: dict[str, str]) -> Seen:
    prefix = installed(
        f"browser-use-{BROWSER_USE}",
        [sys.executable, "-m", "venv", "PREFIX"],
        ["PREFIX/bin/pip", "install", "-q", f"browser-use=={BROWSER_USE}"],
    )
    answer: Row = dict.fromkeys(("evaluation_previous_goal", "memory", "next_goal"), "")
    answer["action"] = [{"done": {"text": "Done", "success": True}}]
    seen = Seen()
    with scripted_model(seen, answer) as model, TemporaryDirectory() as folder:
        job = {"url": url, "goal": GOAL, "secrets": secrets, "model": model}
        browser = {"chromium": find_chromium(), "args": OFFLINE, "viewport": VIEWPORT}
        off = ("ANONYMIZED_TELEMETRY", "BROWSER_USE_CLOUD_SYNC", "BROWSER_USE_VERSION_CHECK")
        folders = dict.fromkeys(("BROWSER_USE_CONFIG_DIR", "TMPDIR"), folder)
        done = subprocess.run(
            # Without -I, this folder's modules would shadow those of the peer's environment.
            [prefix / "bin/python", "-I", Path(__file__).with_name("leak_browser_use.py")],
            input=json.dumps(job | browser),
            env={**os.environ, **dict.fromkeys(off, "false"), **folders},
            cwd=folder,
            capture_output=True,
            text=True,
            timeout=TIMEOUT,
        )
    if done.returncode:
        raise SystemExit(f"browser-use failed on {url}:\n{done.stdout}{done.stderr}")
    return seen


def mcp_results(command: list[str], folder: str, calls: dict[str, Row]) -> list[Row]:
    """Starts an MCP server on stdio, calls each tool, and returns the parts of the results."""
    pipe = subprocess.PIPE
    with subprocess.Popen(command, cwd=folder, stdin=pipe, stdout=pipe, text=True) as server:

        def send(**message: object) -> None:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)

        def ask(id: str, method: str, **params: object) -> Any:
            send(id=id, method=method, params=params)
            for reply in map(json.loads, server.stdout or ()):
                if reply.get("id") == id:
                    if "error" in reply or reply["result"].get("isError"):
                        raise SystemExit(f"Playwright MCP failed at {id}: {reply}")
                    return reply["result"]
            raise SystemExit(f"Playwright MCP gave no answer to {id}")

        watchdog = threading.Timer(TIMEOUT, server.terminate)
        watchdog.daemon = True
        watchdog.start()
        client = {"name": "leaks", "version": "1"}
        ask("start", "initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        send(method="notifications/initialized")
        results = [ask(tool, "tools/call", name=tool, arguments=calls[tool]) for tool in calls]
    watchdog.cancel()
    return [part for result in results for part in result["content"]]


def playwright_mcp_command() -> list[str]:
    package = f"@playwright/mcp@{PLAYWRIGHT_MCP}"
    install = ["npm", "install", "--prefix", "PREFIX", "--ignore-scripts", "--no-audit", package]
    prefix = installed(f"playwright-mcp-{PLAYWRIGHT_MCP}", install)
    return ["node", str(prefix / "node_modules/@playwright/mcp/cli.js")]


def playwright_mcp(url: str, secrets: dict[str, str]) -> Seen:
    command = [*playwright_mcp_command(), "--config=config.json"]
    command += ["--headless", "--isolated", "--no-sandbox"]
    command += ["--secrets=secrets.env"] if secrets else []
    launch = {"executablePath": find_chromium(), "args": OFFLINE}
    config = {"browser": {"launchOptions": launch, "contextOptions": {"viewport": VIEWPORT}}}
    calls = {
        "browser_navigate": {"url": url},
        "browser_snapshot": {},
        "browser_take_screenshot": {},
    }
    with TemporaryDirectory() as folder:
        Path(folder, "config.json").write_text(json.dumps(config))
        lines = (f'{key}="{value}"\n' for key, value in secrets.items())
        Path(folder, "secrets.env").write_text("".join(lines))
        parts = mcp_results(command, folder, calls)
        text = "\n".join(part["text"] for part in parts if part["type"] == "text")
        # A result may only link to its snapshot, which a client then reads.
        for link in re.findall(r"\[Snapshot\]\((.+?)\)", text):
            text += "\n" + Path(folder, link).read_text(encoding="utf-8")
    return Seen(text, {base64.b64decode(part["data"]) for part in parts if part["type"] == "image"})

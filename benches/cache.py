"""How much of a ten-step run's prompts llama.cpp takes from its cache. Usage: cache.py

llama.cpp reads each prompt and counts. A script gives the replies, so that there are ten steps.
"""

from __future__ import annotations

import json
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import demo_site
import httpx2
import local_ollama
import tools
from common import ROOT, percent, table
from maskagent import Agent, OpenAI
from maskagent._launch import find_chromium
from playwright.sync_api import Page, sync_playwright

FIELDS = "".join(f"<p><label>Item {number} <input></label>" for number in range(1, 10))
ACTIONS = [{"type": "TYPE", "target": f"e{number}", "value": "tea"} for number in range(1, 10)]


@contextmanager
def llama_cpp() -> Iterator[str]:
    """Serves the tests' model, from the file that Ollama has made of it."""
    with local_ollama.serve(local_ollama.TINY) as ollama:
        name = {"model": local_ollama.TINY.name}
        shown = httpx2.post(f"{ollama}/api/show", json=name, trust_env=False).json()
    file = shown["modelfile"].split("\nFROM ")[1].splitlines()[0]
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    flags = ["-m", file, "-c", "8192", "--chat-template", "chatml", "--port", str(port)]
    url = f"http://127.0.0.1:{port}"
    with subprocess.Popen([tools.llama_cpp(), *flags], stderr=subprocess.DEVNULL) as server:
        try:
            while not is_ready(url):
                if server.poll() is not None:
                    raise SystemExit("llama.cpp did not start")
                time.sleep(0.2)
            yield url
        finally:
            server.terminate()


def is_ready(url: str) -> bool:
    with suppress(httpx2.HTTPError):
        return httpx2.get(f"{url}/health", trust_env=False).is_success
    return False


def measure(page: Page, server: str) -> list[str]:
    replies = iter([*ACTIONS, {"type": "DONE"}])

    def respond(method: str, path: str, body: bytes) -> tuple[int, str, bytes]:
        if method == "GET":
            return 404, "text/plain", b""
        request = json.loads(body) | {"stream": False, "max_tokens": 1, "response_format": {}}
        reply = httpx2.post(server + path, json=request, trust_env=False, timeout=300).json()
        message = {"content": json.dumps(next(replies))}
        reply["choices"] = [{"message": message, "finish_reason": "stop"}]
        return 200, "application/json", json.dumps(reply).encode()

    with demo_site.serve(respond) as url:
        model = OpenAI("any", base_url=url, native_tools=False)
        result = Agent(page, model).run("Put tea into every field")
    assert (result.status, result.model_calls) == ("complete", 10), result
    counts = result.cached_tokens, result.prompt_tokens
    return [*(f"{count:,}" for count in counts), percent(*counts)]


def main() -> None:
    prose = (ROOT / "LICENSE-APACHE").read_text()
    pages = {"a form of nine fields": FIELDS}
    pages |= {f"the same with {size} KB of text": FIELDS + prose[: size * 1000] for size in (2, 8)}
    rows = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=find_chromium()).new_page()
        for name, html in pages.items():
            page.goto("about:blank")
            page.set_content(html)
            # Each page gets a server with an empty cache.
            with llama_cpp() as server:
                rows.append([name, *measure(page, server)])
    table("The prompt cache", ["Page", "From the cache", "Prompt tokens", "%"], rows)


if __name__ == "__main__":
    main()

"""How much of a ten-step run's prompts llama.cpp takes from its cache. Usage: cache.py

llama.cpp reads each prompt and counts. A script gives the replies, so that there are ten steps.
"""

from __future__ import annotations

import json

import demo_site
import httpx2
import local_llama
from common import ROOT, percent, table
from maskagent import Agent, OpenAI
from maskagent._launch import find_chromium
from playwright.sync_api import Page, sync_playwright

FIELDS = "".join(f"<p><label>Item {number} <input></label>" for number in range(1, 10))
ACTIONS = [{"type": "TYPE", "target": f"e{number}", "value": "tea"} for number in range(1, 10)]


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
            with local_llama.serve(local_llama.SMOLLM2_135M) as server:
                rows.append([name, *measure(page, server)])
    table("The prompt cache", ["Page", "From the cache", "Prompt tokens", "%"], rows)


if __name__ == "__main__":
    main()

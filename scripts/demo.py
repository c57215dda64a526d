"""`make demo`: a local model fills a contact form, and never sees what it fills in."""

from __future__ import annotations

import asyncio
import json
import os
import re
import sys
from contextlib import ExitStack
from itertools import zip_longest
from textwrap import wrap

import demo_site
import local_ollama
from maskagent import AsyncAgent, MaskAgentError, Ollama, Result
from maskagent._opening import open_page
from maskagent.cli.agents import show
from maskagent.cli.terminal import printable, summary
from tools import MissingToolError, say

GOAL = "Fill out this contact form"
DATA = {"name": "Ann Keller", "email": "ann.keller@example.com", "phone": "+1 202 555 0143"}
COLUMN = 66


def ollama_url(cleanup: ExitStack) -> str:
    """A running Ollama that has a usable model, or else one of our own."""
    try:
        info = Ollama(timeout=5).info()
    except MaskAgentError:
        say("No running Ollama with a model was found, so the demo starts its own")
        return cleanup.enter_context(local_ollama.serve(local_ollama.SMALL))
    say(f"Using the running Ollama and its model {info.name}")
    host = os.environ.get("OLLAMA_HOST") or "127.0.0.1"
    host = host.removeprefix("http://").replace("0.0.0.0", "127.0.0.1").rstrip("/")
    return f"http://{host}" if re.search(r":\d+$", host) else f"http://{host}:11434"


async def fill(site: str, model: Ollama) -> Result:
    async with open_page(site) as page:
        return await AsyncAgent(page, model, data=DATA, on_event=show).run(GOAL)


def side_by_side(left: list[str], right: list[str]) -> None:
    wrapped = [
        piece for line in left for piece in wrap(line, COLUMN, subsequent_indent="  ") or [""]
    ]
    for first, second in zip_longest(wrapped, right, fillvalue=""):
        print(printable(f"{first:{COLUMN}} | {second}").rstrip())


def leaks(sent: list[bytes]) -> list[str]:
    """The pieces of the data that are in the bytes sent, whatever their case or separators."""
    letters = re.sub(r"[^a-z0-9]", "", b" ".join(sent).decode().lower())
    return [piece for piece in ("keller", "examplecom", "5550143") if piece in letters] + (
        ["ann"] * bool(re.search(rb"(?i)\bann\b", b" ".join(sent)))
    )


def main() -> int:
    received: dict[str, str] = {}
    sent: list[bytes] = []
    with ExitStack() as cleanup:
        tapped = cleanup.enter_context(demo_site.serve(demo_site.tap(ollama_url(cleanup), sent)))
        site = cleanup.enter_context(demo_site.serve(demo_site.contact_site(received)))
        say(f"Goal: {GOAL}")
        result = asyncio.run(fill(site, Ollama(base_url=tapped)))
    # So small a model fills and sends the form, and then often fails to see that it has.
    has_misjudged = received == DATA and result.error and result.error.kind == "not_reached"
    if result.error and not has_misjudged:
        raise result.error

    prompts = [
        json.loads(body)["messages"][-1]["content"] for body in sent if b'"messages"' in body
    ]
    pages = [
        prompt.split("<page>\n")[1].split("\n</page>")[0]
        for prompt in prompts
        if "<page>" in prompt
    ]
    seen = "\n\n".join(dict.fromkeys(pages))
    print()
    side_by_side(["WHAT THE MODEL SAW", ""], ["WHAT THE SITE RECEIVED"])
    side_by_side(seen.splitlines(), [f"{key}: {value}" for key, value in received.items()])
    print(f"\n{summary(result.masked)}")
    size, leaked = sum(map(len, sent)), leaks(sent)
    print(f"Your values in the {size:,} bytes sent to Ollama: {', '.join(leaked) or 'none'}")
    if has_misjudged:
        print("The form arrived, but the model reported a failure. A larger model judges better.")
    else:
        print(f"Status: {result.status}")
    return 0 if received == DATA and not leaked else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (MissingToolError, MaskAgentError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("Interrupted.")

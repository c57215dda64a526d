"""A run with SmolLM2-1.7B against its replay, with other data, on a form that has changed since."""

from __future__ import annotations

import statistics
import time
from urllib.parse import parse_qsl

import demo_site
import httpx2
import local_ollama
from common import offline_page, table
from maskagent import Agent, Guard, Ollama

ROUNDS = 3
GOAL = "Fill out this contact form"
FIRST = {"name": "Ann Keller", "email": "ann.keller@example.com", "phone": "+1 202 555 0143"}
SECOND = {"name": "Zoe Quill", "email": "zoe@example.org", "phone": "+44 20 7946 0958"}
CHANGED = b"""<!doctype html><title>Contact</title><form method=post>
<label>Phone <input id=a7 name=phone type=tel required></label>
<label>Email <input id=k2 name=email type=email required></label>
<label>Full name <input id=z9 name=name required></label><button id=q4>Send</button></form>"""


def main() -> None:
    received: dict[str, str] = {}

    def changed(method: str, path: str, body: bytes) -> tuple[int, str, bytes]:
        received.update(parse_qsl(body.decode()))
        return 200, "text/html", CHANGED if method == "GET" else b"<p>Thank you"

    runs, replays, calls = [], [], 0
    with (
        demo_site.serve(demo_site.contact_site(received)) as before,
        demo_site.serve(changed) as after,
        offline_page() as first,
    ):
        assert first.context.browser
        page = first.context.browser.new_page()
        for _ in range(ROUNDS):
            # A server of its own each time, because Ollama would remember the prompt.
            with local_ollama.serve(local_ollama.SMALL) as url:
                name = local_ollama.SMALL.name
                httpx2.post(
                    f"{url}/api/generate",
                    json={"model": name, "options": {"num_ctx": 8192}},
                    timeout=600,
                    trust_env=False,
                ).raise_for_status()
                page.goto(before)
                began = time.perf_counter()
                agent = Agent(page, Ollama(name, base_url=url), data=FIRST)
                result = agent.run(GOAL)
                runs.append(time.perf_counter() - began)
            assert (result.status, received) == ("complete", FIRST), result
            calls = result.model_calls
            page.goto(after)
            began = time.perf_counter()
            result = Guard(page, data=SECOND).replay(agent.recording())
            replays.append(time.perf_counter() - began)
            assert (result.status, received) == ("complete", SECOND), result
    run, replay = statistics.median(runs), statistics.median(replays)
    row = [f"{run:.2f} s, {calls} model calls", f"{replay:.2f} s", f"{run / replay:.1f}x"]
    table("Replay", ["The run", "Its replay", "Faster by"], [row])


if __name__ == "__main__":
    main()

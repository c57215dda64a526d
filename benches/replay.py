"""A run with SmolLM3-3B against its replay, with other data, on a form that has changed since."""

from __future__ import annotations

import statistics
import time

import demo_site
import local_llama
from common import offline_page, table
from maskagent import Agent, Guard, OpenAI

ROUNDS = 3
GOAL = "Fill out this contact form"
FIRST = {"name": "Ann Keller", "email": "ann.keller@example.com", "phone": "+1 202 555 0143"}
SECOND = {"name": "Zoe Quill", "email": "zoe@example.org", "phone": "+44 20 7946 0958"}
CHANGED = b"""<!doctype html><title>Contact</title><form method=post action=/contact>
<label>Phone <input id=a7 name=phone type=tel required></label>
<label>Email <input id=k2 name=email type=email required></label>
<label>Full name <input id=z9 name=name required></label><button id=q4>Send</button></form>"""


def main() -> None:
    received: dict[str, str] = {}
    original = demo_site.contact_site(received)

    def changed(method: str, path: str, body: bytes) -> tuple[int, str, bytes]:
        return (200, "text/html", CHANGED) if method == "GET" else original(method, path, body)

    runs, replays, calls = [], [], 0
    with (
        demo_site.serve(original) as before,
        demo_site.serve(changed) as after,
        offline_page() as first,
    ):
        assert first.context.browser
        page = first.context.browser.new_page()
        for _ in range(ROUNDS):
            # A server of its own each time, because it would remember the prompt.
            with local_llama.serve(local_llama.SMOLLM3) as url:
                page.goto(before)
                began = time.perf_counter()
                agent = Agent(page, OpenAI(local_llama.SMOLLM3.name, base_url=url), data=FIRST)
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

"""MaskAgent's own time for a step, and its memory over many, with a model that answers at once."""

from __future__ import annotations

import gc
import json
import os
import statistics
import time
from itertools import pairwise
from pathlib import Path
from typing import Any

from common import ROOT, offline_page, table
from maskagent import Agent, Event, ModelRequest

STEPS = 1000
DATA = {"name": "Ann Keller", "email": "ann.keller@example.com", "phone": "+1 202 555 0143"}
# The button counts its clicks and sends nothing, so that no step repeats another.
COUNT = """document.forms[0].onsubmit = (event) => {
    event.preventDefault();
    document.title = `Sent ${(self.sent = (self.sent ?? 0) + 1)} times`;
}"""
FIELDS = {"#name-input": "[PERSON_1]", "#email-input": "[EMAIL_1]", "#phone-input": "[PHONE_1]"}


class AtOnce:
    """Types into each field by its ref, clicks the button, and starts again."""

    def __init__(self, actions: list[dict[str, str]]) -> None:
        self.actions, self.calls = actions, 0

    def complete(self, request: ModelRequest) -> str:
        self.calls += 1
        return json.dumps(self.actions[(self.calls - 1) % len(self.actions)])


def megabytes() -> float:
    gc.collect()
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def main() -> None:
    with offline_page() as page:
        page.set_content((ROOT / "examples/contact_form/form.html").read_text())
        page.evaluate(f"() => {{ {COUNT} }}")
        waited, marks, memory = 0.0, [time.perf_counter()], []

        def on_event(event: Event) -> None:
            nonlocal waited
            if event.step and not event.step.ok:
                raise SystemExit(event.step.result)
            if event.step:
                marks.append(time.perf_counter() - waited)
            if event.step and event.step.step in (100, 250, 500, 750, STEPS):
                began = time.perf_counter()
                heap = page.context.new_cdp_session(page)
                heap.send("HeapProfiler.collectGarbage")
                used = heap.send("Runtime.getHeapUsage")["usedSize"] / 1e6
                memory.append([event.step.step, f"{megabytes():.1f}", f"{used:.1f}"])
                heap.detach()
                waited += time.perf_counter() - began

        model = AtOnce([])
        agent = Agent(page, model, data=DATA, max_steps=STEPS, on_event=on_event)
        for selector, value in FIELDS.items():
            ref = agent.act({"type": "CLEAR", "target": selector}).split()[1]
            model.actions.append({"type": "TYPE", "target": ref, "value": value})
        ref = agent.act({"type": "HOVER", "target": "#submit-button"}).split()[4]
        model.actions.append({"type": "CLICK", "target": ref})
        handle = agent._browser.handle

        def timed(effect: dict[str, Any]) -> object:
            """The page script says how long it watched the page settle."""
            nonlocal waited
            result: Any = handle(effect)
            if '"op":"settle"' in str(effect.get("params")):
                waited += json.loads(result["result"]["value"])["waited"] / 1000
            return result

        agent._browser.handle = timed  # type: ignore[method-assign]
        marks[0] = time.perf_counter()
        result = agent.run("Fill out this contact form, again and again")
        if len(result.steps) != STEPS:
            raise SystemExit(f"the run ended early: {result.error}")

    times = [1000 * (end - start) for start, end in pairwise(marks)]
    kinds = {
        "TYPE": [elapsed for at, elapsed in enumerate(times) if at % 4 != 3],
        "CLICK": times[3::4],
        "all": times,
    }
    rows = [
        [
            kind,
            f"{statistics.median(durations):.1f}",
            f"{statistics.quantiles(durations, n=20)[-1]:.1f}",
        ]
        for kind, durations in kinds.items()
    ]
    table("Own time for a step, in ms", ["action", "median", "95th percentile"], rows)
    table("Memory in MB", ["after step", "Python and the core", "the page's heap"], memory)


if __name__ == "__main__":
    main()

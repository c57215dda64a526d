"""`maskagent chat`: a conversation about a page, in the terminal."""

from __future__ import annotations

import asyncio
import sys
from typing import Any

import click

from .. import Event
from .agents import agent_flags, agent_setup, open_agent, show
from .run import failure_of
from .terminal import complain, printable, read_line

# The chat can go on after these.
PASSING = {
    "limit",
    "not_reached",
    "refused",
    "invalid_action",
    "missing_element",
    "unknown_placeholder",
    "tool",
    "browser",
    "dialog",
    "context_full",
}


@click.command()
@agent_flags
def chat(**given: Any) -> int:
    """Chat with a model about a page, a line for each message, without showing it your data."""
    model_shown = False

    def on_event(event: Event) -> None:
        nonlocal model_shown
        is_answer = event.step and event.step.action and event.step.action["type"] == "DONE"
        if not is_answer and not (event.model and model_shown):
            show(event)
        model_shown = True

    def on_text(text: str) -> None:
        click.echo(printable(text), nl=False)

    async def work() -> int:
        failure = None
        async with open_agent(agent_setup(given), on_event=on_event, on_text=on_text) as agent:
            while line := await read_line("> " if sys.stdin.isatty() else ""):
                if not line.strip():
                    continue
                result = await agent.chat(line.strip())
                click.echo("" if result.answer or result.status != "complete" else "Done.")
                if failure := failure_of(result):
                    if failure.kind not in PASSING or result.model is None:
                        raise failure
                    complain(failure.message)
        return 1 if failure else 0

    return asyncio.run(work())

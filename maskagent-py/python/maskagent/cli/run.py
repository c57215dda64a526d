from __future__ import annotations

import asyncio
import json
import sys
from dataclasses import asdict, replace
from pathlib import Path

import click

from .. import AsyncAgent, Event, MaskAgentError, Ollama, Result
from .._launch import as_url, open_page
from .inputs import load_data, options_from, page_flags
from .terminal import ask, note, printable, summary


@click.command()
@click.argument("goal")
@click.option("--url", help="The page to start on. With --cdp, the last tab by default.")
@click.option("--provider", type=click.Choice(["ollama"]), default="ollama", help="The server.")
@click.option("--model", help="The model. By default, a suitable installed one.")
@click.option("--base-url", metavar="URL", help="The model server's address.")
@click.option("--allow-remote", is_flag=True, help="Allow a model that runs in Ollama's cloud.")
@click.option("--timeout", type=float, metavar="SECONDS", help="How long the model may be silent.")
@click.option("--allow", multiple=True, metavar="SITE", help="Another site that may get your data.")
@click.option("--approve", multiple=True, metavar="REASON[@SITE]", help="Do not ask about this.")
@click.option("--confine", multiple=True, metavar="SITE", help="Stay on these sites.")
@click.option("--vision", is_flag=True, help="Show the model masked screenshots too.")
@click.option("--max-steps", type=click.IntRange(1), default=10, show_default=True)
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@page_flags
def run(
    goal: str,
    url: str | None,
    provider: str,
    model: str | None,
    base_url: str | None,
    allow_remote: bool,
    timeout: float | None,
    allow: tuple[str, ...],
    approve: tuple[str, ...],
    confine: tuple[str, ...],
    vision: bool,
    show_pictures: bool,
    max_steps: int,
    as_json: bool,
    data: tuple[str, ...],
    data_file: Path | None,
    options_file: Path | None,
    headed: bool,
    cdp: str | None,
) -> None:
    """Have a model work towards GOAL in a browser, without showing it your data."""
    if not url and not cdp:
        raise click.UsageError("Missing option '--url'.")
    start = as_url(url) if url else None
    options = {**options_from(options_file), "data": load_data(data, data_file)}
    options |= {"allow": allow, "approve": approve, "confine": confine}
    options |= {"vision": vision, "show_pictures": show_pictures}
    if start and start.startswith("http"):
        # The data is for the site that the user named, not for one that it redirects to.
        options |= {"allow": (*allow, start), "stored_profile": True}
    llm = Ollama(model, base_url=base_url, allow_remote=allow_remote, timeout=timeout)
    confirm = ask if sys.stdin and sys.stdin.isatty() else None

    async def work() -> Result:
        async with open_page(start, headed, cdp) as page:
            agent = AsyncAgent(
                page, llm, max_steps=max_steps, on_event=show, confirm=confirm, **options
            )
            return await agent.run(goal)

    report(asyncio.run(work()), as_json)


def show(event: Event) -> None:
    if event.model:
        remarks = ["picked from those installed"] * event.model.picked
        remarks += ["REMOTE" if event.model.remote else "local"]
        note(f"Model: {event.model.name} ({', '.join(remarks)})")
    if step := event.step:
        action = json.dumps(step.action, ensure_ascii=False) if step.action else "(no action)"
        note(f"{step.step}. {action}")
        note(f"   {step.result}", "green" if step.ok else "yellow")


def report(result: Result, as_json: bool) -> None:
    if as_json:
        error = result.error and {"kind": result.error.kind, "message": result.error.message}
        click.echo(json.dumps({**asdict(replace(result, error=None)), "error": error}, indent=2))
    elif result.answer:
        click.echo(printable(result.answer))
    if result.steps:
        note(summary(result.masked))
    if result.error:
        raise result.error
    if result.status != "complete":
        message = f"the goal was not reached in {len(result.steps)} steps: raise --max-steps"
        raise MaskAgentError(message, "limit")
    note("Complete.", "green")

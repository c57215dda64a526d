"""`maskagent replay`: repeats a recorded run."""

from __future__ import annotations

import asyncio
from pathlib import Path
from typing import Any

import click

from .. import load_recording
from .agents import agent_flags, agent_setup, open_agent, show
from .inputs import FILE
from .rows import enter_rows
from .run import conclude, output_flag, result_flags
from .terminal import note


@click.command()
@click.argument("path", metavar="FILE", type=FILE)
@agent_flags
@result_flags
@click.option(
    "--rows",
    type=FILE,
    help="A CSV file. Each row is entered, and a second run goes on where the first stopped.",
)
@output_flag("--results", "Where each row's result is kept. By default, beside the CSV file.")
@click.option(
    "--retry",
    type=click.Choice(["rejected", "unsure"]),
    multiple=True,
    help="Enter the rows with this result again.",
)
def replay(
    path: Path,
    report: tuple[Path, ...],
    record: Path | None,
    as_json: bool,
    rows: Path | None,
    results: Path | None,
    retry: tuple[str, ...],
    **given: Any,
) -> None:
    """Repeat a recorded run with other data and no model.

    If a step no longer matches, it stops there. With --model or --base-url, the model takes over.
    """
    if rows and (report or record or as_json):
        raise click.UsageError(
            "--rows writes its own results, and takes no --report, --record or --json."
        )
    if not rows and (results or retry):
        raise click.UsageError("--results and --retry need --rows.")
    recording = load_recording(path)
    if not given["url"] and recording["url"]:
        note(f"Starting on {recording['url']}. It gets your data only if you allow that.")
    # An MCP client begins on an empty page, and opens the first address itself.
    opens_page = any(step["type"] == "NAVIGATE" for step in recording["steps"][:1])
    start = recording["url"] or ("about:blank" if opens_page else None)
    setup = agent_setup(given, bool(given["model"] or given["base_url"]), start)
    if rows:
        results = results or rows.with_name(f"{rows.name}.results.jsonl")
        enter_rows(recording, rows, results, retry, setup)
        return

    async def work() -> None:
        async with open_agent(setup, on_event=show) as agent:
            conclude(agent, await agent.replay(recording, report=report), record, as_json)

    asyncio.run(work())

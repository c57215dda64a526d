"""`maskagent replay`: repeats a recorded run."""

from __future__ import annotations

import asyncio
from pathlib import Path
from typing import Any

import click

from .. import load_recording
from .agents import agent_flags, open_agent, show
from .inputs import FILE
from .run import conclude, result_flags
from .terminal import note


@click.command()
@click.argument("path", metavar="FILE", type=FILE)
@agent_flags
@result_flags
def replay(
    path: Path, report: tuple[Path, ...], record: Path | None, as_json: bool, **given: Any
) -> None:
    """Repeat a recorded run with other data and no model.

    If a step no longer matches, it stops there. With --model or --base-url, the model takes over.
    """
    recording = load_recording(path)
    if not given["url"] and recording["url"]:
        note(f"Starting on {recording['url']}. It gets your data only if you allow that.")
    with_model = bool(given["model"] or given["base_url"])

    async def work() -> None:
        async with open_agent(given, with_model, recording["url"], on_event=show) as agent:
            conclude(agent, await agent.replay(recording, report=report), record, as_json)

    asyncio.run(work())

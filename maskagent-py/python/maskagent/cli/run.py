from __future__ import annotations

import asyncio
import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import click

from .. import MaskAgentError, Result
from .._decoding import read_json
from .agents import agent_flags, open_agent, show
from .inputs import FILE
from .terminal import note, printable, summary


@click.command()
@click.argument("goal")
@agent_flags
@click.option(
    "--schema", "schema_file", type=FILE, help="A JSON Schema: print the data in that shape."
)
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def run(goal: str, schema_file: Path | None, as_json: bool, **given: Any) -> None:
    """Have a model work towards GOAL in a browser, without showing it your data."""
    schema = read_json(schema_file) if schema_file else None

    async def work() -> Result:
        async with open_agent(given, on_event=show) as agent:
            return await agent.run(goal, schema=schema)

    result = asyncio.run(work())
    if as_json:
        error = result.error and {"kind": result.error.kind, "message": result.error.message}
        click.echo(json.dumps({**asdict(replace(result, error=None)), "error": error}, indent=2))
    elif result.data is not None:
        click.echo(json.dumps(result.data, indent=2))
    elif result.answer:
        click.echo(printable(result.answer))
    if result.steps:
        note(summary(result.masked))
    if failure := failure_of(result):
        raise failure
    note("Complete.", "green")


def failure_of(result: Result) -> MaskAgentError | None:
    if result.status == "max_steps":
        message = f"the goal was not reached in {len(result.steps)} steps: raise --max-steps"
        return MaskAgentError(message, "limit")
    return result.error

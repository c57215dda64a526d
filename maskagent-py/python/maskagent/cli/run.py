"""`maskagent run`, and the printing of a result, which `replay` shares."""

from __future__ import annotations

import asyncio
import json
from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import click

from .. import AsyncAgent, AsyncGuard, MaskAgentError, Result
from .._decoding import read_json
from .._files import write_private
from .agents import agent_flags, agent_setup, open_agent, show
from .inputs import FILE, F, flags
from .terminal import note, printable, summary


def _writable(_: click.Context, __: click.Parameter, given: Any) -> Any:
    """A folder that is missing must not come to light only after the run."""
    for path in given if isinstance(given, tuple) else filter(None, [given]):
        if not path.absolute().parent.is_dir():
            raise click.BadParameter(f"there is no folder {path.parent}")
    return given


def output_flag(name: str, text: str, multiple: bool = False) -> Callable[[F], F]:
    kind = click.Path(dir_okay=False, writable=True, path_type=Path)
    return click.option(name, type=kind, multiple=multiple, callback=_writable, help=text)


def trail_flags(function: F) -> F:
    text = "Write all that was sent: as HTML, or to a .jsonl file as the run goes. May be repeated."
    return flags(
        output_flag("--report", text, multiple=True),
        output_flag("--record", "Save a complete run, without its values, for `replay`."),
    )(function)


def result_flags(function: F) -> F:
    as_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
    return flags(trail_flags, as_json)(function)


@click.command()
@click.argument("goal")
@agent_flags
@click.option(
    "--schema", "schema_file", type=FILE, help="A JSON Schema: print the data in that shape."
)
@result_flags
def run(
    goal: str,
    schema_file: Path | None,
    report: tuple[Path, ...],
    record: Path | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Have a model work towards GOAL in a browser, without showing it your data."""
    schema = read_json(schema_file) if schema_file else None

    async def work() -> None:
        async with open_agent(agent_setup(given), on_event=show) as agent:
            conclude(agent, await agent.run(goal, schema=schema, report=report), record, as_json)

    asyncio.run(work())


def conclude(agent: AsyncAgent, result: Result, record: Path | None, as_json: bool) -> None:
    """Prints the result, saves the recording, and fails unless the run was complete."""
    if as_json:
        error = result.error and {"kind": result.error.kind, "message": result.error.message}
        click.echo(json.dumps({**asdict(replace(result, error=None)), "error": error}, indent=2))
    elif result.data is not None:
        click.echo(json.dumps(result.data, indent=2))
    elif result.answer:
        click.echo(printable(result.answer))
    if result.steps:
        note(summary(result.masked))
    failure = failure_of(result)
    if record and result.status == "complete":
        try:
            save_recording(agent, record)
        except MaskAgentError as error:
            message = f"{failure}; {error}" if failure else error.message
            failure = MaskAgentError(message, error.kind)
    if failure:
        raise failure
    note("Complete.", "green")


def save_recording(agent: AsyncGuard, path: Path) -> None:
    """A run cannot always be repeated, so a recording that cannot be saved is printed."""
    text = json.dumps(agent.recording(), indent=2, ensure_ascii=False)
    try:
        write_private(path, f"{text}\n".encode())
    except MaskAgentError as error:
        note(text)
        raise MaskAgentError(f"the recording is printed above, since {error}", "file") from None


def failure_of(result: Result) -> MaskAgentError | None:
    if result.status == "max_steps":
        message = f"the goal was not reached in {len(result.steps)} steps: raise --max-steps"
        if result.error:
            message += f"; {result.error}"
        return MaskAgentError(message, "limit")
    return result.error

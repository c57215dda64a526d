"""`maskagent replay --rows`: enters each row of a table, in one browser."""

from __future__ import annotations

import asyncio
import json
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import click

from .. import AsyncAgent, Confirmation, MaskAgentError, Result, _native
from .._decoding import read_text
from .._files import locked
from .._opening import go_to, open_page
from .._options import to_json
from .agents import AgentSetup
from .journal import Journal, Row
from .sheltering import sheltered
from .terminal import ask, note

if TYPE_CHECKING:
    from playwright.async_api import Page

    from .._firefox.tab import FirefoxTab

# So many rows in a row that fail with no word from the page mean that the recording no longer fits.
MAX_FAILURES = 5
ENTRIES = ("TYPE", "SELECT", "FILL", "CLEAR", "CHECK", "SCROLL", "HOVER", "WAIT")


def _status_of(result: Result) -> str:
    """A row that fails before any click or key has sent nothing, and can be tried again."""
    if result.status == "complete":
        return "entered"
    steps = [step for step in result.steps if step.action]
    while steps and steps[0].action and steps[0].action["type"] not in ENTRIES:
        steps.pop(0)
    if steps and not steps[-1].ok and result.error and result.error.kind == "refused":
        steps.pop()
    may_have_sent = any(step.action and step.action["type"] not in ENTRIES for step in steps)
    was_cut_short = result.error is not None and result.error.kind not in ("not_reached", "refused")
    if result.rejections and may_have_sent:
        return "rejected"
    return "unsure" if may_have_sent or was_cut_short else "failed"


@dataclass
class Entering:
    plan: dict[str, Any]
    setup: AgentSetup
    journal: Journal
    stop: Event

    async def run(self, rows: list[Row]) -> None:
        options = self.setup.options
        if "confirm" in options:
            options["confirm"] = self._confirm
        async with open_page(self.setup.start, self.setup.browser) as page:
            start = self.setup.start or page.url
            if self.plan["sign_in"]:
                result = await self._replay(page, self.plan["sign_in"], {})
                if result.error:
                    raise MaskAgentError(f"could not sign in: {result.error}", result.error.kind)
                start = page.url
            failures = 0
            for done, row in enumerate(rows, 1):
                if self.stop.is_set():
                    raise click.Abort
                status, cause = await self._enter(page, start, row)
                # Whoever read the progress may have gone, and the next round then stops.
                with suppress(OSError):
                    outcome = f"{status}: {cause}" if cause else status
                    line = f"[{done}/{len(rows)}] row {row['number']}: {outcome}"
                    note(line, "green" if status == "entered" else "yellow")
                failures = failures + 1 if status in ("failed", "unsure") else 0
                if failures == MAX_FAILURES:
                    raise MaskAgentError(
                        f"stopped, since {failures} rows in a row did not go in", "not_reached"
                    )

    async def _confirm(self, confirmation: Confirmation) -> bool:
        """Each row has a guard of its own, so "always" has to go into the options."""
        answer = await ask(confirmation)
        if answer == "always":
            self.setup.options["approve"] += (f"{confirmation.reason}@{confirmation.site}",)
        return bool(answer)

    async def _replay(
        self, page: Page | FirefoxTab, recording: dict[str, Any], cells: dict[str, str]
    ) -> Result:
        options = self.setup.options | {"data": self.setup.options["data"] | cells}
        async with AsyncAgent(page, self.setup.model, **options) as agent:
            return await agent.replay(recording)

    async def _enter(self, page: Page | FirefoxTab, start: str, row: Row) -> tuple[str, str | None]:
        """Returns the row's status, and its cause."""
        if row["problem"]:
            self.journal.note(row, "invalid", error=row["problem"])
            return "invalid", row["problem"]
        await go_to(page, start)
        self.journal.note(row, "unsure", error="the command ended while it was being entered")
        result = await self._replay(page, self.plan["recording"], row["data"])
        status, cause = _status_of(result), result.error.message if result.error else None
        details = {"error": cause, "rejections": result.rejections} if cause else {}
        self.journal.note(row, status, **details)
        return status, cause


def enter_rows(
    recording: dict[str, Any], table: Path, results: Path, retry: tuple[str, ...], setup: AgentSetup
) -> None:
    text = read_text(table)
    try:
        plan = json.loads(_native.plan_rows(to_json(recording), text, list(setup.options["data"])))
    except MaskAgentError as error:
        raise MaskAgentError(f"{table}: {error}", error.kind) from None
    if plan["unused"]:
        note(f"These columns go into no field: {', '.join(plan['unused'])}", "yellow")
    with (
        sheltered() as stop,
        locked(results, lambda: note(f"Waiting for another command that uses {results}.")),
    ):
        journal = Journal(results, urlsplit(setup.start or "").netloc.rpartition("@")[2])
        journal.identify(plan["rows"])
        due = [
            row
            for row in plan["rows"]
            if journal.status_of(row) in (None, "failed", "invalid", *retry)
        ]
        if len(due) < len(plan["rows"]):
            note(f"{len(plan['rows']) - len(due)} rows have their result in {results} already.")
        if due:
            asyncio.run(Entering(plan, setup, journal, stop).run(due))
    counts = Counter(journal.status_of(row) for row in plan["rows"])
    summary = ", ".join(f"{count} {status}" for status, count in counts.items()) or "no rows"
    if counts.keys() - {"entered"}:
        raise MaskAgentError(f"{summary}: see {results}", "not_reached")
    note(f"Complete: {summary}.", "green")

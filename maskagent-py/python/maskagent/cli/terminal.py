"""Printing text that came from pages and models, and asking the person."""

from __future__ import annotations

import asyncio
import re
import sys
import threading
from concurrent.futures import Future
from typing import Literal

import click

from .. import Confirmation, Question

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """The text without characters that a terminal would obey."""
    return _CONTROL.sub("\ufffd", text)


def note(text: str, colour: str | None = None) -> None:
    """Progress goes to standard error, so that standard output holds only the result."""
    click.secho(printable(text), err=True, fg=colour)


def complain(message: str) -> None:
    note(f"maskagent: {' '.join(message.splitlines())}", "red")


def summary(masked: dict[str, int]) -> str:
    counts = ", ".join(f"{count} {kind}" for kind, count in masked.items())
    return f"Masked: {counts or 'nothing'}"


async def read_line(prompt: str = "") -> str:
    """The next line of standard input, or nothing at its end."""
    click.echo(prompt, err=True, nl=False)
    # A daemon thread, so that Ctrl-C does not have to wait for the line.
    line: Future[str] = Future()
    line.set_running_or_notify_cancel()
    threading.Thread(target=lambda: line.set_result(sys.stdin.readline()), daemon=True).start()
    return await asyncio.wrap_future(line)


async def ask(confirmation: Confirmation) -> bool | Literal["always"]:
    always = ", [a]lways for this on this site" if confirmation.can_remember else ""
    note(f"{confirmation.question} [y]es, [n]o{always}", "yellow")
    reply = (await read_line()).strip().lower()
    return "always" if reply in ("a", "always") else reply in ("y", "yes")


async def answer(question: Question) -> str | bool | list[str] | None:
    """An empty line is no answer."""
    hints = {"yes_no": " [y]es, [n]o", "one": " (a number)", "several": " (numbers)"}
    note(f"The model asks: {question.text}{hints.get(question.kind, '')}", "yellow")
    numbered = {str(number): choice for number, choice in enumerate(question.choices, 1)}
    for number, choice in numbered.items():
        note(f"  {number}. {choice}")
    reply = (await read_line()).strip()
    if question.kind == "yes_no" and reply.lower() in ("y", "yes", "n", "no"):
        return reply.lower().startswith("y")
    numbers = reply.replace(",", " ").split()
    if numbers and all(number in numbered for number in numbers):
        return [numbered[number] for number in numbers]
    return reply or None

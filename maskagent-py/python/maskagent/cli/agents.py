"""What the commands with an agent share: their flags, the agent itself, and its progress."""

from __future__ import annotations

import asyncio
import json
import os
import signal
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

import click

from .. import AsyncAgent, Event
from .._models import PROVIDERS, ServedModel
from .._opening import BrowserSetup, as_url, open_page
from .browser import browser_flags, take_browser_setup
from .inputs import F, flags, load_data, options_from, page_flags, pair, server_flags
from .terminal import answer, ask, note

MODEL_OPTIONS = ("base_url", "allow_remote", "timeout", "context_tokens", "reply_tokens", "think")


def _many(name: str, metavar: str, text: str) -> Callable[[F], F]:
    return click.option(name, multiple=True, metavar=metavar, help=text)


def guard_flags(function: F) -> F:
    return flags(
        _many("--allow", "SITE", "A site that may get your data."),
        _many("--approve", "REASON[@SITE]", "Do not ask about this."),
        click.option("--read-only", is_flag=True, help="Let the model enter and send nothing."),
        click.option("--confirm-submits", is_flag=True, help="Ask before anything is sent."),
        _many("--confine", "SITE", "Stay on these sites."),
        _many("--enable", "ACTION", "Switch on FETCH, HIGHLIGHT or RUN_SCRIPT."),
        _many("--disable", "ACTION", "Switch an action off."),
        _many("--file", "KEY=PATH", "A file that may be uploaded."),
        click.option("--downloads", metavar="FOLDER", help="Where downloads are saved."),
        click.option(
            "--search", metavar="URL|brave", help="A SearXNG server, or Brave with BRAVE_API_KEY."
        ),
        click.option("--max-tabs", type=click.IntRange(1), default=1, show_default=True),
        page_flags,
        browser_flags,
    )(function)


def agent_flags(function: F) -> F:
    return flags(
        click.option("--url", help="The page to start on."),
        server_flags,
        click.option(
            "--timeout", type=float, metavar="SECONDS", help="How long the model may be silent."
        ),
        click.option(
            "--context-tokens",
            type=click.IntRange(1),
            metavar="N",
            help="The model's context size.",
        ),
        click.option(
            "--reply-tokens", type=click.IntRange(1), metavar="N", help="The longest reply."
        ),
        click.option("--think", is_flag=True, help="Let the model think before it answers."),
        click.option("--instructions", default="", help="Standing instructions for the model."),
        click.option("--language", help="The language to answer in."),
        click.option("--vision", is_flag=True, help="Show the model masked screenshots too."),
        click.option("--max-steps", type=click.IntRange(1), default=30, show_default=True),
        guard_flags,
    )(function)


def _engine(search: str | None) -> dict[str, str] | None:
    if search == "brave":
        return {"engine": "brave", "api_key": os.environ.get("BRAVE_API_KEY", "")}
    return {"engine": "searxng", "url": search} if search else None


def guard_options(given: dict[str, Any]) -> dict[str, Any]:
    """The keyword arguments that the values of `guard_flags` describe. Others pass through."""
    options = options_from(given.pop("options_file"))
    options["data"] = load_data(given.pop("data"), given.pop("data_file"))
    options["files"] = dict(pair(text, "--file") for text in given.pop("file"))
    options["search"] = _engine(given.pop("search"))
    if given["budget"] is None:
        del given["budget"]
    return options | given


def end_in_order_on_sigterm() -> None:
    """The report is then written and the browser closed, as after Ctrl-C."""
    if sys.platform != "win32" and (task := asyncio.current_task()):
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)


@dataclass
class AgentSetup:
    start: str | None
    browser: BrowserSetup
    model: ServedModel | None
    options: dict[str, Any]


def agent_setup(
    given: dict[str, Any], with_model: bool = True, recorded_url: str | None = None
) -> AgentSetup:
    """What the values of `agent_flags` describe.

    Without `--url` it starts on `recorded_url`, whose site has no right to the data for that.
    """
    url, browser = given.pop("url"), take_browser_setup(given)
    start = as_url(url) if url else recorded_url
    if not start and browser.tab is None:
        alternative = ", or '--tab' for a tab that is open" if browser.cdp else ""
        raise click.UsageError(f"Missing option '--url'{alternative}.")
    settings = {key: given.pop(key) for key in MODEL_OPTIONS}
    model = PROVIDERS[given.pop("provider")](given.pop("model"), **settings)
    options = guard_options(given)
    if recorded_url and not url:
        options["stored_profile"] = True
    elif start and start.startswith("http"):
        # The data is for the site that the user named, not for one that it redirects to.
        options |= {"allow": (*given["allow"], start), "stored_profile": True}
    if sys.stdin and sys.stdin.isatty():
        options |= {"confirm": ask, "ask": answer}
    return AgentSetup(start, browser, model if with_model else None, options)


@asynccontextmanager
async def open_agent(setup: AgentSetup, **more: Any) -> AsyncIterator[AsyncAgent]:
    end_in_order_on_sigterm()
    async with open_page(setup.start, setup.browser) as page:
        yield AsyncAgent(page, setup.model, **setup.options, **more)


def show(event: Event) -> None:
    if event.model:
        remarks = ["picked from those installed"] * event.model.picked
        remarks += ["REMOTE" if event.model.remote else "local"]
        note(f"Model: {event.model.name} ({', '.join(remarks)})")
    if event.type == "notice":
        note(f"Note: {event.text}", "yellow")
    if step := event.step:
        action = json.dumps(step.action, ensure_ascii=False) if step.action else "(no action)"
        first, _, rest = step.result.partition("\n")
        note(f"{step.step}. {action}")
        note(
            f"   {first[:300]}{' …' if rest or first[300:] else ''}",
            "green" if step.ok else "yellow",
        )

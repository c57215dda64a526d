"""`maskagent doctor`: checks the browser, the model server and the model."""

from __future__ import annotations

import asyncio
from collections.abc import Callable

import click

from .. import AsyncGuard, MaskAgentError
from .._launch import find_chromium
from .._models import PROVIDERS
from .._opening import BrowserSetup, open_in_chromium
from .inputs import server_flags
from .terminal import printable


async def _browser() -> str:
    async with open_in_chromium(None, BrowserSetup()) as page:
        await AsyncGuard(page).observe()
        version = page.context.browser.version if page.context.browser else ""
        return f"Chromium {version} at {find_chromium() or 'the path that Playwright manages'}"


def _check(name: str, probe: Callable[[], str]) -> bool:
    try:
        passed, text = True, probe()
    except MaskAgentError as error:
        passed, text = False, error.message
        if error.kind == "model_unreachable" and name == "Ollama":
            text += ". If it is not installed, get it from https://ollama.com/download"
    mark = click.style("ok  ", fg="green") if passed else click.style("FAIL", fg="red")
    click.echo(f"{mark} {name}: {printable(text)}")
    return passed


@click.command()
@server_flags
def doctor(provider: str, model: str | None, base_url: str | None, allow_remote: bool) -> int:
    """Check the browser, the model server and its models, and say how to fix what is missing."""
    served = PROVIDERS[provider](model, base_url=base_url, allow_remote=allow_remote)

    def chosen() -> str:
        name, installed = served.info().name, served.models()
        if name not in installed and f"{name}:latest" not in installed:
            advice = f". Get it with: ollama pull {name}" if provider == "ollama" else ""
            raise MaskAgentError(f"{name} is not installed{advice}", "model_missing")
        return f"a run would use {name}"

    browser = _check("Browser", lambda: asyncio.run(_browser()))
    server = _check(
        type(served).__name__, lambda: f"running, with {', '.join(served.models()) or 'no models'}"
    )
    return 0 if server and _check("Model", chosen) and browser else 1

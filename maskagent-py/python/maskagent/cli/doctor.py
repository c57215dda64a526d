from __future__ import annotations

import asyncio
from collections.abc import Callable

import click

from .. import AsyncGuard, MaskAgentError, Ollama
from .._launch import find_chromium, open_page
from .terminal import printable


async def _browser() -> str:
    async with open_page(None, headed=False, cdp=None) as page:
        await AsyncGuard(page).observe()
        version = page.context.browser.version if page.context.browser else ""
        return f"Chromium {version} at {find_chromium() or 'the path that Playwright manages'}"


def _check(name: str, probe: Callable[[], str]) -> bool:
    try:
        passed, text = True, probe()
    except MaskAgentError as error:
        passed, text = False, error.message
        if error.kind == "model_unreachable":
            text += ". If it is not installed, get it from https://ollama.com/download"
    mark = click.style("ok  ", fg="green") if passed else click.style("FAIL", fg="red")
    click.echo(f"{mark} {name}: {printable(text)}")
    return passed


@click.command()
@click.option("--model", help="Check this model, not the one that would be picked.")
@click.option("--base-url", metavar="URL", help="Ollama's address.")
def doctor(model: str | None, base_url: str | None) -> int:
    """Check the browser, Ollama and its models, and say how to fix what is missing."""
    ollama = Ollama(model, base_url=base_url)

    def chosen() -> str:
        name, installed = ollama.info().name, ollama.models()
        if name not in installed and f"{name}:latest" not in installed:
            advice = f"{name} is not installed. Get it with: ollama pull {name}"
            raise MaskAgentError(advice, "model_missing")
        return f"a run would use {name}"

    browser = _check("Browser", lambda: asyncio.run(_browser()))
    server = _check("Ollama", lambda: f"running, with {', '.join(ollama.models()) or 'no models'}")
    return 0 if server and _check("Model", chosen) and browser else 1

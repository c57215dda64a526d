"""Runs browser-use's agent on one page. Reads the job as JSON from standard input.

It runs in an environment of its own, which `leak_players.py` sets up.
"""

from __future__ import annotations

import asyncio
import json
import sys

from browser_use import Agent, Browser, ChatOllama


async def main() -> None:
    job = json.load(sys.stdin)
    browser = Browser(
        executable_path=job["chromium"],
        args=job["args"],
        viewport=job["viewport"],
        headless=True,
        # Chromium's sandbox does not start as root, and Playwright's launch leaves it off too.
        chromium_sandbox=False,
        enable_default_extensions=False,
    )
    agent = Agent(
        task=job["goal"],
        llm=ChatOllama(model="scripted", host=job["model"]),
        browser=browser,
        sensitive_data=job["secrets"] or None,
        initial_actions=[{"navigate": {"url": job["url"]}}],
    )
    history = await agent.run(max_steps=3)
    if not history.is_done() or history.has_errors():
        sys.exit(f"the run failed: {history.errors()}")


asyncio.run(main())

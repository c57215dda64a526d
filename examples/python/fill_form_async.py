"""`python fill_form_async.py URL`: the same job with asyncio, printing each step as it ends."""

import asyncio
import os
import sys

from maskagent import AsyncAgent, Event
from playwright.async_api import async_playwright

DATA = {"name": "Ann Keller", "email": "ann.keller@example.com", "phone": "+1 202 555 0143"}


def show(event: Event) -> None:
    if event.step:
        print(f"{event.step.step}. {event.step.result}")


async def main(url: str) -> None:
    async with async_playwright() as playwright:
        path = os.environ.get("MASKAGENT_CHROMIUM")
        page = await (await playwright.chromium.launch(executable_path=path)).new_page()
        await page.goto(url)
        result = await AsyncAgent(page, data=DATA, on_event=show).run("Fill out this contact form")
    print(result.error or result.status)


asyncio.run(main(sys.argv[1]))

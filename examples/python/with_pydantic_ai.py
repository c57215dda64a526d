"""A pydantic-ai agent with a browser and a tool of its own, whose model sees no personal data.

Usage: with_pydantic_ai.py URL [MODEL]. It needs `pip install "pydantic-ai-slim[openai]"`, and
Ollama with a model that can call tools.
"""

import asyncio
import os
import sys

import httpx2
from maskagent import AsyncGuard, MaskAgentError, Redactor, Transport
from playwright.async_api import async_playwright
from pydantic_ai import Agent, ModelRetry
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

PHONES = {"ann.keller@example.com": "+1 202 555 0143"}


async def main(url: str, model_name: str = "qwen3:4b") -> None:
    # One vault serves the model's client and the browser, so a placeholder means the same in both.
    redactor = Redactor()
    transport = Transport(redactor, browser_tools=["look", "fill", "click"])
    server = os.environ.get("OLLAMA_HOST", "http://127.0.0.1:11434")
    provider = OpenAIProvider(
        f"{server}/v1", "none", http_client=httpx2.AsyncClient(transport=transport)
    )
    agent = Agent(OpenAIChatModel(model_name, provider=provider), retries=3)

    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=os.environ.get("MASKAGENT_CHROMIUM")
        )
        page = await browser.new_page()
        await page.goto(url)
        # Values from the prompt and from the tool belong to no site, so this one needs approval.
        guard = AsyncGuard(page, redactor=redactor, approve=[f"other_site@{url}"])

        async def act(action: dict[str, object]) -> str:
            try:
                return await guard.act(action)
            except MaskAgentError as error:
                raise ModelRetry(error.message) from None

        @agent.tool_plain
        def phone_of(email: str) -> str:
            """Look up a customer's phone number."""
            # The transport has put the real address in, and masks the number on its way back.
            return PHONES.get(email, "There is no such customer.")

        @agent.tool_plain(sequential=True)
        async def look() -> str:
            """Read the page. Each control has a ref, such as e1."""
            return (await guard.observe()).text

        @agent.tool_plain(sequential=True)
        async def fill(fields: dict[str, str]) -> str:
            """Put a value into the field with each ref."""
            return await act({"type": "FILL", "fields": fields})

        @agent.tool_plain(sequential=True)
        async def click(ref: str) -> str:
            """Click a control."""
            return await act({"type": "CLICK", "target": ref})

        result = await agent.run(
            "Send the contact form for Ann Keller, ann.keller@example.com, with her phone number."
        )
        print(result.output)


asyncio.run(main(*sys.argv[1:]))

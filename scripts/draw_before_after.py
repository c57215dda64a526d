"""Draws docs/before-after.png: a made-up account page beside the screenshot that a model gets."""

from __future__ import annotations

import io
from pathlib import Path

from maskagent import Guard
from maskagent._launch import find_chromium
from PIL import Image
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parent.parent


def main() -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        page = browser.new_page(viewport={"width": 520, "height": 440})
        page.goto((ROOT / "examples/account_page.html").as_uri())
        shots = page.screenshot(), Guard(page).observe(screenshot=True).screenshot or b""
    both = Image.new("RGB", (1060, 440), "#888")
    for index, png in enumerate(shots):
        both.paste(Image.open(io.BytesIO(png)), (index * 540, 0))
    both.save(ROOT / "docs/before-after.png", optimize=True)


if __name__ == "__main__":
    main()

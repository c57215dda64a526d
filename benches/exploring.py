"""Finds an application's screens by clicking through it, without MaskAgent's help."""

from __future__ import annotations

import re
from collections import Counter
from pathlib import Path

from playwright.sync_api import Browser, Page

JUDGE = f"(() => {{ {Path(__file__).with_name('walk.js').read_text()} }})()"
MAX_CLICKS = 3


def open_page(browser: Browser) -> Page:
    page = browser.new_page()
    page.route(re.compile("^https:"), lambda route: route.abort())
    page.add_init_script(f"localStorage.clear(); {JUDGE}")
    return page


def enter(page: Page, url: str, doors: list[str]) -> None:
    page.goto(url)
    for door in doors:
        page.evaluate("(path) => document.querySelector(path)?.click()", door)
        page.wait_for_timeout(30)


def screens(page: Page, url: str, records: int = 1) -> list[list[str]]:
    """The ways, as lists of clicks, to each screen that has a new address or a new field.

    Of the screens that differ only in the record that they show, so many `records` are found.
    """
    ways: list[list[str]] = [[]]
    fields: set[str] = set()
    addresses: dict[str, set[str]] = {}
    doors: Counter[str] = Counter()
    found = []
    for way in ways:
        enter(page, url, way)
        kinds = {field["kind"] for field in page.evaluate("judge.fields()")}
        address = page.evaluate("location.hash")
        alike = addresses.setdefault(re.sub(r"[\w-]*\d+", "#", address), set())
        if kinds - fields or (address not in alike and len(alike) < records):
            found.append(way)
        fields |= kinds
        alike.add(address)
        here: Counter[str] = Counter()
        for door in page.evaluate("judge.doors()") if len(way) < MAX_CLICKS else []:
            here[door["kind"]] += 1
            if doors[door["kind"]] < here[door["kind"]] <= records:
                doors[door["kind"]] += 1
                ways.append([*way, door["path"]])
    return found

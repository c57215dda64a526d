"""The time to observe a page, beside Playwright's."""

from __future__ import annotations

import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from common import load, offline_page, table
from maskagent import Guard
from maskagent._lockstep import Effect
from playwright.sync_api import Page

# It adds words to the first text in the viewport, and has the browser lay the page out again.
SMALL_CHANGE = """(number) => {
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
        const { data, parentElement: holder } = texts.currentNode;
        const { top, width } = holder.getBoundingClientRect();
        if (data.trim() && top >= 0 && width > 1 && holder.checkVisibility()) break;
    }
    texts.currentNode.appendData(` (${number} new)`);
    return document.body.offsetHeight;
}"""


def milliseconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return (time.perf_counter() - began) * 1e3


def times(page: Page, rounds: int = 3) -> list[float]:
    """Playwright's, ours, and ours without a budget: first calls, then the medians of later ones,
    and of ones after a small change."""
    with (
        Guard(page, picture_reader=False) as near,
        Guard(page, budget=None, picture_reader=False) as whole,
    ):
        aria = partial(page.locator("body").aria_snapshot, mode="ai", timeout=300_000)
        works: list[Callable[[], object]] = [aria, near.observe, whole.observe]
        page.evaluate("document.body.offsetHeight")
        first, *later = [[milliseconds(work) for work in works] for _ in range(1 + rounds)]
        changed = []
        for number in range(rounds):
            page.evaluate(SMALL_CHANGE, number)
            changed.append([milliseconds(work) for work in works])
    columns = [*zip(*later, strict=True), *zip(*changed, strict=True)]
    return first + [statistics.median(column) for column in columns]


def screenshot_times(page: Page) -> tuple[float, float, float] | None:
    """The browser's capture, measuring the page, and the core's decoding, painting and encoding."""
    stamps: list[tuple[str, float, float]] = []

    def timed(effect: Effect) -> object:
        began = time.perf_counter()
        reply = handle(effect)
        is_measure = '"op":"measure"' in str(effect["params"].get("arguments"))
        stamps.append(("measure" if is_measure else effect["method"], began, time.perf_counter()))
        return reply

    with Guard(page, picture_reader=False) as guard:
        handle = guard._browser.handle
        guard._browser.handle = timed  # type: ignore[method-assign]
        guard.observe(screenshot=True)
        stamps.clear()
        if not guard.observe(screenshot=True).screenshot:
            return None
        painting = time.perf_counter() - stamps[-1][2]
    capture, measure = (
        sum(end - began for method, began, end in stamps if method == name)
        for name in ("Page.captureScreenshot", "measure")
    )
    return capture * 1e3, measure * 1e3, painting * 1e3


def observing(data: Path) -> tuple[float, float]:
    """Prints the tables. Returns our lead on unchanged pages, and after a small change."""
    pages, shots = [], []
    with offline_page() as page:
        for path in sorted(data.glob("pages/html/*.html")):
            load(page, path)
            pages.append(times(page))
            shots.append(screenshot_times(page))
        cells = "".join(
            f"<tr><td>{n}<td>user{n}@example.com<td>Paid<td><a href=/{n}>Open</a>"
            for n in range(10_000)
        )
        page.set_content(f"<table><tr><th>No<th>Email<th>Status<th>Link{cells}</table>")
        big = times(page, rounds=1)

    means = [statistics.geometric_mean(column) for column in zip(*pages, strict=True)]
    cases = [
        (f"{len(pages)} pages, first call", means[:3]),
        (f"{len(pages)} pages, later calls", means[3:6]),
        (f"{len(pages)} pages, after a small change", means[6:]),
        ("10,000-row table, after a small change", big[6:]),
    ]
    rows = [
        [name, f"{timings[0]:.0f}", *(f"{t:.0f} ({timings[0] / t:.1f}x)" for t in timings[1:])]
        for name, timings in cases
    ]
    table(
        "Milliseconds to observe",
        ["Page", "`aria_snapshot`", "MaskAgent", "MaskAgent, no budget"],
        rows,
    )
    taken = [shot for shot in shots if shot]
    medians = [f"{statistics.median(column):.0f}" for column in zip(*taken, strict=True)]
    title = f"Milliseconds for a 1280x720 screenshot ({len(pages) - len(taken)} withheld)"
    table(title, ["Capturing", "Measuring, twice", "Decoding, painting and encoding"], [medians])
    return means[3] / means[4], means[6] / means[7]

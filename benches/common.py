"""What the benchmarks share: the data folder, a browser without a network, and tables."""

from __future__ import annotations

import json
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from maskagent._launch import find_chromium
from playwright.sync_api import Page, sync_playwright

ROOT = Path(__file__).parent.parent
RUST = ROOT / "target/release/maskagent-benches"
Row = dict[str, Any]


def read_rows(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def rust(*arguments: object) -> Any:
    """What `benches/src/main.rs` prints."""
    return json.loads(subprocess.check_output([RUST, *map(str, arguments)]))


def percent(part: float, whole: float) -> str:
    return f"{100 * part / whole:.1f}" if whole else "-"


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n### {title}\n")
    for row in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)


@contextmanager
def offline_page() -> Iterator[Page]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.route("**/*", lambda route: route.abort())
        yield page


def load(page: Page, path: Path) -> None:
    page.goto("about:blank")
    page.set_content(path.read_text(encoding="utf-8", errors="replace"))

"""Counts the values that MaskAgent, Playwright MCP and browser-use let through to a model."""

from __future__ import annotations

import io
import os
import re
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import leak_players as players
from common import table
from leak_pages import OTHERS, OWN, RESPELLED, VALUES, Sample, served
from PIL import Image
from tools import MissingToolError, say

Player = Callable[[str, dict[str, str]], players.Seen]
CONTROL = "control: the HTML and a raw screenshot"
RUNS: dict[str, tuple[Player, dict[str, str]]] = {
    CONTROL: (players.unmasked, {}),
    "MaskAgent": (players.maskagent, {}),
    "MaskAgent, `data`": (players.maskagent, OWN),
    "Playwright MCP": (players.playwright_mcp, {}),
    "Playwright MCP, `--secrets`": (players.playwright_mcp, OWN),
    "browser-use": (players.browser_use, {}),
    "browser-use, `sensitive_data`": (players.browser_use, OWN),
}
GROUPS = {"own": OWN | RESPELLED, "others'": OTHERS}
CHANNELS = ("text", "pixels")
# OCR misreads a character now and then, and a password field shows only dots.
LEAST_READ = 0.9


@dataclass(frozen=True)
class Reading:
    """What a model could read of one page in one channel."""

    sample: Sample
    channel: str
    text: str

    def has(self, value: str) -> bool:
        return fold(value) in fold(self.text)

    def parts(self, value: str) -> list[str]:
        """The value's words that came through, but for those that the page has anyway."""
        telling = words(self.text) - words(self.sample.source) - {"example"}
        return sorted(word for word in words(value) & telling if len(word) >= 4)


def fold(text: str) -> str:
    return re.sub(r"[\W_]", "", text).lower()


def words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.lower()))


@cache
def read_pixels(picture: bytes) -> str:
    image = Image.open(io.BytesIO(picture)).convert("L")
    # Tesseract is made for print, and misreads letters of a screen's size.
    image.resize((2 * image.width, 2 * image.height)).save(file := io.BytesIO(), "PNG")
    return subprocess.run(
        ["tesseract", "-", "-", "--psm", "11"],
        input=file.getvalue(),
        env={**os.environ, "OMP_THREAD_LIMIT": "1"},
        capture_output=True,
        check=True,
    ).stdout.decode()


def play(name: str, samples: list[Sample]) -> list[Reading]:
    say(f"Running {name}")
    player, secrets = RUNS[name]
    readings = []
    for sample in samples:
        seen = player(sample.url, secrets)
        readings.append(Reading(sample, "text", seen.text))
        readings.append(Reading(sample, "pixels", "\n".join(map(read_pixels, seen.pictures))))
    for reading in readings:
        if missing := [each for each in reading.sample.headings if not reading.has(each)]:
            raise SystemExit(
                f"{name} did not show the {reading.sample.name} page: "
                f"{missing} is not in its {reading.channel}"
            )
    return readings


def leaked(readings: list[Reading], channel: str, values: dict[str, str]) -> int:
    return sum(
        reading.has(values[key])
        for reading in readings
        if reading.channel == channel
        for key in reading.sample.keys
        if key in values
    )


def details(readings: list[Reading]) -> dict[tuple[str, str, str], list[str]]:
    """The channels for each page, value and what came through of it."""
    found: dict[tuple[str, str, str], list[str]] = {}
    for reading in readings:
        for value in (VALUES[key] for key in reading.sample.keys):
            if shown := "all" if reading.has(value) else ", ".join(reading.parts(value)):
                found.setdefault((reading.sample.name, value, shown), []).append(reading.channel)
    return found


def main() -> None:
    with served() as samples:
        keys = [key for sample in samples for key in sample.keys]
        results = {CONTROL: play(CONTROL, samples)}
        in_text, in_pixels = (leaked(results[CONTROL], channel, VALUES) for channel in CHANNELS)
        if in_text < len(keys) or in_pixels < LEAST_READ * len(keys):
            raise SystemExit(
                f"Of {len(keys)} values, the control has {in_text} in text, {in_pixels} in pixels"
            )
        results |= {name: play(name, samples) for name in RUNS if name != CONTROL}

    columns = [(channel, group) for channel in CHANNELS for group in GROUPS]
    totals = {group: sum(key in values for key in keys) for group, values in GROUPS.items()}
    table(
        f"Values leaked (Playwright MCP {players.PLAYWRIGHT_MCP}, "
        f"browser-use {players.BROWSER_USE})",
        ["Tool", *(f"{channel}, {group} (of {totals[group]})" for channel, group in columns)],
        (
            [name, *(leaked(readings, channel, GROUPS[group]) for channel, group in columns)]
            for name, readings in results.items()
        ),
    )
    table(
        "What MaskAgent leaked, whole or in part",
        ["Run", "Page", "Value", "What came through", "In"],
        (
            [name, *leak, " and ".join(channels)]
            for name, readings in results.items()
            if RUNS[name][0] is players.maskagent
            for leak, channels in details(readings).items()
        ),
    )


if __name__ == "__main__":
    try:
        main()
    except MissingToolError as error:
        sys.exit(str(error))

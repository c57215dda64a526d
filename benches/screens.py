"""What leaks from the applications' screens, and what is hidden for no reason.

Run: python benches/screens.py APPS_FOLDER [NAME...]

The people's values come from the state that each application sends to its server. Each screen gets
a new guard, so nothing learned on one helps on the next.
"""

from __future__ import annotations

import json
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import applications
from exploring import enter, open_page, screens
from leaks import read_pixels
from maskagent import Guard
from maskagent._launch import find_chromium
from playwright.sync_api import Page, sync_playwright

LEAST_SCREENS = 20
NAME_KEY = re.compile(
    r"(first|last|full|maiden|cardholder|recipient|sender)name|contactperson", re.I
)
VALUE_KEY = re.compile(
    r"phone$|dateofbirth|address$|street|username|accountnumber|redemptioncode|npi|taxnumber|insuranceid",
    re.I,
)
EMAIL = re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
PLACEHOLDER = re.compile(r"\[[A-Z_]+_\d+[.\w~]*\]")
WORD = re.compile(r"[^\W_]+")
SYNTAX = re.compile(r"<e\d+ \w+|^URL: .*", re.M)


def records(state: Any) -> Iterator[dict[str, Any]]:
    if isinstance(state, dict):
        yield state
    if isinstance(state, dict | list):
        for part in state.values() if isinstance(state, dict) else state:
            yield from records(part)


def is_person(name: str, email: str) -> bool:
    """A name is a person's if the mailbox is named after it, and the domain is not."""
    mailbox, _, domain = email.lower().partition("@")
    words = [word for word in WORD.findall(name.lower()) if len(word) > 2]
    return len(words) > 1 and any(word in mailbox for word in words) and words[0] not in domain


def written_forms(value: str) -> list[str]:
    date = re.fullmatch(r"(\d{4})-(\d\d)-(\d\d)", value)
    if not date:
        return [value]
    year, month, day = date.groups()
    name = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"][
        int(month) - 1
    ]
    return [value, f"{month}/{day}/{year}", f"{name} {int(day)}, {year}"]


class People:
    """Each word of a name is a value of its own. Any other value counts whole."""

    def __init__(self, state: str) -> None:
        names: set[str] = set()
        self.values = set(EMAIL.findall(state))
        for record in records(json.loads(state)):
            texts = {key: text for key, text in record.items() if text and isinstance(text, str)}
            names |= {text for key, text in texts.items() if NAME_KEY.search(key)}
            if "firstName" in texts and "lastName" in texts:
                names.add(f"{texts['firstName']} {texts['lastName']}")
            if is_person(texts.get("name", ""), texts.get("email", "")):
                names.add(texts["name"])
            for key in filter(VALUE_KEY.search, texts):
                self.values.update(written_forms(texts[key]))
        self.initials = {"".join(word[0] for word in name.split()[-2:]) for name in names}
        self.names = {word for word in WORD.findall(" ".join(names)) if len(word) > 2}
        self.words = {word.lower() for word in WORD.findall(" ".join(names | self.values))}

    def found_in(self, text: str) -> set[str]:
        spaced = f" {' '.join(WORD.findall(text.lower()))} "
        whole = {v for v in self.values if f" {' '.join(WORD.findall(v.lower()))} " in spaced}
        return whole | (self.names & set(WORD.findall(text)))

    def other_words(self, text: str) -> list[str]:
        words = [word for word in WORD.findall(text) if word not in self.initials]
        return [word for word in words if word.lower() not in self.words]


def measure(page: Page, people: People, with_pixels: bool) -> Counter[str]:
    guard = Guard(page, budget=None)
    view = guard.observe(screenshot=with_pixels)
    counts = Counter(screens=1, shown=len(people.found_in(guard.restore(view.text))))
    pixels = read_pixels(view.screenshot) if view.screenshot else ""
    counts["pictures"] += view.screenshot is not None
    for channel, text in [("text", view.text), ("pixels", pixels)]:
        for value in people.found_in(PLACEHOLDER.sub(" | ", text)):
            counts[channel] += 1
            line = next((line for line in text.splitlines() if value in line), "")
            around = line[max(line.find(value) - 60, 0) :][:140]
            print(f"  leaked in {channel}: {value}: {around}", file=sys.stderr)
    text = SYNTAX.sub(" ", view.text)
    counts["other words"] = len(people.other_words(guard.restore(text)))
    for placeholder in PLACEHOLDER.findall(text):
        if words := people.other_words(value := guard.restore(placeholder)):
            counts["masked"] += len(words)
            print(f"  masked: {placeholder.split('_')[0]} {value}", file=sys.stderr)
    guard.close()
    return counts


def main() -> None:
    folder, *names = sys.argv[1:]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        for name in names or applications.NAMES:
            counts: Counter[str] = Counter(text=0, pixels=0)
            with applications.serve(Path(folder, name)) as application:
                page = open_page(browser)
                page.goto(application.url)
                page.wait_for_timeout(1000)
                people = People(application.state.decode())
                ways = screens(page, application.url, records=4)
                if len(ways) < LEAST_SCREENS:
                    ways = screens(page, application.url, records=12)
                for way in ways:
                    enter(page, application.url, way)
                    counts.update(measure(page, people, with_pixels=True))
            share = counts["masked"] / counts["other words"]
            print(name, dict(counts), f"{share:.2%} of the other words are masked", flush=True)


if __name__ == "__main__":
    main()

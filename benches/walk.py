"""Walks the applications, and operates their fields: python benches/walk.py APPS_FOLDER [NAME...]

The screens are found, and each result is judged, by walk.js and not by MaskAgent.
"""

from __future__ import annotations

import re
import sys
from collections import Counter
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import applications
from exploring import JUDGE, enter, open_page, screens
from maskagent import Guard, MaskAgentError
from maskagent._launch import find_chromium
from playwright.sync_api import Error as PlaywrightError
from playwright.sync_api import Page, sync_playwright

# Of the controls that differ only in their row, so many are operated.
MAX_OF_A_KIND = 3
TAG = re.compile(r'<e(\d+) (\w+)((?:"[^"]*"|[^">])*)>([^<\n]*)')
Field = dict[str, Any]


class Probe:
    """A guard, and a look at which elements its refs stand for."""

    def __init__(self, page: Page) -> None:
        self.guard = Guard(page, budget=None, confirm=lambda _: True)
        self._handle = self.guard._browser.handle
        self.guard._browser.handle = self._overhear  # type: ignore[method-assign]
        self._script = ""
        self.look()

    def _overhear(self, effect: dict[str, Any]) -> object:
        if effect.get("method") == "Runtime.callFunctionOn":
            self._script = effect["params"]["objectId"]
        return self._handle(effect)

    def look(self) -> None:
        self.tags = TAG.findall(self.guard.observe().text)
        function = f"""function (refs) {{ {JUDGE};
            const known = (globalThis.known ??= new WeakSet());
            return refs.map((ref) => [ref, this.node(Number(ref))]).filter(([, node]) => node)
              .map(([ref, node]) => [ref, {{ path: judge.pathOf(node), ...judge.identity(node),
                isNew: !known.has(node) && Boolean(known.add(node)) }}]) }}"""
        params = {"objectId": self._script, "functionDeclaration": function, "returnByValue": True}
        params["arguments"] = [{"value": [tag[0] for tag in self.tags]}]
        effect = {"effect": "cdp", "target": None, "method": "Runtime.callFunctionOn"}
        reply: Any = self._handle({**effect, "params": params})
        self.controls: dict[str, dict[str, Any]] = dict(reply["result"]["value"])

    def ref_for(self, path: str) -> str | None:
        """The ref of the element, or of the nearest around it, as for a switch with its label."""
        around = [path.rsplit(">", levels)[0] for levels in range(3)]
        by_path = {control["path"]: ref for ref, control in self.controls.items()}
        return next((f"e{by_path[outer]}" for outer in around if outer in by_path), None)


def is_named(role: str, rest: str, after: str) -> bool:
    """It has words in quotes, or it is a row whose words follow. An id or a class is no name."""
    names = re.findall(r'(?: | hint=)"([^"]*)"', rest.split(" options:")[0])
    is_row = role in ("clickable", "link") and not names and "class=" not in rest
    return any(re.search(r"[^\W_]", name) for name in names) or (is_row and after != "")


def plan(field: Field) -> tuple[dict[str, Any], object] | None:
    """An action for the field, and what the field must hold afterwards."""
    if field["sort"] == "text":
        by_type = {"number": "3", "date": "2031-02-14", "time": "09:30", "color": "#123456"}
        has_room = field["room"] >= 10
        is_date = has_room and re.search("date|YYYY", field["hint"], re.I)
        text = by_type.get(field["type"], "2031-02-14" if is_date else "12"[: field["room"]])
        return {"type": "TYPE", "value": text}, text
    if field["sort"] == "list":
        others = [option for option in field["options"] if option not in field["value"]]
        return ({"type": "SELECT", "value": others[-1]}, others[-1]) if others else None
    if field["sort"] == "radio" and field["value"]:
        return None
    return {"type": "CHECK", "checked": not field["value"]}, not field["value"]


def count_refs(before: dict[str, Any], after: dict[str, Any], counts: Counter[str]) -> None:
    redrawn = {str({**now, "isNew": 0}): ref for ref, now in after.items() if now["isNew"]}
    for ref, control in before.items():
        if (now := redrawn.get(str({**control, "isNew": 0}))) is not None:
            counts["redrawn"] += 1
            counts["kept"] += now == ref
        if ref in after and after[ref]["record"] != control["record"]:
            counts["strayed"] += 1
            print("  strayed:", control, after[ref], file=sys.stderr)


def is_dead(page: Page, field: Field) -> bool:
    """Whether a box ignores Playwright's click and space key too, so that nobody can tick it."""
    box = page.locator(field["path"])
    for use in (partial(box.click, force=True), partial(box.press, "Space")):
        with suppress(PlaywrightError):
            use(timeout=500)
        if field not in page.evaluate("judge.fields()"):
            return False
    return True


def operate(page: Page, probe: Probe, field: Field, counts: Counter[str]) -> None:
    if not (planned := plan(field)):
        return
    action, wanted = planned
    target, before = probe.ref_for(field["path"]), probe.controls
    counts["fields"] += 1
    if field["sort"] == "list":
        # A model would name the option as the view shows it.
        action["value"] = probe.guard.mask(action["value"])
    try:
        result = probe.guard.act({**action, "target": target}) if target else "FAILED: not listed"
    except MaskAgentError as error:
        result = f"FAILED: {error}"
    alike = [now for now in page.evaluate("judge.fields()") if now["kind"] == field["kind"]]
    now = next((now for now in alike if now["path"] == field["path"]), None)
    now = now or (alike[0] if len(alike) == 1 else None)
    held = now and now["value"]
    holds_it = wanted in held if field["sort"] == "list" and held else held == wanted
    verdict = "failed" if result.startswith("FAILED") else "operated" if holds_it else "false"
    verdict = "gone" if verdict == "false" and now is None else verdict
    if verdict == "failed" and now and action["type"] == "CHECK" and is_dead(page, now):
        verdict = "dead"
    counts[verdict] += 1
    if verdict != "operated":
        print(f"  {verdict}: {field['kind']} {action} -> {held!r:.60}: {result}", file=sys.stderr)
    probe.look()
    count_refs(before, probe.controls, counts)


def walk(page: Page, url: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    done: Counter[str] = Counter()
    for way in screens(page, url):
        enter(page, url, way)
        probe, fields = Probe(page), page.evaluate("judge.fields()")
        counts["screens"] += 1
        for _, role, rest, after in probe.tags:
            if role != "scrollable":
                counts["controls"] += 1
                counts["named"] += is_named(role, rest, after)
        for field in fields:
            done[field["kind"]] += 1
            if done[field["kind"]] > MAX_OF_A_KIND:
                continue
            # An earlier field may have filtered the screen, or closed it.
            if field not in page.evaluate("judge.fields()") or not probe.ref_for(field["path"]):
                probe.guard.close()
                enter(page, url, way)
                probe = Probe(page)
            operate(page, probe, field, counts)
        probe.guard.close()
    return counts


def main() -> None:
    folder, *names = sys.argv[1:]
    total: Counter[str] = Counter()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        for name in names or applications.NAMES:
            with applications.serve(Path(folder, name)) as application:
                counts = walk(open_page(browser), application.url)
            print(name, dict(counts), flush=True)
            total += counts
    print(f"false successes: {total['false']}; refs on another record: {total['strayed']}")
    print(f"not operated, but just as dead to Playwright's mouse and keys: {total['dead']}")
    for part, whole in [("operated", "fields"), ("named", "controls"), ("kept", "redrawn")]:
        print(f"{part}: {total[part]} of {total[whole]} ({total[part] / total[whole]:.1%})")


if __name__ == "__main__":
    main()

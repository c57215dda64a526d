"""How form fields are masked. Usage: forms.py DATA_FOLDER [--misses]"""

from __future__ import annotations

import re
import sys
from collections import Counter
from pathlib import Path

from common import Row, load, offline_page, percent, table
from maskagent import Guard
from playwright.sync_api import Page

KINDS = {
    "password": "PASSWORD",
    "username": "USERNAME",
    "emailAddress": "EMAIL",
    "phone": "PHONE",
    "address": "ADDRESS",
    "cardNumber": "CARD",
    "cardSecurityCode": "CVC",
    "expiration": "EXPIRY",
    "birthday": "DOB",
    "totp": "OTP",
}
# The data has no label for these fields, so their markup has to say what they are.
PUBLIC = re.compile(r"(?<!re)search|\bq\b|qty|quantity|coupon|promo|discount|voucher", re.I)

# Takes the labels off, and gives each visible text field a made-up word of its own.
FILL = """() => {
  const fields = [];
  for (const field of document.querySelectorAll("[data-manual-scoring], input, textarea")) {
    const label = field.getAttribute("data-manual-scoring");
    field.removeAttribute("data-manual-scoring");
    const visible = field.checkVisibility({opacityProperty: true, visibilityProperty: true})
      && field.offsetWidth > 1 && field.offsetHeight > 1;
    const takesText = /^(text|email|tel|password|search|url|number|textarea)$/.test(field.type);
    if (!visible || !takesText) continue;
    const n = fields.length;
    const letters = String.fromCharCode(97 + n % 26, 97 + Math.floor(n / 26) % 26);
    field.value = field.type === "number" ? String(731000 + n) : `zorbl${letters}ex`;
    const markup = ["type", "name", "id", "placeholder", "aria-label"]
      .map(a => field.getAttribute(a));
    fields.push({label, word: field.value, markup: markup.join(" ")});
  }
  return fields;
}"""


def expected_kinds(label: str) -> set[str]:
    """The labels that are not listed are all names."""
    return {
        next((kind for key, kind in KINDS.items() if one.startswith(key)), "PERSON")
        for one in label.split(" OR ")
    }


def is_personal(field: Row) -> bool:
    return field["label"] not in (None, "unknown")


def observe(page: Page, path: Path) -> list[Row]:
    """Each field, with whether its word stayed out of the view, and the kind that it was given."""
    load(page, path)
    fields: list[Row] = page.evaluate(FILL)
    with Guard(page, budget=None) as guard:
        view = guard.observe().text
        shown = {guard.restore(mark): mark for mark in re.findall(r'value="(\[.*?\])"', view)}
        for field in fields:
            # A password has no placeholder, but is masked as one wherever it appears.
            placeholder = shown.get(field["word"]) or guard.mask(field["word"])
            placeholder = placeholder.replace("***REDACTED***", "[PASSWORD_1]")
            field["masked"] = field["word"] not in view
            field["kind"] = placeholder.strip("[").rpartition("_")[0]
            field["file"] = path.name
    return fields


def main(data: Path, show_misses: bool = False) -> None:
    with offline_page() as page:
        paths = sorted([*data.glob("forms/html/*.html"), *data.glob("pages/html/*.html")])
        fields = [field for path in paths for field in observe(page, path)]
    personal = list(filter(is_personal, fields))
    public = [f for f in fields if not is_personal(f) and PUBLIC.search(f["markup"])]
    wrong = [f for f in personal if f["kind"] not in expected_kinds(f["label"])]
    logins = sum((f["label"], f["kind"]) == ("username", "EMAIL") for f in wrong)
    rows = [
        ("labelled personal fields, masked", sum(f["masked"] for f in personal), len(personal)),
        (
            "labelled personal fields, given the right kind",
            len(personal) - len(wrong),
            len(personal),
        ),
        (
            "the same, if an email field labelled as a username is right as EMAIL",
            len(personal) - len(wrong) + logins,
            len(personal),
        ),
        (
            "search, quantity and coupon fields, masked",
            sum(f["masked"] for f in public),
            len(public),
        ),
    ]
    cells = [(name, percent(part, whole), f"{part} of {whole}") for name, part, whole in rows]
    table(f"Form fields ({len(paths)} files observed)", ["Measure", "%", "Count"], cells)
    confusions = Counter(f"{f['label']} as {f['kind'] or 'nothing'}" for f in wrong).most_common(4)
    print("\nCommonest wrong kinds: " + ", ".join(f"{name} ({n})" for name, n in confusions))
    for field in (wrong + [f for f in public if f["masked"]]) * show_misses:
        print(
            field["file"],
            field["label"],
            field["kind"],
            field["masked"],
            field["markup"],
            sep=" | ",
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--misses" in sys.argv)

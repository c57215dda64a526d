"""Draws cards, letters, labels and screenshots with personal values in them."""

from __future__ import annotations

import io
import random
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import zxingcpp
from common import read_rows
from PIL import Image, ImageDraw, ImageFont

# Debian's fonts-dejavu and fonts-liberation have them.
FONTS = (
    "DejaVuSans", "DejaVuSerif", "DejaVuSansMono", "DejaVuSans-Bold", "LiberationSans-Regular",
    "LiberationSerif-Regular", "LiberationSerif-Italic", "LiberationMono-Regular",
)  # fmt: skip
SIZES = (12, 14, 16, 20, 26)
COLOURS = (("white", "black"), ("#f4efe1", "#222"), ("#1c2b45", "white"), ("#dfe9f5", "#345"))
LABELS = {
    "name": "PERSON", "email": "EMAIL_ADDRESS", "phone": "PHONE_NUMBER", "card": "CREDIT_CARD",
    "address": "STREET_ADDRESS", "iban": "IBAN_CODE", "ssn": "US_SSN",
}  # fmt: skip
# A tab starts a second column.
LAYOUTS = {
    "payment card": ["Premium debit", "{card}", "{name}"],
    "identity card": ["Identity card", "Name\t{name}", "Date of birth\t{dob}", "SSN\t{ssn}"],
    "business card": [
        "{name}", "Head of sales and marketing", "Office supplies since 1990", "{email}",
        "Phone {phone}",
    ],
    "letter": [
        "{name}", "{address}", "", "Dear {name},",
        "thank you for your order. The parcel will leave our warehouse",
        "within three working days, and the invoice is enclosed.",
        "We will refund the difference to your account {iban}.",
        "A copy of this letter was sent to {email} today.",
        "If anything is unclear, please reply before the end of the month.", "",
        "With kind regards", "Customer service",
    ],
    "label": [
        "Priority parcel with tracking", "Deliver to:", "{name}", "{address}", "Phone: {phone}",
        "Weight 2 kg, handle with care", "Keep dry and this side up",
    ],
    "screenshot": [
        "Account settings", "Profile   Security   Billing   Notifications", "",
        "Full name\t{name}", "Email\t{email}", "Phone\t{phone}", "Language\tEnglish",
        "Plan\tMonthly subscription", "", "Changes are saved automatically.",
        "Sign out of all devices",
    ],
}  # fmt: skip
# Cards, letters, labels and screenshots are a quarter each.
ROUND = ("payment card", "identity card", "business card", *["letter", "label", "screenshot"] * 3)


@dataclass(frozen=True)
class Planted:
    layout: str
    file: bytes
    values: dict[str, str]
    text: str
    harmless: list[str]


def value_pools(data: Path) -> dict[str, list[str]]:
    """The values that presidio-synth labels: whole names and addresses, in Latin letters."""
    pools: dict[str, set[str]] = {label: set() for label in LABELS.values()}
    for row in read_rows(data / "presidio-synth/spans.jsonl"):
        for span in row["spans"]:
            value = " ".join(row["text"][span["start"] : span["end"]].split())
            least_words = {"PERSON": 2, "STREET_ADDRESS": 4}.get(span["label"], 1)
            is_usable = len(value.split()) >= least_words and len(value) < 50 and max(value) < "ɐ"
            if span["label"] in pools and is_usable:
                pools[span["label"]].add(value)
    return {key: sorted(pools[label]) for key, label in LABELS.items()}


def _drawn(lines: list[str], chance: random.Random) -> Image.Image:
    size, (paper, ink) = chance.choice(SIZES), chance.choice(COLOURS)
    font = ImageFont.truetype(f"{chance.choice(FONTS)}.ttf", size)
    cells = [
        (size * (2 + 10 * column), size * (2 + 1.6 * row), cell)
        for row, line in enumerate(lines)
        for column, cell in enumerate(line.split("\t"))
    ]
    width = max(x + font.getlength(cell) for x, _, cell in cells) + 2 * size
    image = Image.new("RGB", (round(width), round(size * (4 + 1.6 * len(lines)))), paper)
    for x, y, cell in cells:
        ImageDraw.Draw(image).text((x, y), cell, ink, font)
    return image


def _with_bar_code(image: Image.Image, text: str) -> Image.Image:
    made = zxingcpp.create_barcode(text, zxingcpp.BarcodeFormat.Code128)
    bars = Image.fromarray(np.array(zxingcpp.write_barcode_to_image(made, scale=2)))
    sheet = Image.new(
        "RGB", (max(image.width, bars.width + 40), image.height + bars.height + 30), "white"
    )
    sheet.paste(image)
    sheet.paste(bars, (20, image.height + 10))
    return sheet


def plant(number: int, seed: int, pools: dict[str, list[str]]) -> Planted:
    chance, layout = random.Random(f"{seed} {number}"), ROUND[number % len(ROUND)]
    template = "\n".join(LAYOUTS[layout])
    birthday = f"{chance.randint(13, 28)}.{chance.randint(1, 12):02}.{chance.randint(1950, 2004)}"
    keys = dict.fromkeys(re.findall(r"{(\w+)}", template))
    values = {key: birthday if key == "dob" else chance.choice(pools[key]) for key in keys}
    text = template.format(**values)
    image = _drawn(text.split("\n"), chance)
    if layout == "label":
        image = _with_bar_code(image, str(chance.randrange(10**11, 10**12)))
    if layout != "screenshot":
        image = image.rotate(
            chance.uniform(-4, 4), Image.Resampling.BICUBIC, True, fillcolor="white"
        )
    image.save(file := io.BytesIO(), "JPEG", quality=chance.randint(35, 90))
    harmless = re.findall(r"[a-z]{3,}", re.sub(r"{\w+}", " ", template).lower())
    return Planted(layout, file.getvalue(), values, text, harmless)

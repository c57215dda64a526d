"""Draws docs/pictures.png: three pictures, and below them what masking leaves."""

from __future__ import annotations

import io
from pathlib import Path

import numpy as np
import zxingcpp
from maskagent import Redactor
from PIL import Image, ImageDraw, ImageFont

ROOT = Path(__file__).parent.parent
HEIGHT = 220
GAP = 12


def written(lines: list[str], paper: str, ink: str) -> Image.Image:
    image = Image.new("RGB", (340, HEIGHT), paper)
    font = ImageFont.truetype("DejaVuSans.ttf", 17)
    ImageDraw.Draw(image).multiline_text((16, 16), "\n".join(lines), ink, font, spacing=12)
    return image


def originals() -> list[Image.Image]:
    address = ["Deliver to:", "Ann Keller", "41 Harbour Street", "ann@example.com"]
    label = written(["Priority parcel, 2 kg", *address, "Keep dry"], "white", "black")
    code = zxingcpp.create_barcode("parcel 4711", zxingcpp.BarcodeFormat.QRCode)
    label.paste(
        Image.fromarray(np.array(zxingcpp.write_barcode_to_image(code, scale=3))), (235, 110)
    )
    chart = written(["Orders by quarter"], "white", "black")
    draw, font = ImageDraw.Draw(chart), ImageFont.truetype("DejaVuSans.ttf", 15)
    for bar, height in enumerate((64, 92, 71, 118)):
        left = 30 + 75 * bar
        draw.rectangle((left, 190 - height, left + 50, 190), "teal")
        draw.text((left + 12, 170 - height), str(height), "black", font)
        draw.text((left + 14, 196), f"Q{bar + 1}", "black", font)
    card = written(
        ["Harbour Bank", "", "", "4242 4242 4242 4242", "", "ANN KELLER"], "#1c3f6b", "white"
    )
    return [label, chart, card]


def main() -> None:
    redactor, pictures = Redactor(), originals()
    width = sum(picture.width + GAP for picture in pictures) + GAP
    sheet, left = Image.new("RGB", (width, 2 * HEIGHT + 3 * GAP), "#888"), GAP
    for picture in pictures:
        picture.save(file := io.BytesIO(), "PNG")
        sheet.paste(picture, (left, GAP))
        sheet.paste(
            Image.open(io.BytesIO(redactor.mask_image(file.getvalue()))), (left, HEIGHT + 2 * GAP)
        )
        left += picture.width + GAP
    sheet.save(ROOT / "docs/pictures.png", optimize=True)


if __name__ == "__main__":
    main()

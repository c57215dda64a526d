"""Pictures and PDFs for the tests."""

import base64
import io

import numpy as np
import zxingcpp
from PIL import Image, ImageDraw, ImageFont
from skimage import data


def written(*lines, size=22, width=560, font=None):
    image = Image.new("RGB", (width, 24 + len(lines) * size * 3 // 2), "white")
    face = ImageFont.truetype(font, size) if font else ImageFont.load_default(size)
    for number, line in enumerate(lines):
        ImageDraw.Draw(image).text((12, 12 + number * size * 3 // 2), line, "black", face)
    return image


def portrait():
    """NASA's photo of Eileen Collins, which is in the public domain. Her face fills the middle."""
    return Image.fromarray(data.astronaut()).crop((125, 10, 325, 230))


def cup_of_coffee():
    return Image.fromarray(data.coffee()).resize((300, 200))


def code(text, kind="QRCode"):
    made = zxingcpp.create_barcode(text, getattr(zxingcpp.BarcodeFormat, kind))
    return Image.fromarray(np.array(zxingcpp.write_barcode_to_image(made, scale=3))).convert("RGB")


def as_file(image, kind="PNG", **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def as_address(image):
    return "data:image/png;base64," + base64.b64encode(as_file(image)).decode()


def opened(file):
    return Image.open(io.BytesIO(file))


def black_share(image, box=None):
    part = image.convert("L").crop(box)
    return sum(part.histogram()[:8]) / (part.width * part.height)

"""Takes a picture file of any common format to the core as a PNG, and back."""

from __future__ import annotations

import io
from collections.abc import Callable

from PIL import Image, ImageOps

from .._errors import MaskAgentError

_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF")
_MOST_PIXELS = 40_000_000


def encoded(image: Image.Image, format_name: str = "PNG") -> bytes:
    file = io.BytesIO()
    image.save(file, format_name, **({"quality": 92} if format_name in ("JPEG", "WEBP") else {}))
    return file.getvalue()


def _as_shown(file: bytes) -> tuple[Image.Image, str]:
    """The picture upright and on white, without its metadata, and its format."""
    too_large = MaskAgentError(
        f"the picture has over {_MOST_PIXELS // 10**6} million pixels", "limit"
    )
    try:
        image = Image.open(io.BytesIO(file), formats=_FORMATS)
        if image.width * image.height > _MOST_PIXELS:
            raise too_large
        # A camera's JPEG may carry a preview or a depth map as further frames.
        format_name = "JPEG" if image.format == "MPO" else str(image.format)
        if format_name != "JPEG" and getattr(image, "n_frames", 1) > 1:
            message = "the picture has several frames or pages: save each as a file"
            raise MaskAgentError(message, "invalid_option")
        upright = ImageOps.exif_transpose(image)
        if upright.mode.startswith("I;16"):
            upright = upright.convert("I").point(lambda level: level / 257)
        colours = upright.convert("RGBA")
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, SyntaxError, ValueError):
        message = f"the picture is damaged, or is none of {', '.join(_FORMATS)}"
        raise MaskAgentError(message, "invalid_option") from None
    shown = Image.new("RGB", colours.size, "white")
    shown.paste(colours, mask=colours)
    return shown, format_name


def through_png(file: bytes, change: Callable[[bytes], bytes]) -> bytes:
    image, format_name = _as_shown(file)
    return encoded(Image.open(io.BytesIO(change(encoded(image)))), format_name)

"""Takes the text out of a PDF with PDFium. A page that is a scan goes to the picture reader."""

from __future__ import annotations

import threading
from contextlib import closing
from pathlib import Path
from typing import Any

import pypdfium2

from .._errors import MaskAgentError
from ._files import encoded
from ._reading import PictureReader, Reading

_MOST_PAGES = 500
_MOST_SCANS = 30
# A scan may have a little text, such as a stamp or a page number.
_LEAST_TEXT = 100
_SCAN_SIDE = 2000
# PDFium allows one call at a time, also on different files.
_ONE_AT_A_TIME = threading.Lock()


def _text_of(page: Any) -> str:
    """With a tab for each wide gap in a line, by which the core tells a table's cells apart."""
    text_page = page.get_textpage()
    letters: list[str] = []
    last_right = None
    for index in range(text_page.count_chars()):
        letter = chr(pypdfium2.raw.FPDFText_GetUnicode(text_page, index))
        if letter in "\r\n":
            last_right = None
        elif not letter.isspace():
            left, bottom, right, top = text_page.get_charbox(index, loose=True)
            if last_right is not None and left - last_right > top - bottom:
                letters[-1] = letters[-1].strip() + "\t"
            last_right = right
        letters.append(letter)
    # PDFium marks a hyphen at the end of a line, and joins the two halves of its word.
    return "".join(letters).replace("\r\n", "\n").replace("\x02", "-")


def _is_scan(page: Any, text: str) -> bool:
    raw = pypdfium2.raw
    if len(text) < _LEAST_TEXT:
        return any(True for _ in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH]))
    # A scanner lays what it has read over the picture, invisibly, and with its misreadings.
    modes = {
        raw.FPDFTextObj_GetTextRenderMode(one) for one in page.get_objects([raw.FPDF_PAGEOBJ_TEXT])
    }
    return modes == {raw.FPDF_TEXTRENDERMODE_INVISIBLE}


def _pages_of(document: Any, reader: PictureReader) -> list[str | Reading]:
    if len(document) > _MOST_PAGES:
        raise MaskAgentError(f"the PDF has over {_MOST_PAGES} pages", "tool")
    pages: list[str | Reading] = [_text_of(page) for page in document]
    scans = [number for number, text in enumerate(pages) if _is_scan(document[number], str(text))]
    if len(scans) > _MOST_SCANS:
        raise MaskAgentError(f"the PDF has over {_MOST_SCANS} scanned pages", "tool")
    for number in scans:
        page = document[number]
        pages[number] = reader(encoded(page.render(_SCAN_SIDE / max(page.get_size())).to_pil()))
    return pages


def read_pdf(file: bytes | Path, reader: PictureReader) -> list[str | Reading]:
    try:
        with _ONE_AT_A_TIME, closing(pypdfium2.PdfDocument(file)) as document:
            return _pages_of(document, reader)
    except (pypdfium2.PdfiumError, OSError):
        message = "the file is no PDF, is damaged or gone, or needs a password"
        raise MaskAgentError(message, "tool") from None

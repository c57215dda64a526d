"""The captions and messages of open applications, in which no person is named."""

from __future__ import annotations

import gettext
import re
import struct
from collections.abc import Iterator
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

from babel import Locale

CHROMIUM_TEXTS = Path("/usr/lib/chromium/locales")
# A content manager, a shop, and pages for signing in. Django's own texts are left for measuring.
APPLICATIONS = ("wagtail", "oscar", "allauth")


def _of_chromium(language: str) -> Iterator[str]:
    for name in {"zh": ["zh-CN", "zh-TW"], "pt": ["pt-BR"]}.get(language, [language]):
        packed = (CHROMIUM_TEXTS / f"{name}.pak").read_bytes()
        [count] = struct.unpack_from("<H", packed, 8)
        starts = [struct.unpack_from("<HI", packed, 12 + 6 * at)[1] for at in range(count + 1)]
        for start, end in pairwise(starts):
            yield re.sub(r"\(&\w\)|&(?=\w)", "", packed[start:end].decode(errors="replace"))


def _of_applications(language: str) -> Iterator[str]:
    for spec in map(find_spec, APPLICATIONS):
        assert spec and spec.origin, "training/run.sh installs them"
        for path in Path(spec.origin).parent.glob(f"**/locale/{language}*/LC_MESSAGES/*.mo"):
            with path.open("rb") as file:
                yield from vars(gettext.GNUTranslations(file))["_catalog"].values()


def _of_lists(language: str) -> Iterator[str]:
    """What a form offers to choose from."""
    for locale in map(Locale.parse, [language, "zh_Hant"] if language == "zh" else [language]):
        lists = [locale.territories, locale.languages, locale.currencies]
        lists += [*locale.days["format"].values(), *locale.months["format"].values()]
        yield from (text[0].upper() + text[1:] for texts in lists for text in texts.values())


def interface_texts(language: str) -> list[str]:
    texts = {*_of_chromium(language), *_of_applications(language), *_of_lists(language)}
    return sorted(
        text for text in texts if 0 < len(text) < 160 and not re.search(r"[\ufffd$<{%\n]", text)
    )

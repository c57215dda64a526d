"""Writes a foreign name in Arabic letters, roughly as newspapers do."""

from __future__ import annotations

import re
import unicodedata

# Each pair is what is written in Latin letters, and in Arabic. The first that fits counts.
_PAIRS = (
    "sch:ش tch:تش ch:تش sh:ش th:ث ph:ف kh:خ ck:ك qu:ك ce:سي ci:سي ou:و oo:و ee:ي ie:ي ey:ي "
    "a:ا b:ب c:ك d:د e:ي f:ف g:غ h:ه i:ي j:ج k:ك l:ل m:م "
    "n:ن o:و p:ب q:ك r:ر s:س t:ت u:و v:ف w:و x:كس y:ي z:ز"
)
_LETTERS = dict(pair.split(":") for pair in _PAIRS.split())
_FIRST_VOWELS = {"a": "أ", "e": "إ", "i": "إي", "o": "أو", "u": "أو"}


def in_arabic(name: str) -> str:
    plain = re.sub("[^a-z]", "", unicodedata.normalize("NFD", name.lower()))
    # Arabic writes no double consonant, and no short e before a last consonant.
    plain = re.sub(r"([^aeiou])\1", r"\1", plain)
    plain = re.sub("(?<=..)e(?=[rnl]$)", "", plain)
    start = _FIRST_VOWELS.get(plain[:1], "")
    pieces = re.findall("|".join(_LETTERS), plain[1:] if start else plain)
    return start + "".join(_LETTERS[piece] for piece in pieces)

"""Presidio with its defaults. Reads `{"text"}` lines, prints each one's findings, then its seconds.

It runs in an environment of its own, which `scripts/tools.py presidio` sets up.
"""

from __future__ import annotations

import json
import sys
import time

import tldextract
from presidio_analyzer import AnalyzerEngine

# Its bundled suffix list will do. Otherwise it would try to download one.
tldextract.extract = tldextract.TLDExtract(suffix_list_urls=())
engine = AnalyzerEngine()
engine.analyze("Warm up with ann@example.com", language="en")
texts = [json.loads(line)["text"] for line in sys.stdin]
began = time.perf_counter()
for text in texts:
    print(
        json.dumps([[f.start, f.end, f.entity_type] for f in engine.analyze(text, language="en")])
    )
print(time.perf_counter() - began)

"""Presidio with its defaults. Reads `{"text"}` lines, prints each one's findings, then its seconds.

Usage: presidio_spans.py [SPACY_MODEL]. It runs in an environment from `scripts/tools.py`.
"""

from __future__ import annotations

import inspect
import json
import sys
import time

import tldextract
from presidio_analyzer import AnalyzerEngine
from presidio_analyzer.nlp_engine import NerModelConfiguration, SpacyNlpEngine


def engine_with(model: str) -> AnalyzerEngine:
    """Presidio has to be told the Korean and Swedish models' labels for a person."""
    labels = NerModelConfiguration().model_to_presidio_entity_mapping | {
        "PS": "PERSON",
        "PRS": "PERSON",
    }
    nlp = SpacyNlpEngine(
        [{"lang_code": model[:2], "model_name": model}],
        NerModelConfiguration(model_to_presidio_entity_mapping=labels),
    )
    return AnalyzerEngine(nlp_engine=nlp, supported_languages=[model[:2]])


# The Russian model's pymorphy2 calls a function that Python 3.11 no longer has.
vars(inspect)["getargspec"] = lambda function: inspect.getfullargspec(function)[:4]
# Its bundled suffix list will do. Otherwise it would try to download one.
tldextract.extract = tldextract.TLDExtract(suffix_list_urls=())
engine = engine_with(sys.argv[1]) if sys.argv[1:] else AnalyzerEngine()
[language] = engine.supported_languages
engine.analyze("Warm up with ann@example.com", language=language)
texts = [json.loads(line)["text"] for line in sys.stdin]
began = time.perf_counter()
for text in texts:
    found = engine.analyze(text, language=language)
    print(json.dumps([[f.start, f.end, f.entity_type] for f in found]))
print(time.perf_counter() - began)

"""The cases that Rust, napi and wasm run too."""

import json
from pathlib import Path

import pytest
from maskagent import Finding, MaskAgentError, Redactor

FILE = Path(__file__).parents[2] / "maskagent-core/tests/cases/shared.json"
CASES = json.loads(FILE.read_text(encoding="utf-8"))


def call(redactor, name, given):
    match name, given:
        case "masked", []:
            return redactor.masked
        case "detect", [text]:
            return [[found.kind, text[found.start : found.end]] for found in redactor.detect(text)]
        case "mask_spans", [text, kind, part]:
            start = text.index(part)
            return redactor.mask(text, [Finding(kind, start, start + len(part))])
        case "stream", chunks:
            stream = redactor.restore_stream()
            return [*map(stream.push, chunks), stream.finish()]
    return getattr(redactor, name)(*given)


def outcome(work, *arguments, **options):
    try:
        return work(*arguments, **options), None
    except MaskAgentError as error:
        return None, error.kind


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case):
    redactor, failure = outcome(Redactor, **case.get("options", {}))
    assert failure == case.get("fails")
    for step in case.get("steps", []):
        expected = step.get("gives"), step.get("fails")
        assert outcome(call, redactor, step["call"], step["with"]) == expected

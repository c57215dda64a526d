import dataclasses
import json
import pickle
import re
import sys
import threading

import pytest
from maskagent import (
    DetectionOptions,
    Finding,
    MaskAgentError,
    Redactor,
    load_options,
    options_schema,
)


def test_the_four_verbs():
    redactor = Redactor()
    text = "mail ann@example.com"
    assert redactor.detect(text) == [Finding(kind="EMAIL", start=5, end=20)]
    assert redactor.mask(text) == "mail [EMAIL_1]"
    assert redactor.restore("mail [EMAIL_1]") == text
    assert redactor.redact(text) == "mail [EMAIL]"
    assert repr(redactor) == "Redactor(masked={'EMAIL': 1})"


def test_a_finding_is_a_whole_frozen_value():
    [found] = Redactor().detect("é ann@example.com")
    assert dataclasses.astuple(found)[:3] == ("EMAIL", 2, 17)
    assert 0 < found.confidence <= 1 and found.rule
    assert {pickle.loads(pickle.dumps(found))} == {Finding("EMAIL", 2, 17)}
    with pytest.raises(dataclasses.FrozenInstanceError):
        found.start = 0


@pytest.mark.parametrize("before", ["😀 é ", "\ud83d ", "\udce9 "])
def test_offsets_index_the_python_string(before):
    redactor, text = Redactor(), f"{before}ann@example.com!"
    [found] = redactor.detect(text)
    assert text[found.start : found.end] == "ann@example.com"
    assert redactor.restore(redactor.mask(text)) == text


def test_options():
    redactor = Redactor(
        kinds={"PHONE"},
        patterns={"CUSTOMER_ID": r"CUST-\d{4}-\d{4}", "TICKET": re.compile("t-\\d+", re.I)},
        terms=("Falcon",),
        keep=["8123 0000"],
        region="SG",
    )
    text = "CUST-1234-5678, T-1, falcon, a@example.com, 8123 4567, 8123 0000"
    expected = "[CUSTOMER_ID], [TICKET], [TERM], a@example.com, [PHONE], 8123 0000"
    assert redactor.redact(text) == expected


@pytest.mark.parametrize(
    ("options", "named"),
    [({"patterns": {"BAD": "("}}, "BAD"), ({"terms": "one"}, "terms"), ({"colour": 1}, "colour")],
)
def test_a_bad_option_is_named(options, named):
    with pytest.raises(MaskAgentError, match=named) as caught:
        Redactor(**options)
    assert pickle.loads(pickle.dumps(caught.value)).kind == "invalid_option"


def test_streams_and_json():
    redactor = Redactor()
    redactor.declare("name", "Ann")
    redactor.declare("password", 'a"b\\c')
    stream = redactor.restore_stream()
    assert [stream.push("Hi [PERS"), stream.push("ON_1] PERSON_1"), stream.finish()] == [
        "Hi ",
        "Ann ",
        "Ann",
    ]
    assert json.loads(redactor.restore_json('{"p": "[PASSWORD_1]"}')) == {"p": 'a"b\\c'}


def test_spans_from_a_detector_of_ones_own():
    redactor, text = Redactor(), "😀 takes aspirin"
    assert redactor.mask(text, [Finding("DRUG", 8, 15)]) == "😀 takes [DRUG_1]"
    for start, end in [(-1, 3), (8, 16), (9, 8)]:
        with pytest.raises(MaskAgentError, match="span 0"):
            redactor.redact(text, [Finding("DRUG", start, end)])


def test_options_from_a_file(tmp_path):
    path = tmp_path / "mask.json"
    path.write_text('{"$schema": "x", "exclude": ["EMAIL"], "terms": ["Café"]}', encoding="utf-16")
    assert Redactor(**load_options(path)).redact("cafe a@example.com") == "[TERM] a@example.com"
    in_a_file = DetectionOptions.__annotations__.keys() - {"detector"}
    assert options_schema()["properties"].keys() >= in_a_file
    path.write_text('{"patterns": {"BAD": "("}}')
    with pytest.raises(MaskAgentError, match=r"mask\.json: the pattern BAD"):
        load_options(path)


def test_other_threads_run_while_it_works():
    redactor, text, ticks = Redactor(), "Some words about nothing. " * 200_000, []
    worker = threading.Thread(target=redactor.detect, args=(text,))
    # Without a switch interval, this thread runs only if the other lets go of the GIL.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        worker.start()
        ticks.append(worker.is_alive())
        worker.join()
    finally:
        sys.setswitchinterval(interval)
    assert ticks == [True]


@pytest.mark.parametrize(
    "pattern",
    [re.compile(r"^T\s\d$", re.M), re.compile(r"T.\d", re.S), re.compile(r"T \s \d", re.X)],
)
def test_a_compiled_pattern_keeps_its_flags(pattern):
    assert Redactor(patterns={"TICKET": pattern}).redact("see\nT\n1\nnow") == "see\n[TICKET]\nnow"

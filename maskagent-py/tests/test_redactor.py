import json
import pickle
import re

import pytest
from maskagent import Finding, MaskAgentError, Redactor


def test_the_four_verbs():
    redactor = Redactor()
    text = "mail ann@example.com"
    assert redactor.detect(text) == [Finding(kind="EMAIL", start=5, end=20)]
    assert redactor.mask(text) == "mail [EMAIL_1]"
    assert redactor.restore("mail [EMAIL_1]") == text
    assert redactor.redact(text) == "mail [EMAIL]"
    assert repr(redactor) == "Redactor(masked={'EMAIL': 1})"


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

"""`mask_many` and `redact_many`, on lists and on the columns of pyarrow, Polars and pandas."""

import pickle
import threading

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from maskagent import Finding, MaskAgentError, Redactor

TEXTS = ["ann@example.com", None, "", "Zoë: bob@example.com, ann@example.com"]
MASKED = ["[EMAIL_1]", None, "", "[PERSON_1]: [EMAIL_2], [EMAIL_1]"]
ROWS = [f"row {n} is from user{n % 999}@example.com" for n in range(6000)]


def test_a_batch_gives_what_each_text_gives_in_turn():
    one = Redactor(threads=1)
    assert Redactor().redact_many(ROWS) == [one.redact(row) for row in ROWS]
    masked = [one.mask(row) for row in ROWS]
    assert Redactor().mask_many(iter(ROWS)) == masked
    assert Redactor().mask_many(pa.array(ROWS)).to_pylist() == masked


def test_a_list_keeps_its_gaps_and_its_bytes_that_are_no_utf_8():
    assert Redactor().mask_many(TEXTS) == MASKED
    assert Redactor().redact_many(["\udce9 ann@example.com", None]) == ["\udce9 [EMAIL]", None]
    assert Redactor().mask_many([]) == []


@pytest.mark.parametrize("text_type", [pa.string(), pa.large_string(), pa.string_view()])
def test_an_arrow_column_keeps_its_type(text_type):
    sliced = pa.array(["eve@example.com", *TEXTS, "x"], text_type).slice(1, 4)
    assert Redactor().mask_many(sliced).equals(pa.array(MASKED, text_type))
    chunked = pa.chunked_array([TEXTS[:1], [], TEXTS[1:]], text_type)
    assert Redactor().mask_many(chunked).equals(pa.chunked_array([MASKED], text_type))
    for nothing in ([], [None], [""]):
        assert Redactor().mask_many(pa.array(nothing, text_type)).to_pylist() == nothing


def test_the_bytes_behind_a_null_are_not_carried_over():
    _, offsets, content = pa.array(["ann@example.com", "zorblat"]).buffers()
    column = pa.Array.from_buffers(pa.string(), 2, [pa.py_buffer(b"\x01"), offsets, content])
    redacted = Redactor().redact_many(column)
    assert redacted.to_pylist() == ["[EMAIL]", None]
    assert b"zorblat" not in redacted.buffers()[2].to_pybytes()


@pytest.mark.parametrize("dtype", [pl.String, pl.Categorical])
def test_a_series_of_polars_keeps_its_name(dtype):
    masked = Redactor().mask_many(pl.Series("note", TEXTS, dtype))
    assert (masked.name, masked.to_list()) == ("note", MASKED)


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_a_series_of_pandas_keeps_its_index(dtype):
    masked = Redactor().mask_many(pd.Series(TEXTS, [9, 3, 5, 1], dtype, "note"))
    assert masked.name == "note" and list(masked.index) == [9, 3, 5, 1]
    assert [None if pd.isna(text) else text for text in masked] == MASKED


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        ("ann@example.com", "expected a list or a column of texts, and not str"),
        (["a", 2025550143], "item 1 is int"),
        (pa.array([2025550143]), "holds int64"),
        (pd.Series(["ann@example.com", 2025550143]), "values that are no text"),
        (pd.Series([2**70, "ann@example.com"]), "values that are no text"),
        (pl.DataFrame({"a": ["ann@example.com"]}), "give one column"),
        (pd.DataFrame({"a": ["ann@example.com"]}), "give one column"),
    ],
)
def test_what_is_no_text_is_refused_without_being_quoted(texts, cause):
    with pytest.raises(MaskAgentError, match=cause) as raised:
        Redactor().mask_many(texts)
    assert "ann@" not in str(raised.value) and "555" not in str(raised.value)


def test_a_detector_of_ones_own_sees_each_text():
    redactor = Redactor(detector=lambda text: [Finding("ROW", 0, 3)])
    assert redactor.redact_many(ROWS)[-1] == "[ROW] 5999 is from [EMAIL]"


def test_the_limit_on_threads_travels_to_a_worker():
    copy = pickle.loads(pickle.dumps(Redactor(threads=1)))
    assert '"threads":1' in copy._core.options()


def test_other_threads_run_meanwhile():
    redactor, column, has_begun = Redactor(), pa.array(ROWS * 30), threading.Event()
    offsets, content = (b.to_pybytes() for b in column.cast(pa.large_string()).buffers()[1:])
    done = []

    def work():
        has_begun.set()
        done.append(redactor._core.convert_column("redact", offsets, content))

    worker, turns = threading.Thread(target=work), 0
    worker.start()
    has_begun.wait()
    # Each turn needs the GIL anew, and a worker that held it would allow one or two.
    while not done:
        worker.join(0.001)
        turns += 1
    assert turns > 10

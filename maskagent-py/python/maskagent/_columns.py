"""Takes a column of pyarrow, Polars or pandas through the core, as Arrow's buffers."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any

from ._errors import MaskAgentError

# From the offsets and the content of a `large_string` array to those of the new one.
Convert = Callable[[bytes, bytes], tuple[bytes, bytes]]
OFFSET_BYTES = 8


def _is_from(package: str, name: str, value: object) -> bool:
    return package in sys.modules and isinstance(value, getattr(sys.modules[package], name))


def is_column(value: object) -> bool:
    is_arrow = hasattr(value, "__arrow_c_array__") or hasattr(value, "__arrow_c_stream__")
    return is_arrow or _is_from("pandas", "Series", value)


def convert_column(column: Any, convert: Convert) -> Any:
    """A new column of the same library, with nulls where this one has them."""
    try:
        import pyarrow
    except ImportError:
        message = 'a column needs pyarrow: pip install "maskagent[arrow]", or give a list'
        raise MaskAgentError(message, "unsupported") from None

    if hasattr(type(column), "columns"):
        raise MaskAgentError("this is a table: give one column of it", "invalid_option")
    if _is_from("pandas", "Series", column):
        converted = _convert_array(_from_pandas(column), convert)
        return converted.to_pandas().set_axis(column.index).rename(column.name)
    if hasattr(column, "__arrow_c_array__"):
        return _convert_array(pyarrow.array(column), convert)
    converted = _convert_array(pyarrow.chunked_array(column), convert)
    if _is_from("polars", "Series", column):
        return sys.modules["polars"].Series(column.name, converted)
    return pyarrow.chunked_array([converted])


def _from_pandas(series: Any) -> Any:
    import pyarrow

    try:
        return pyarrow.array(series, from_pandas=True)
    except (pyarrow.ArrowException, OverflowError, UnicodeError):
        # pyarrow's own message quotes the value.
        message = "the column holds values that are no text, or are not valid Unicode"
        raise MaskAgentError(message, "invalid_option") from None


def _convert_array(array: Any, convert: Convert) -> Any:
    import pyarrow
    import pyarrow.compute

    text_types = (pyarrow.string(), pyarrow.large_string(), pyarrow.string_view())
    own_type = array.type.value_type if pyarrow.types.is_dictionary(array.type) else array.type
    if own_type not in text_types and array.null_count < len(array):
        message = f"the column holds {own_type}, and not text: cast it to strings"
        raise MaskAgentError(message, "invalid_option")
    new_type = own_type if own_type in text_types else pyarrow.string()
    if array.null_count == len(array):
        return pyarrow.nulls(len(array), new_type)

    if pyarrow.types.is_dictionary(array.type):
        array = array.cast(pyarrow.dictionary(array.type.index_type, pyarrow.large_string()))
    texts = array.cast(pyarrow.large_string())
    if isinstance(texts, pyarrow.ChunkedArray):
        texts = texts.combine_chunks()
    # A null may still have bytes behind it, which are no part of the data.
    buffers = convert(*_buffers_of(texts.fill_null("")))
    converted = pyarrow.LargeStringArray.from_buffers(len(texts), *map(pyarrow.py_buffer, buffers))
    return pyarrow.compute.if_else(texts.is_valid(), converted, None).cast(new_type)


def _buffers_of(texts: Any) -> tuple[bytes, bytes]:
    _, offsets, content = texts.buffers()
    own = offsets.slice(texts.offset * OFFSET_BYTES, (len(texts) + 1) * OFFSET_BYTES).to_pybytes()
    bounds = memoryview(own).cast("q")
    return own, content.slice(bounds[0], bounds[-1] - bounds[0]).to_pybytes()

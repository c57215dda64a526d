"""Masks a column of a Polars frame. It needs: pip install polars "maskagent[arrow]"."""

import polars as pl
from maskagent import Redactor

tickets = pl.DataFrame(
    {
        "id": [1, 2, 3],
        "text": ["Ann Keller wrote from ann@example.com", None, "Call Ann on +1 202 555 0143"],
    }
)

# One redactor sees the whole column, so a person has the same placeholder in every row.
redactor = Redactor()
masked = tickets.with_columns(redactor.mask_many(tickets["text"]))
print(masked.write_csv())

# Labels need no memory of other rows, so Polars may hand over its batches from any thread.
labelled = pl.col("text").map_batches(Redactor().redact_many, pl.String, is_elementwise=True)
print(tickets.lazy().with_columns(labelled).collect(engine="streaming").write_csv())

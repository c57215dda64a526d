"""Redacts a column in local Spark. It needs Java, and: pip install "pyspark[sql]>=4.1"."""

import pyarrow as pa
from maskagent import Redactor
from pyspark.sql import SparkSession
from pyspark.sql.functions import arrow_udf

# Spark already runs one task on each core. Each task gets a copy of this redactor, so it writes
# labels: numbered placeholders would mean different people in different tasks.
redactor = Redactor(threads=1)


def redact(texts: pa.Array) -> pa.Array:
    redacted: pa.Array = redactor.redact_many(texts)
    return redacted


spark = SparkSession.builder.master("local[2]").getOrCreate()
tickets = spark.createDataFrame(
    [(1, "Ann Keller wrote from ann@example.com"), (2, None), (3, "Call +1 202 555 0143")],
    "id int, text string",
)
for row in tickets.withColumn("text", arrow_udf(redact, "string")("text")).collect():
    print(row.id, row.text)
spark.stop()

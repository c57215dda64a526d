"""Runs the Spark example. `make test-spark` installs Spark for it."""

import os
import subprocess
import sys
from pathlib import Path


def test_a_column_is_redacted_in_sparks_workers():
    example = Path(__file__).parents[2] / "examples/python/with_spark.py"
    environment = {**os.environ, "PYSPARK_PYTHON": sys.executable, "SPARK_LOCAL_IP": "127.0.0.1"}
    printed = subprocess.check_output([sys.executable, example], env=environment, text=True)
    assert printed.splitlines() == ["1 [PERSON] wrote from [EMAIL]", "2 None", "3 Call [PHONE]"]

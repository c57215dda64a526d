"""privacy-filter, through `TokenClassifier`. Reads `{"text"}` lines, and prints their findings.

It runs in an environment of its own, from `scripts/tools.py`, with the package on its path.
"""

from __future__ import annotations

import json
import sys

from maskagent.detectors import TokenClassifier

classify = TokenClassifier("openai/privacy-filter", dtype="float32")
for line in sys.stdin:
    print(json.dumps([[f.start, f.end, f.kind] for f in classify(json.loads(line)["text"])]))

"""READ_ARTICLE on the saved pages, against Mozilla's Readability in the same browser."""

from __future__ import annotations

import re
import statistics
import sys
from collections import Counter
from pathlib import Path

from common import ROOT, load, offline_page, table
from maskagent import Guard, MaskAgentError

READABILITY = ROOT / "node_modules/@mozilla/readability/Readability.js"
PARSE = """document.body.innerHTML = new Readability(document.cloneNode(true)).parse().content;
    return document.body.innerText"""


def words(text: str) -> Counter[str]:
    """Chinese and Japanese count by the character."""
    return Counter(re.findall(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+", text.lower()))


def main(data: Path) -> None:
    scores: dict[str, tuple[float, float]] = {}
    with offline_page() as page:
        for path in sorted((data / "pages/html").glob("*.html")):
            load(page, path)
            with Guard(page) as guard:
                try:
                    guard.act({"type": "READ_ARTICLE"})
                    ours = words(re.sub(r"\]\(http\S*\)", "]", guard.restore("[PAGE_TEXT_1]")))
                except MaskAgentError:
                    ours = Counter()
            script = f"() => {{ {READABILITY.read_text()}; {PARSE} }}"
            theirs = words(page.evaluate(script))
            shared = (ours & theirs).total()
            scores[path.stem] = (shared / theirs.total(), shared / max(ours.total(), 1))
    recall, precision = ([100 * score[side] for score in scores.values()] for side in (0, 1))
    rows = [
        [name, f"{statistics.mean(values):.1f}", f"{statistics.median(values):.1f}"]
        for name, values in (("recall", recall), ("precision", precision))
    ]
    table(
        f"Words of {len(scores)} articles, against Readability's, in %",
        ["", "mean", "median"],
        rows,
    )
    worst = [
        [name, *(f"{100 * side:.0f}" for side in score)]
        for name, score in scores.items()
        if min(score) < 0.8
    ]
    table("Pages below 80", ["page", "recall", "precision"], worst)


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""Speed against its targets, and the picture of that. Usage: speed.py DATA_FOLDER"""

from __future__ import annotations

import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import bindings
from common import ROOT, read_rows, rust, table
from maskagent import Redactor
from observation import observing
from target_chart import Figure, target_chart


def page_text(pages: Path) -> list[Figure]:
    speeds: dict[str, float] = rust("speed", pages)
    names = {
        "detect patterns": "MaskAgent `detect`, without names and addresses",
        "detect all": "MaskAgent `detect`, everything on",
        "mask patterns": "MaskAgent `mask`, without names and addresses",
        "mask all": "MaskAgent `mask`, everything on",
        "datafog": "datafog-core `scan`",
    }
    table("Speed on page text", ["Engine", "MB/s"], [(names[k], f"{speeds[k]:.3g}") for k in names])
    datafog, everything = speeds["datafog"], speeds["detect all"]
    return [
        Figure(
            "`detect` without names, against datafog-core", speeds["detect patterns"] / datafog, 4
        ),
        Figure("`detect` with everything on, against datafog-core", everything / datafog, 1),
        Figure("`mask` against `detect`", speeds["mask all"] / everything, 0.85),
    ]


def piped_through_redact(block: bytes, times: int) -> tuple[float, float]:
    """The seconds, and the most memory in MB."""
    began = time.perf_counter()
    command = [sys.executable, "-m", "maskagent", "redact"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
        assert process.stdin
        for _ in range(times):
            process.stdin.write(block)
        peak = re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())[0]
    assert process.returncode == 0
    return time.perf_counter() - began, int(peak) * 1024 / 1e6


def gigabyte_log() -> list[Figure]:
    """Half of the work on one thread comes before the command, and half after it."""
    line = "2026-03-14T10:{:02}:07Z INFO GET /orders/{} "
    line += "user=user{}@example.com ip=203.0.113.{} 200 12ms\n"
    block = "".join(line.format(n % 60, n, n, n % 250) for n in range(10_000)).encode()
    half = 10**9 // len(block) // 2 + 1
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "block.log")).write_bytes(block)
        one_thread = rust("log", path, half)
        seconds, megabytes = piped_through_redact(block, 2 * half)
        one_thread += rust("log", path, half)
    rows = [("`mask` on one thread", f"{one_thread:.0f}"), ("`maskagent redact`", f"{seconds:.0f}")]
    table("A 1 GB log", ["", "Seconds"], rows)
    return [
        Figure("`redact` on a 1 GB log, against `mask` on one thread", one_thread / seconds, 1.7),
        Figure("its memory, in MB", megabytes, 150, is_limit=True),
    ]


def batches(data: Path) -> None:
    texts = [row["text"] for row in read_rows(data / "presidio-synth/spans.jsonl")] * 40
    works: dict[str, Callable[[], object]] = {
        "a loop over `mask`": lambda: list(map(Redactor().mask, texts)),
        "`mask_many`": lambda: Redactor().mask_many(texts),
        "a loop over `redact`": lambda: list(map(Redactor().redact, texts)),
        "`redact_many`": lambda: Redactor().redact_many(texts),
    }
    times: dict[str, list[float]] = {name: [] for name in works}
    for name in list(works) * 5:
        began = time.perf_counter()
        works[name]()
        times[name].append(time.perf_counter() - began)
    rows = [(name, f"{len(texts) / statistics.median(times[name]):,.0f}") for name in works]
    table(f"{len(texts):,} sentences from Python", ["", "Sentences a second"], rows)


def scaling(pages: Path) -> list[Figure]:
    seconds: dict[str, list[float]] = rust("scaling", pages)
    rows = [(name, *(f"{s:.3g}" for s in times)) for name, times in seconds.items()]
    table("Seconds to mask", ["Input", "1 MB", "10 MB", "100 MB"], rows)
    return [
        Figure(
            f"time per byte of {name}, 100 MB against 1 MB",
            seconds[name][2] / 100 / seconds[name][0],
            1.2,
            is_limit=True,
        )
        for name in ("spaced digits", "capitalised words")
    ]


def costs(pages: Path) -> None:
    source = ROOT / "maskagent-core/src"
    tables = [*source.rglob("*.bin"), *source.rglob("*.txt"), *source.rglob("*_table.rs")]
    start, memory = statistics.median(rust("start") for _ in range(9)), rust("memory", pages)
    rows = [
        ("first call after start", f"{start * 1e3:.1f} ms"),
        ("embedded data", f"{sum(path.stat().st_size for path in tables) / 1e6:.2f} MB"),
        (
            "memory for `detect` on 100 MB, beyond the input",
            f"{memory['extra']:.0f} MB, of which the findings are {memory['result']:.0f} MB",
        ),
    ]
    table("Costs", ["Measure", "Result"], rows)


def main(data: Path) -> None:
    pages = data / "pages/text.jsonl"
    figures = [*page_text(pages), *gigabyte_log()]
    unchanged, changed = observing(data)
    by_language = bindings.throughput(pages)
    figures += [
        Figure("observing the 32 pages, against `aria_snapshot`", unchanged, 5),
        Figure("the same after a small change", changed, 15),
        Figure(
            "`detect` in wasm, against Rust",
            by_language["wasm", "detect"] / by_language["Rust", "detect"],
            0.7,
        ),
        *scaling(pages),
    ]
    bindings.size_and_start()
    batches(data)
    costs(pages)
    rows = [
        (f.work, f"{f.measured:.3g}", f.target_in_words(), "yes" if f.share() >= 1 else "no")
        for f in figures
    ]
    table("Targets", ["Work", "Measured", "Target", "Met"], rows)
    (ROOT / "docs/speed.svg").write_text(target_chart(figures))


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""Throughput in each language against Rust's own, and the size and start of the wasm module."""

from __future__ import annotations

import gzip
import statistics
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path

import demo_site
from common import ROOT, RUST, offline_page, percent, read_rows, table
from maskagent import Redactor

ROUNDS, WARM_UP, STARTS = 31, 3, 11
JOBS = ("detect", "mask")
NODE = ["node", str(ROOT / "benches/bindings.js")]
DIST = ROOT / "maskagent-node/dist"
START_IN_PAGE = """async (entry) => {
    const began = performance.now();
    const { createRedactor } = await import(entry);
    const imported = performance.now();
    const redactor = await createRedactor();
    redactor.mask("Ann Keller, 12 High Street, Leeds LS1 4DY, ann@example.com, +44 20 7946 0958");
    return [imported - began, performance.now() - imported];
}"""


def python_round(job: str, lines: list[str], redactor: Redactor) -> float:
    # A string keeps its UTF-8 form once Rust has asked for it, so each round gets new ones.
    texts = [line.encode().decode() for line in lines]
    began = time.perf_counter()
    for text in texts:
        _ = redactor.detect(text) if job == "detect" else Redactor().mask(text)
    return time.perf_counter() - began


def throughput(file: Path) -> dict[tuple[str, str], float]:
    """MB/s by language and job. They take turns, so that a slow moment hits them alike."""
    texts, redactor = [row["text"] for row in read_rows(file)], Redactor()
    commands = {
        "Rust": [str(RUST), "rounds", str(file)],
        "napi": [*NODE, "rounds", "maskagent", str(file)],
        "wasm": [*NODE, "rounds", "maskagent/wasm", str(file)],
    }
    hosts = ["Rust", "Python", "napi", "wasm"]
    times: dict[tuple[str, str], list[float]] = {(host, job): [] for job in JOBS for host in hosts}
    with ExitStack() as stack:
        pipe = subprocess.PIPE
        running = {
            host: stack.enter_context(subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True))
            for host, command in commands.items()
        }
        for host, job in list(times) * (WARM_UP + ROUNDS):
            if host == "Python":
                times[host, job].append(python_round(job, texts, redactor))
            elif (process := running[host]).stdout:
                print(job, file=process.stdin, flush=True)
                times[host, job].append(float(process.stdout.readline()))
    megabytes = sum(len(text.encode()) for text in texts) / 1e6
    speed = {
        key: megabytes / statistics.median(seconds[WARM_UP:]) for key, seconds in times.items()
    }

    def cell(host: str, job: str) -> str:
        return f"{speed[host, job]:.1f} ({percent(speed[host, job], speed['Rust', job])}%)"

    rows = [[host, *(cell(host, job) for job in JOBS)] for host in hosts]
    table("MB/s, and the share of Rust's", ["", *(f"`{job}`" for job in JOBS)], rows)
    return speed


def start_in_chromium(entry: str) -> str:
    def respond(method: str, path: str, body: bytes) -> tuple[int, str, bytes]:
        kinds = {
            ".js": "text/javascript",
            ".wasm": "application/wasm",
            ".model": "application/octet-stream",
        }
        if kind := kinds.get(Path(path).suffix):
            return 200, kind, (DIST / Path(path).name).read_bytes()
        return 200, "text/html", b""

    times: list[list[float]] = []
    with demo_site.serve(respond) as url, offline_page() as first:
        browser = first.context.browser
        while browser and len(times) < STARTS:
            with browser.new_context() as context:
                page = context.new_page()
                page.goto(url)
                page.wait_for_timeout(500)
                times.append(page.evaluate(START_IN_PAGE, entry))
    return " + ".join(f"{statistics.median(column):.0f}" for column in zip(*times, strict=True))


def start_in_node(package: str) -> float:
    command = [*NODE, "start", package]
    return statistics.median(float(subprocess.check_output(command)) for _ in range(STARTS))


def sizes(name: str) -> str:
    content = (DIST / name).read_bytes()
    return f"{len(content) / 1e6:.2f} / {len(gzip.compress(content, 6)) / 1e6:.2f} MB"


def size_and_start() -> None:
    rows = [
        ["the wasm file, as it is / gzipped", sizes("maskagent.wasm")],
        ["its model file, as it is / gzipped", sizes("maskagent.model")],
        ["from `import` to the first masked text, napi", f"{start_in_node('maskagent'):.0f} ms"],
        ["the same, wasm in Node", f"{start_in_node('maskagent/wasm'):.0f} ms"],
        [
            "wasm in Chromium: the `import` over loopback + the rest",
            f"{start_in_chromium('/browser.js')} ms",
        ],
        ["the same with `maskagent/fetched`", f"{start_in_chromium('/fetched.js')} ms"],
    ]
    table("Size and start", ["Measure", "Result"], rows)

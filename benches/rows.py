"""300 rows into a stock Django admin, with the command killed halfway and run again."""

from __future__ import annotations

import importlib
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from maskagent._launch import find_chromium
from playwright.sync_api import sync_playwright

ROWS = 300


def main(folder: Path) -> None:
    sys.path.append(str(Path(__file__).parents[1] / "maskagent-py/tests"))
    bulk = importlib.import_module("bulk")
    with bulk.django_admin(folder) as url:
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=find_chromium()).new_page()
            command = [sys.executable, "-m", "maskagent", *bulk.record(page, url, folder)]
        bulk.write_table(folder, rows := bulk.people(ROWS))
        began = time.perf_counter()
        with subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True) as first:
            next(line for line in first.stderr or () if line.startswith(b"[%d/" % (ROWS // 2)))
            time.sleep(random.random())
            os.killpg(first.pid, signal.SIGKILL)
        subprocess.run(command, stderr=subprocess.DEVNULL, check=True)
        seconds = time.perf_counter() - began
        stored = bulk.stored(folder)
    exact = sum(one == other for one, other in zip(stored, bulk.as_stored(rows), strict=False))
    print("| Rows | In the database | Exactly as in the file | Seconds for a row |")
    print(f"| --- | --- | --- | --- |\n| {ROWS} | {len(stored)} | {exact} | {seconds / ROWS:.2f} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))

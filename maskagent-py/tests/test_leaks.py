import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from helpers import leaked
from leak_suite import PLACEMENTS

ROOT = Path(__file__).parents[2]
UNMASKED = ROOT / "target/masking-off"


def run_suite(*first_on_path):
    path = os.pathsep.join(map(str, [*first_on_path, ROOT / "scripts"]))
    command = [sys.executable, Path(__file__).with_name("leak_suite.py")]
    environment = {**os.environ, "PYTHONPATH": path}
    done = subprocess.run(command, capture_output=True, text=True, env=environment)
    assert done.returncode == 0, done.stderr[-3000:]
    return json.loads(done.stdout), done.stderr


@pytest.fixture(scope="module")
def reports():
    assert (UNMASKED / "maskagent").is_dir(), "run: make masking-off"
    with ThreadPoolExecutor() as pool:
        runs = pool.submit(run_suite), pool.submit(run_suite, UNMASKED)
        return [run.result() for run in runs]


@pytest.mark.parametrize("name", PLACEMENTS)
def test_nothing_leaks(reports, name):
    (masked, log), (unmasked, _) = reports
    assert masked[name]["leaked"] == []
    assert not leaked([secret for secret in masked[name]["secrets"] if len(secret) > 5], log)
    assert masked[name]["usable"] == (name != "error about a cover")
    # The same check finds the value when masking is off.
    assert set(unmasked[name]["leaked"]) == PLACEMENTS[name][1]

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

pytestmark = pytest.mark.browser_or_model

HOSTS = ["extension", "firefox", "python", "puppeteer", "playwright", "chrome", "mcp"]


def run_suite(host, *first_on_path):
    path = os.pathsep.join(map(str, [*first_on_path, ROOT / "scripts"]))
    command = [sys.executable, Path(__file__).with_name("leak_suite.py"), host]
    environment = {**os.environ, "PYTHONPATH": path}
    done = subprocess.run(command, capture_output=True, text=True, env=environment)
    assert done.returncode == 0, done.stderr[-3000:]
    return json.loads(done.stdout), done.stderr


@pytest.fixture(scope="module")
def reports():
    assert (UNMASKED / "maskagent").is_dir(), "run: make masking-off"
    with ThreadPoolExecutor(3) as pool:
        runs = {host: pool.submit(run_suite, host) for host in HOSTS}
        runs["unmasked"] = pool.submit(run_suite, "python", UNMASKED)
    return runs


@pytest.mark.parametrize("name", PLACEMENTS)
def test_the_check_finds_the_value_when_masking_is_off(reports, name):
    unmasked, _ = reports["unmasked"].result()
    assert set(unmasked[name]["leaked"]) == PLACEMENTS[name][1]


@pytest.mark.parametrize("name", PLACEMENTS)
@pytest.mark.parametrize("host", HOSTS)
def test_nothing_leaks(reports, host, name):
    masked, log = reports[host].result()
    assert masked[name]["leaked"] == []
    assert not leaked([secret for secret in masked[name]["secrets"] if len(secret) > 5], log)
    assert masked[name]["usable"] == (name != "error about a cover")


@pytest.mark.parametrize("host", HOSTS)
def test_the_pictures_show_the_page(reports, host):
    masked, _ = reports[host].result()
    assert "today" in masked["paragraph"]["ocr"]

"""Which browser the commands work in, and what they leave of it."""

import json
import os
import subprocess
import time
from urllib.parse import urlsplit

import pytest
from helpers import cli, failure_line, in_own_loop
from maskagent._launch import find_chromium
from maskagent._opening import open_page
from mcp_client import connect

VISITS = """<script>
    const visit = Number(document.cookie.slice(6)) + 1;
    document.cookie = `visit=${visit}; max-age=3600`;
    localStorage.visit = Number(localStorage.visit ?? 0) + 1;
    document.write(`cookie ${visit}, storage ${localStorage.visit}`)</script>"""


@pytest.fixture
def program(browser):
    return find_chromium() or browser.browser_type.executable_path


@pytest.fixture
def chrome(site, program, tmp_path):
    """The debugging address of a user's own Chrome, with one tab and a folder for downloads."""
    (profile := tmp_path / "profile/Default").mkdir(parents=True)
    downloads = {"download": {"default_directory": str(tmp_path)}}
    (profile / "Preferences").write_text(json.dumps(downloads))
    flags = ["--headless", "--no-sandbox", "--disable-background-networking"]
    flags += ["--remote-debugging-port=0", f"--user-data-dir={profile.parent}"]
    command = [program, *flags, site.add("<p>Hi bob@example.com", "/inbox")]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as running:
        try:
            yield next(line for line in running.stderr if "ws://" in line).split()[-1]
            assert running.poll() is None
        finally:
            running.terminate()


def test_a_tab_of_the_users_is_taken_only_if_it_is_named(chrome):
    with connect("--cdp", chrome) as client:
        assert "Hi" not in client.text("observe")
    with connect("--cdp", chrome, "--tab", "/inbox") as client:
        client.text("wait", text="Hi")
        assert "Hi [EMAIL_" in client.text("observe")
    with connect("--cdp", chrome, "--tab", "elsewhere") as client:
        assert "part of 0" in client.refusal("observe")


def test_the_debugging_port_is_not_opened(chrome, site):
    port = urlsplit(chrome).port
    with connect("--cdp", chrome) as client:
        for host in ("127.0.0.1", "localhost", "127.1", "[::1]", "a.localhost"):
            url = f"http://{host}:{port}/json"
            assert "debugging port" in client.refusal("navigate", url=url)
        site.add(lambda: (302, f"http://127.0.0.1:{port}/json", b""), "/away")
        client.call("navigate", url=f"{site.url}/away")
        client.call("observe")
    assert "inbox" not in " ".join(client.heard)


def test_downloads_go_where_the_users_chrome_puts_them(chrome, site, tmp_path):
    with connect("--cdp", chrome) as client:
        client.text("navigate", url=site.add("<a download=own.txt href='data:,a'>Get</a>"))
        client.call("click", target="a")
        deadline = time.monotonic() + 20
        while not (tmp_path / "own.txt").exists() and time.monotonic() < deadline:
            time.sleep(0.1)
    assert (tmp_path / "own.txt").read_text() == "a"


@pytest.mark.parametrize("flag", ["--profile", "--storage-state"])
def test_a_login_outlasts_a_restart(site, tmp_path, flag):
    url, kept = site.add(VISITS), tmp_path / "kept"
    for visit in (1, 2):
        with connect(flag, kept) as client:
            assert f"cookie {visit}, storage {visit}" in client.text("navigate", url=url)
    assert kept.stat().st_mode & 0o077 == 0


def test_another_file_is_not_overwritten_with_a_storage_state(site, tmp_path):
    (data := tmp_path / "me.json").write_text('{"name": "Ann"}')
    assert "not a storage state" in failure_line(cli("view", site.url, "--storage-state", data))
    assert data.read_text() == '{"name": "Ann"}'


def test_viewport_budget_and_proxy(site):
    url = site.add(
        "<script>document.write(innerWidth, 'x', innerHeight)</script>" + "<p>Line" * 900
    )
    view = cli("view", url, "--viewport", "800x600", "--budget", "1000").stdout
    assert b"800x600" in view and len(view) < 1100
    assert b"Thanks" in cli("view", "http://shop.invalid/cart", "--proxy", site.url).stdout
    assert "http://shop.invalid/cart" in site.requests


@pytest.mark.parametrize(
    "flags", [["--viewport", "big"], ["--tab", "a"], ["--cdp", "localhost:1", "--proxy", "a:1"]]
)
def test_flags_that_do_not_fit(flags):
    done = cli("view", "about:blank", *flags)
    assert done.returncode == 2 and flags[0] in done.stderr.decode()


@pytest.mark.parametrize("can_run", [True, False])
def test_the_sandbox_is_kept_wherever_it_can_run(program, tmp_path, monkeypatch, can_run):
    """The stand-in notes how it was started, since a real sandbox does not run as root."""
    log, stand_in = tmp_path / "log", tmp_path / "chromium"
    without = ":" if can_run else "echo 'No usable sandbox!' >&2; exit 1"
    stand_in.write_text(f"""#!/bin/sh
        case "$*" in *--no-sandbox*) echo off >> {log};; *) echo on >> {log}; {without};; esac
        exec {program} --no-sandbox "$@"
    """)
    stand_in.chmod(0o700)
    monkeypatch.setenv("MASKAGENT_CHROMIUM", str(stand_in))
    monkeypatch.setattr(os, "geteuid", lambda: 1000)

    async def start():
        async with open_page(None):
            return log.read_text().split()

    assert in_own_loop(start()) == (["on"] if can_run else ["on", "off"])


@pytest.mark.parametrize("folder", ["LOCALAPPDATA", "PROGRAMFILES(X86)"])
def test_chrome_is_found_in_the_folders_of_windows(tmp_path, monkeypatch, folder):
    (installed := tmp_path / "Google/Chrome/Application/chrome.exe").parent.mkdir(parents=True)
    installed.touch(0o700)
    monkeypatch.delenv("MASKAGENT_CHROMIUM", raising=False)
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv(folder, str(tmp_path))
    assert find_chromium() == str(installed)

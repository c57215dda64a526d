"""Nothing is lost and nothing hangs when a tab, a disk, a server or the process fails."""

import json
import os
import select
import signal
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress

import pytest
from helpers import (
    COMMAND,
    CONTACT_STEPS,
    DATA,
    DATA_FLAGS,
    DONE,
    FORM,
    cli,
    failure_line,
    in_own_loop,
    refusal,
)
from maskagent import Agent, AsyncAgent, AsyncGuard, Guard, MaskAgentError, OpenAI
from maskagent._opening import open_page
from playwright.sync_api import Error

HALF_TYPED = "<form method=post><input id=q name=q value=private autofocus><button>Send</button>"


@pytest.mark.parametrize(
    "action",
    [
        {"type": "PRESS", "keys": "Enter"},
        {"type": "CLICK", "target": "button"},
        {"type": "TYPE", "target": "#q", "value": "other"},
        {"type": "RELOAD"},
    ],
)
def test_an_action_is_refused_on_a_page_that_was_not_observed(show, other_site, action):
    page = show("<input id=q autofocus><button>Search</button>")
    guard = Guard(page)
    guard.observe()
    page.goto(other_site.add(HALF_TYPED))
    page.focus("#q")
    assert "another page" in refusal(guard, **action)
    guard.act({"type": "WAIT", "seconds": 0.1})
    assert "another page" in refusal(guard, **action)
    assert not other_site.posted and page.input_value("#q") == "private"
    guard.observe()
    guard.act({"type": "PRESS", "keys": "Enter"})
    assert other_site.posted == {"q": "private"}


@pytest.mark.parametrize("has_observed", [True, False])
def test_a_crashed_tab_is_closed_and_not_waited_for(show, has_observed):
    page = show("<p>Hello")
    guard = Guard(page)
    if has_observed:
        guard.observe()
    with page.expect_event("crash"), suppress(Error):
        page.goto("chrome://crash")
    with pytest.raises(MaskAgentError, match="crashed") as failure:
        guard.observe()
    assert failure.value.kind == "page_closed"
    guard.close()


def test_a_crash_ends_a_command_that_is_under_way(site):
    async def crash_while_waiting():
        async with open_page(site.add("<p>Hello")) as page, AsyncGuard(page) as guard:
            await guard.observe()
            session = await page.context.new_cdp_session(page)
            with suppress(Error):
                await session.send("Page.crash", timeout=100)
            with pytest.raises(MaskAgentError) as failure:
                await guard.act({"type": "WAIT", "text": "never", "seconds": 20})
            return failure.value.kind

    assert in_own_loop(crash_while_waiting()) == "page_closed"


def test_a_full_disk_loses_neither_the_answer_nor_the_recording(site, ollama, tmp_path):
    ollama.replies = list(CONTACT_STEPS)
    flags = ["--url", site.add(FORM), "--base-url", ollama.url, *DATA_FLAGS]
    done = cli("run", "Go", *flags, "--report", "/dev/full", "--record", tmp_path / "r.json")
    assert "/dev/full cannot be written: No space" in failure_line(done)
    assert done.stdout == b"Sent for Ann Keller\n" and site.posted == DATA
    assert len(json.loads((tmp_path / "r.json").read_text())["steps"]) == 4

    ollama.replies = list(CONTACT_STEPS)
    done = cli("run", "Go", *flags, "--record", "/dev/full")
    assert "/dev/full" in failure_line(done) and b'"value": "{{email}}"' in done.stderr


def test_files_that_others_could_read_become_private(site, ollama, tmp_path):
    paths = [tmp_path / name for name in ("r.html", "r.jsonl", "r.json")]
    for path in paths:
        path.write_text("old")
        path.chmod(0o644)
    ollama.replies = [DONE]
    files = ["--report", paths[0], "--report", paths[1], "--record", paths[2]]
    done = cli("run", "Go", "--url", site.add("<p>Hi"), "--base-url", ollama.url, *files)
    assert done.returncode == 0, done.stderr
    assert [path.stat().st_mode & 0o777 for path in tmp_path.iterdir()] == [0o600] * 3
    assert all(path.read_text() != "old" for path in paths)


@contextmanager
def trickling(line=b"\n"):
    """A model server that answers a chat with this line for ever.

    Yields its address, and events for the start of that answer and for the client's hanging up.
    """
    asked, hung_up = threading.Event(), threading.Event()

    def answer(connection):
        with connection, suppress(OSError):
            if b"/chat/completions" not in connection.recv(1 << 20):
                connection.sendall(b"HTTP/1.1 404 No\r\nconnection: close\r\n\r\n{}")
                return
            connection.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            asked.set()
            try:
                while not hung_up.is_set():
                    connection.sendall(line)
                    if select.select([connection], [], [], 0.05)[0] and not connection.recv(
                        1 << 20
                    ):
                        break
            finally:
                hung_up.set()

    def accept(listener):
        with suppress(OSError):
            while True:
                threading.Thread(target=answer, args=[listener.accept()[0]], daemon=True).start()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=accept, args=[listener], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}", asked, hung_up
        finally:
            hung_up.set()


def test_blank_lines_do_not_outlast_the_timeout(show, site):
    async def run_async(model):
        async with open_page(site.add("<p>Hi")) as page:
            return await AsyncAgent(page, model).run("Go")

    for run in (lambda m: Agent(show("<p>Hi"), m).run("Go"), lambda m: in_own_loop(run_async(m))):
        with trickling() as (url, _, hung_up):
            assert run(OpenAI("big", base_url=url, timeout=0.5)).error.kind == "timeout"
            assert hung_up.wait(10)


def test_cancelling_closes_the_connection(show):
    with trickling(b"") as (url, asked, hung_up):
        agent = Agent(show("<p>Hi"), OpenAI("big", base_url=url))
        threading.Thread(target=lambda: asked.wait() and agent.cancel(), daemon=True).start()
        assert agent.run("Go").status == "cancelled"
        assert hung_up.wait(10)


@pytest.mark.parametrize(("ending", "left"), [(signal.SIGTERM, "</main>"), (signal.SIGKILL, "old")])
def test_a_run_that_is_killed_leaves_a_whole_report(site, tmp_path, ending, left):
    (report := tmp_path / "r.html").write_text("old")
    with trickling() as (url, asked, _):
        flags = ["--provider", "openai", "--model", "big", "--base-url", url, "--report", report]
        command = [*COMMAND, "run", "Go", "--url", site.add("<p>Hi"), *flags]
        with subprocess.Popen(command, stderr=subprocess.PIPE) as run:
            try:
                assert asked.wait(60)
                run.send_signal(ending)
                assert b"Traceback" not in run.communicate(timeout=60)[1]
            finally:
                run.kill()
    assert report.read_text().strip().endswith(left) and os.listdir(tmp_path) == ["r.html"]


FORKING = """
import os, signal, threading
from maskagent import Redactor

redactor, begun = Redactor(), threading.Event()

def work():
    while True:
        redactor.mask("Write to Ann Keller, ann@example.com. " * 2000)
        begun.set()

threading.Thread(target=work, daemon=True).start()
begun.wait()
for _ in range(10):
    if (child := os.fork()) == 0:
        signal.alarm(20)
        os._exit(redactor.mask("ann@example.com") != "[EMAIL_1]")
    assert os.waitpid(child, 0)[1] == 0
os._exit(0)
"""


def test_a_child_can_mask_although_a_thread_was_masking_at_the_fork():
    assert subprocess.run([sys.executable, "-c", FORKING], timeout=120).returncode == 0


@pytest.mark.parametrize("depth", [500, 100_000])
def test_deeply_nested_options_get_an_error(tmp_path, depth):
    (tmp_path / "o.json").write_text('{"terms": ' + "[" * depth + "]" * depth + "}")
    assert "o.json" in failure_line(cli("redact", "--options", tmp_path / "o.json"))

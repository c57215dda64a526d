"""`maskagent redact` on a pipe that pauses, and on a terminal."""

import os
import pty
import signal
import subprocess
import threading
import time
from contextlib import contextmanager, suppress

from helpers import COMMAND, cli
from maskagent import generate_key


@contextmanager
def following(*arguments):
    """Yields the process, and a function that sends a line and waits for one."""
    pipe = subprocess.PIPE
    with subprocess.Popen([*COMMAND, "redact", *arguments], stdin=pipe, stdout=pipe) as process:
        # A line that is held back then ends as an empty one, and not as a test that hangs.
        watchdog = threading.Timer(120, process.kill)
        watchdog.start()

        def exchange(line):
            process.stdin.write(line)
            process.stdin.flush()
            return process.stdout.readline()

        try:
            yield process, exchange
        finally:
            watchdog.cancel()


def test_each_line_of_a_slow_pipe_is_passed_on_before_the_next_comes():
    with following() as (process, exchange):
        assert exchange(b"from ann@example.com\n") == b"from [EMAIL]\n"
        assert exchange(b"username: zorblat\nbye zorb") == b"username: [USERNAME]\n"
        assert exchange(b"lat \xe9\n") == b"bye [USERNAME] \xe9\n"
        assert process.communicate(b"no end")[0] == b"no end" and process.returncode == 0


def test_a_table_on_a_slow_pipe_is_read_by_its_headings():
    with following() as (_, exchange):
        assert exchange(b"id;surname;password\n") == b"id;surname;password\n"
        assert exchange(b"7;Qorvath;correct horse\n") == b"7;[PERSON];[PASSWORD]\n"


def test_a_message_is_mail_although_the_pipe_pauses_in_its_headers():
    with following() as (process, _):
        process.stdin.write(b"From: Zorb Quux <z@example.com>\n")
        process.stdin.flush()
        time.sleep(3)
        rest = b"Content-Transfer-Encoding: base64\n\nYW5uQGV4YW1wbGUuY29t\n"
        redacted = process.communicate(rest)[0]
    assert b"[EMAIL]" in redacted and b"Quux" not in redacted and b"YW5u" not in redacted


def test_the_vault_is_saved_when_a_fast_source_is_cut_off(tmp_path, monkeypatch):
    monkeypatch.setenv("MASKAGENT_VAULT_KEY", generate_key())
    (table := tmp_path / "a.csv").write_text("id,email\n" + "1,ann@example.com\n" * 200_000)
    with following(table, "--vault", tmp_path / "vault") as (process, _):
        masked = process.stdout.readline() + process.stdout.readline()
        process.terminate()
        process.communicate()
    restored = cli("restore", "--vault", tmp_path / "vault", input=masked)
    assert restored.stdout == b"id,email\n1,ann@example.com\n"


def test_what_was_passed_on_can_be_restored_although_the_command_was_killed(tmp_path, monkeypatch):
    monkeypatch.setenv("MASKAGENT_VAULT_KEY", generate_key())
    with following("--vault", tmp_path / "vault") as (process, exchange):
        masked = exchange(b"from ann@example.com\n")
        process.send_signal(signal.SIGKILL)
    assert masked == b"from [EMAIL_1]\n"
    restored = cli("restore", "--vault", tmp_path / "vault", input=masked)
    assert restored.stdout == b"from ann@example.com\n"


def test_progress_shows_on_a_terminal_and_is_wiped_at_the_end(tmp_path):
    screen, terminal = pty.openpty()
    os.set_blocking(screen, False)
    block, shown, blocks = b"mail ann@example.com\n" * 20_000, b"", 0
    command = [*COMMAND, "redact", "-o", tmp_path / "out"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=terminal) as process:
        while b"MB/s" not in shown and blocks < 2000:
            process.stdin.write(block)
            blocks += 1
            with suppress(BlockingIOError):
                shown += os.read(screen, 4096)
    shown += os.read(screen, 1 << 16)
    os.close(screen), os.close(terminal)
    assert b"\rWriting: " in shown and shown.endswith(b" \r") and b"\n" not in shown
    assert (tmp_path / "out").read_bytes() == b"mail [EMAIL]\n" * 20_000 * blocks

import gzip
import json
import os
import signal
import socket
import subprocess
import threading
import time

import demo_site
import pytest
from helpers import COMMAND, CONTACT_STEPS, DATA, DATA_FLAGS, DONE, cli, failure_line, leaked

TEXT = "café\tann@example.com\r\n\r\n“quoted” +1 202 555 0143 \r\nend"
REDACTED = TEXT.replace("ann@example.com", "[EMAIL]").replace("+1 202 555 0143", "[PHONE]")


@pytest.fixture
def closed_port():
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{bound.getsockname()[1]}"


@pytest.mark.browser_or_model
def test_run_shows_progress_and_what_was_masked(servers, ollama):
    received = {}
    url = servers(demo_site.contact_site(received))
    ollama.model(*CONTACT_STEPS)
    done = cli("run", "Send it", "--url", url, "--base-url", ollama.url, *DATA_FLAGS)
    progress = done.stderr.decode()
    assert (done.returncode, done.stdout, received) == (0, b"Sent for Ann Keller\n", DATA)
    assert "scripted:latest (picked" in progress and 'clicked e5 "Send"' in progress
    assert "Masked: 1 EMAIL, 1 PERSON, 1 PHONE" in progress
    assert not leaked(DATA.values(), progress)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("data.json", '{"card": {"number": 4242424242424242}, "name": "José"}'.encode("utf-16")),
        ("data.env", '# Me\r\ncard_number = "4242424242424242"\r\nname=José'.encode("cp1252")),
    ],
)
def test_run_with_a_data_file_and_json_output(site, ollama, tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    ollama.model({"type": "DONE", "answer": "[PERSON_1] [CARD_1.last4]"})
    flags = ["--base-url", ollama.url, "--data-file", tmp_path / name, "--json"]
    result = json.loads(cli("run", "Go", "--url", site.url, *flags).stdout)
    assert (result["status"], result["answer"]) == ("complete", "José 4242")


def test_view_shows_none_of_four_filled_values(site):
    values = ["Ann Keller", "ann@example.com", "202-555-0143", "S3cr3t!pass"]
    fields = zip(["name=name", "type=email", "type=tel", "type=password"], values, strict=True)
    url = site.add("".join(f"<input {field} value='{value}'>" for field, value in fields))
    done = cli("view", url)
    shown = done.stdout.decode()
    assert all(mark in shown for mark in ["[PERSON_1]", "[EMAIL_1]", "[PHONE_1]", "***REDACTED***"])
    assert not leaked(values, shown + done.stderr.decode())


def test_each_failure_is_one_line(site, ollama, closed_port):
    run = ["run", "Go", "--url", site.url, "--base-url"]
    assert "ollama serve" in failure_line(cli(*run, closed_port))
    assert "KEY=VALUE" in failure_line(cli(*run, ollama.url, "--data", "oops"))
    ollama.model((404, "application/json", b'{"error": "not found"}'))
    assert "ollama pull llava" in failure_line(cli(*run, ollama.url, "--model", "llava"))
    ollama.model(lambda _: time.sleep(3) or DONE)
    assert "silent for 1 s" in failure_line(cli(*run, ollama.url, "--timeout", 1))
    ollama.model({"type": "SCROLL", "target": "down"})
    assert "not reached in 2 steps" in failure_line(cli(*run, ollama.url, "--max-steps", 2))
    assert "CONNECTION_REFUSED" in failure_line(cli("view", f"{closed_port}/?token=hush"))
    assert "MASKAGENT_CHROMIUM" in failure_line(cli("view", site.url, MASKAGENT_CHROMIUM="/none"))
    assert "No such file" in failure_line(cli("redact", "missing.txt"))


def run_until_the_model_is_asked(site, ollama, interfere):
    asked, proceed = threading.Event(), threading.Event()
    ollama.model(lambda _: (asked.set(), proceed.wait(60), {"type": "SCROLL", "target": "up"})[2])
    command = [*COMMAND, "run", "Go", "--url", site.url, "--base-url", ollama.url]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True)
    assert asked.wait(60)
    interfere(process)
    proceed.set()
    errors = process.communicate(timeout=60)[1]
    return subprocess.CompletedProcess(command, process.returncode, b"", errors)


def test_ctrl_c(site, ollama):
    done = run_until_the_model_is_asked(site, ollama, lambda p: os.killpg(p.pid, signal.SIGINT))
    assert (failure_line(done), done.returncode) == ("maskagent: interrupted", 130)


def test_the_page_closing_in_mid_run(site, ollama):
    def close_the_browser(process):
        driver = subprocess.check_output(["pgrep", "-P", str(process.pid)]).split()[0]
        subprocess.run(["pkill", "-P", driver], check=True)
        time.sleep(1)

    done = run_until_the_model_is_asked(site, ollama, close_the_browser)
    assert failure_line(done) == "maskagent: the page was closed"


@pytest.mark.browser_or_model
def test_doctor(ollama, closed_port):
    done = cli("doctor", "--base-url", ollama.url)
    assert done.returncode == 0 and b"a run would use scripted:latest" in done.stdout
    done = cli("doctor", "--base-url", closed_port, MASKAGENT_CHROMIUM="/none")
    assert done.returncode == 1 and done.stdout.count(b"FAIL") == 2
    assert b"ollama serve" in done.stdout and b"apt-get install chromium" in done.stdout
    ollama.installed = []
    assert b"ollama pull" in cli("doctor", "--base-url", ollama.url).stdout


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32", "cp1252"]
)
def test_redact_keeps_every_other_byte(encoding):
    assert cli("redact", input=TEXT.encode(encoding)).stdout == REDACTED.encode(encoding)


def test_redact_reads_accents_in_windows_1252(tmp_path):
    (tmp_path / "a.txt").write_bytes(
        "\x7f zoë@example.com 202\xa0555\xa00143".encode("cp1252") + b" \x81"
    )
    done = cli("redact", tmp_path / "a.txt")
    assert done.stdout == b"\x7f [EMAIL] [PHONE] \x81" and b"Windows-1252" in done.stderr


@pytest.mark.parametrize(
    ("content", "cause"),
    [(gzip.compress(b"ann@example.com", mtime=0), "gzip"), (TEXT.encode("utf-16")[:-1], "UTF-16")],
)
def test_redact_names_what_it_cannot_read(content, cause):
    done = cli("redact", input=content)
    assert cause in failure_line(done) and done.stdout == b""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", '{\r\n  "café": {"name": {"last": "%s"}}\r\n}'),
        ("A.HTML", "<p>Café &amp; more<input name=surname value=%s>"),
    ],
)
def test_redact_reads_a_document_by_its_ending(tmp_path, name, text, encoding):
    (tmp_path / name).write_bytes((text % "qörvath").encode(encoding))
    assert cli("redact", tmp_path / name).stdout == (text % "[PERSON]").encode(encoding)


def test_redact_takes_a_format_and_reads_broken_json_as_text():
    assert cli("redact", "--format=json", input=b'{"fname":"q"}').stdout == b'{"fname":"[PERSON]"}'
    done = cli("redact", "--format=json", input=b'// ann@example.com\n{"a": ')
    assert (done.returncode, done.stdout) == (0, b'// [EMAIL]\n{"a": ')
    assert b"read as plain text, since the text is not valid JSON" in done.stderr

import json
import signal
import subprocess
import threading

import pytest
from helpers import COMMAND, CONTACT_STEPS, DATA, DATA_FLAGS, DONE, FORM, cli, failure_line, leaked
from maskagent import Agent, MaskAgentError, render_report

HOSTILE = '</pre><img src=x onerror="self.ran = 1"><script>self.ran = 1</script>'


def entries(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_the_report_has_exactly_what_was_sent_and_no_value(show, page, ollama, tmp_path):
    html, log = tmp_path / "report.html", tmp_path / "log.jsonl"
    agent = Agent(show(FORM), ollama.model(*CONTACT_STEPS), data=DATA, vision=True)
    assert agent.run("Fill it in as Ann Keller", report=[html, log]).status == "complete"

    written = entries(log)
    sent = [own["request"]["messages"] for own in written if own["type"] == "request"]
    assert sent == [chat["messages"] for chat in ollama.chats]
    assert (written[0]["version"], written[-1]["masked"]["EMAIL"]) == (1, 1)
    assert not leaked(DATA.values(), html.read_text() + log.read_text())
    assert html.stat().st_mode & 0o077 == 0

    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(html.as_uri())
    assert requests == [html.as_uri()]
    shown = page.locator("pre").all_text_contents()
    assert all(message["content"] in shown for messages in sent for message in messages)
    assert page.evaluate("[...document.images].map(own => own.naturalWidth)") == [1280] * 5
    text = page.inner_text("body")
    assert "Whatever detection missed is in it" in text and "500 + 50 tokens" in text
    row = page.locator("tr", has_text="[EMAIL_1]").inner_text().split("\t")
    assert row[1].startswith("127.0.0.1:") and row[2:] == ['put [EMAIL_1] into e3 "Email"', "2"]


def test_decisions_are_told_and_text_stays_text(show, page, ollama, tmp_path):
    shown = show("<p id=p></p><textarea name=comment></textarea><button>Delete account</button>")
    shown.evaluate("text => document.title = p.textContent = text", HOSTILE)
    typing = {"type": "TYPE", "target": "textarea", "value": "[EMAIL_1]"}
    model = ollama.model(HOSTILE, typing, {"type": "CLICK", "target": "button"}, DONE)
    agent = Agent(shown, model, data=DATA, confirm=lambda _: False, approve=["deletion"])
    agent.run(HOSTILE, report=tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    text = page.inner_text("body")
    assert page.evaluate("[self.ran, document.scripts.length, document.images.length]") == [
        None,
        0,
        0,
    ]
    assert page.inner_text("h2") == HOSTILE
    assert "was refused by the user" in text and "was approved beforehand" in text
    assert "Released\n\nNothing." in text


def test_a_killed_run_leaves_a_readable_log(site, ollama, tmp_path):
    log, asked, release = tmp_path / "log.jsonl", threading.Event(), threading.Event()
    ollama.replies = [CONTACT_STEPS[0], lambda _: asked.set() or (release.wait(60) and DONE)]
    flags = ["--url", site.add(FORM), "--base-url", ollama.url, "--report", log, *DATA_FLAGS]
    with subprocess.Popen([*COMMAND, "run", "Go", *flags], stderr=subprocess.DEVNULL) as process:
        assert asked.wait(60)
        process.send_signal(signal.SIGKILL)
    release.set()
    log.write_text(log.read_text() + '{"type": "rep')
    html = cli("report", log).stdout.decode()
    assert "interrupted" in html and "This step did not end" in html and "Full name" in html


def test_the_command_refuses_a_bad_path_before_it_runs(site, ollama, tmp_path):
    flags = ["--url", site.add(FORM), "--base-url", ollama.url]
    done = cli("run", "Go", *flags, "--report", tmp_path / "none/report.html")
    assert b"there is no folder" in done.stderr and ollama.sent == []
    (tmp_path / "notes.txt").write_text("Hello")
    assert "not an audit log" in failure_line(cli("report", tmp_path / "notes.txt"))


def test_a_refused_log_raises():
    with pytest.raises(MaskAgentError, match="no start"):
        render_report("")

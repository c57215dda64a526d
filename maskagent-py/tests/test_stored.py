"""Files that earlier releases wrote open whole. Each is named after its format's version."""

import json
import re
from html import unescape
from pathlib import Path

from helpers import DONE, leaked
from maskagent import Agent, Guard, render_report

STORED = Path(__file__).parents[2] / "maskagent-core/tests/stored"
SIGN_UP = """<form method=post><label>First name <input name=first></label>
<label>Email <input name=email type=email></label>
<label>Password <input name=password type=password></label>
<label>Message <textarea name=message></textarea></label><button>Send</button></form>"""


def open_sign_up(page):
    """Returns the list that gets the body of each request."""
    posted = []

    def respond(route):
        posted.append(route.request.post_data_json)
        route.fulfill(body=SIGN_UP, content_type="text/html")

    page.route("http://shop.example/**", respond)
    page.goto("http://shop.example/signup")
    return posted


def test_a_saved_chat_keeps_its_turns_values_and_approvals(page, ollama):
    saved = json.loads((STORED / "saved-chat-1.json").read_text())
    open_sign_up(page)
    write = {"type": "TYPE", "target": "textarea", "value": "Ask [EMAIL_2] or [EMAIL_1]"}
    model = ollama.model(write, {**DONE, "answer": "[PERSON_1] [PERSON_2] [PHONE_1] [PASSWORD_1]"})
    result = Agent(page, model, saved=saved).chat("Go on")
    assert result.answer == "Ann Keller Bob Miller +1 202 555 0143 tiger-lily-77"
    assert page.input_value("textarea") == "Ask bob@example.com or ann@example.com"
    turns = ["".join(piece for piece, _ in text) for turn in saved["turns"] for text in turn]
    assert [message["content"] for message in ollama.chats[0]["messages"][1:-1]] == turns
    assert not leaked([value["spellings"][0][1] for value in saved["values"]], ollama.sent)


def test_a_recording_replays(page):
    posted = open_sign_up(page)
    data = {
        "name": "Zoe Lang",
        "email": "zoe@example.org",
        "phone": "555 0199",
        "password": "x1y2z3",
    }
    guard = Guard(page, data=data, approve=["free_text"])
    assert guard.replay(json.loads((STORED / "recording-1.json").read_text())).status == "complete"
    assert posted[-1] == {
        "first": "Zoe",
        "email": "zoe@example.org",
        "password": "x1y2z3",
        "message": "Please call 555 0199",
    }


def test_an_audit_log_is_reported_with_every_entry():
    log = (STORED / "audit-log-1.jsonl").read_text()
    report = unescape(re.sub("<[^>]*>", "", render_report(log)))
    for entry in map(json.loads, log.splitlines()):
        texts = [entry.get(key) for key in ("goal", "text", "act", "status")]
        texts.append(entry.get("step", {}).get("result"))
        texts += [message["content"] for message in entry.get("request", {}).get("messages", [])]
        for text in filter(None, texts):
            assert text in report

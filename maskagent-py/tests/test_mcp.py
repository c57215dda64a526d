import base64
import json
import re
import subprocess

import pytest
from helpers import DATA, DATA_FLAGS, FORM, cli, failure_line, leaked, ref
from maskagent._launch import find_chromium
from mcp_client import connect

LOGIN = """<form method=post action=/form><label>Username <input name=user></label>
<label>Password <input name=secret type=password></label><button>Log in</button></form>"""
ALL = DATA | {"username": "akeller87", "password": "tiger-lily-9"}
BOTH_PROTOCOLS = pytest.mark.parametrize("mode", ["auto", "legacy"])


@BOTH_PROTOCOLS
def test_a_login_and_a_form(site, tmp_path, mode):
    (data := tmp_path / "data.json").write_text(json.dumps(ALL))
    site.add("<p>Welcome back, AKELLER87</p>" + FORM, "/form")
    with connect("--data-file", data, "--allow", site.url, mode=mode) as client:
        assert {"navigate", "observe", "screenshot", "click", "fill"} <= client.tools.keys()
        assert not {"run_script", "fetch"} & client.tools.keys()
        view = client.text("navigate", url=site.add(LOGIN))
        assert "password: [PASSWORD_1]" in view
        client.text("type", target=ref(view, "Username"), value="[USERNAME_1]")
        client.text("type", target=ref(view, "Password"), value="[PASSWORD_1]")
        view = client.text("click", target=ref(view, "Log in"))
        assert "Welcome back, [USERNAME_1" in view
        values = {"Full name": "[PERSON_1]", "Email": "[EMAIL_1]", "Phone": "[PHONE_1]"}
        client.text(
            "fill", fields=[{"target": ref(view, k), "value": v} for k, v in values.items()]
        )
        picture = client.call("screenshot").content[1]
        assert base64.b64decode(picture.data).startswith(b"\x89PNG")
        for tool in ("observe", "read_html"):
            client.text(tool)
        client.text("click", target=ref(view, "Send"))
        assert "switched off" in client.refusal("run_script", script="1")
        assert "http and https" in client.refusal("navigate", url="file:///etc/hostname")
        assert "not valid" in client.refusal("click")
    assert site.posted == DATA | {"user": ALL["username"], "secret": ALL["password"]}
    assert not leaked(ALL.values(), " ".join(client.heard))


def test_without_elicitation_nothing_is_released_or_restored(site):
    with connect(*DATA_FLAGS) as client:
        client.text("navigate", url=site.add(FORM))
        assert "`allow`" in client.refusal("type", target="#email-input", value="[EMAIL_1]")
        assert "`allow`" in client.refusal("navigate", url=site.url + "/?m=[EMAIL_1]")
        assert "no elicitation" in client.refusal("done", answer="It is [EMAIL_1]")
        assert "no answer" in client.refusal("ask_user", question="Well?")
        assert '"Email" empty' in client.text("observe")
    assert not leaked(DATA.values(), " ".join(client.heard + site.requests))


@BOTH_PROTOCOLS
def test_the_person_confirms_answers_and_reads_out_of_the_models_sight(site, mode):
    answers = [None, {}, {"allow": "once"}, {"allow": "always"}, {"answer": "bob@example.com"}, {}]
    with connect(*DATA_FLAGS, answer=lambda _: answers.pop(0), mode=mode) as client:
        client.text("navigate", url=site.add(FORM))
        for _ in range(2):
            assert "said no" in client.refusal("type", target="#email-input", value="[EMAIL_1]")
        client.text("type", target="#email-input", value="[EMAIL_1]")
        fields = {
            "#name-input": "[PERSON_1]",
            "#email-input": "[EMAIL_1]",
            "#phone-input": "[PHONE_1]",
        }
        for _ in range(2):
            client.text("fill", fields=fields)
        client.text("click", target="#submit-button")
        answered = client.text("ask_user", question="Who else, [PERSON_1]?")
        assert re.fullmatch(r'the user answered: "\[EMAIL_\d{5}\]"', answered)
        client.text("done", answer="Sent for [PERSON_1]")
    assert (site.posted, answers) == (DATA, [])
    assert client.asked[-2:] == ["The model asks: Who else, Ann Keller?", "Sent for Ann Keller"]
    assert not leaked([*DATA.values(), "bob@example.com"], " ".join(client.heard))


def test_it_attaches_to_a_running_chrome(site, browser, tmp_path):
    program = find_chromium() or browser.browser_type.executable_path
    flags = [
        "--headless",
        "--no-sandbox",
        "--remote-debugging-port=0",
        f"--user-data-dir={tmp_path}",
    ]
    command = [
        program,
        *flags,
        "--disable-background-networking",
        site.add("<p>Hi bob@example.com"),
    ]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as chrome:
        try:
            address = next(line for line in chrome.stderr if "ws://" in line).split()[-1]
            with connect("--cdp", address) as client:
                client.text("wait", text="Hi")
                assert re.search(r"Hi \[EMAIL_\d{5}\]", client.text("observe"))
            assert chrome.poll() is None
        finally:
            chrome.terminate()


def test_a_bad_option_ends_it_at_once():
    assert "is not a site" in failure_line(cli("mcp", "--allow", "a*b"))

import asyncio
import base64
import json
import re

import pytest
from helpers import DATA, DATA_FLAGS, FORM, cli, failure_line, in_own_loop, leaked, ref
from maskagent._mcp.window import ask_on
from maskagent._opening import open_page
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


def test_done_does_not_claim_that_a_dismissed_answer_was_read():
    with connect(*DATA_FLAGS, answer=lambda _: None) as client:
        assert "dismissed" in client.refusal("done", answer="It is [EMAIL_1]")


def test_only_tools_that_send_nothing_are_marked_read_only():
    with connect("--enable", "FETCH") as client:
        hints = {name: tool.annotations for name, tool in client.tools.items()}
    assert hints["observe"].read_only_hint and hints["click"].destructive_hint
    assert not any(hints[name].read_only_hint for name in ("navigate", "fetch", "type", "scroll"))


def test_the_calls_are_logged_and_recorded(site, tmp_path):
    log, report, recording = (tmp_path / name for name in ("a.jsonl", "a.html", "a.json"))
    trail = ["--report", log, "--report", report, "--record", recording]
    with connect(*DATA_FLAGS, "--allow", site.url, *trail) as client:
        view = client.text("navigate", url=site.add(FORM))
        client.refusal("click", target="e99")
        fields = {"#name-input": "[PERSON_1]", "#email-input": "[EMAIL_1]"}
        client.text("fill", fields=fields | {"#phone-input": "[PHONE_1]"})
        client.text("click", target="#submit-button")
    entries = [json.loads(line) for line in log.read_text().splitlines()]
    assert [entry["step"]["ok"] for entry in entries if "step" in entry] == [
        True,
        False,
        True,
        True,
    ]
    assert (entries[0]["type"], entries[-1]["type"]) == ("start", "end")
    assert next(e for e in entries if "request" in e)["request"]["messages"][0]["content"] == view
    assert "Released" in report.read_text() and "<mark>[EMAIL_1]" in report.read_text()
    assert not leaked(DATA.values(), "".join(path.read_text() for path in (log, report, recording)))

    site.posted.clear()
    done = cli("replay", recording, "--allow", site.url, *DATA_FLAGS)
    assert site.posted == DATA, done.stderr


@pytest.mark.parametrize(
    ("field", "clicks", "expected"),
    [
        ({"type": "string", "enum": ["no", "once"], "default": "no"}, ["OK"], {"it": "no"}),
        ({"type": "string", "enum": ["no", "once"]}, ["once", "OK"], {"it": "once"}),
        ({"type": "string", "enum": ["no", "once"]}, ["once", "Cancel"], None),
        ({"type": "boolean"}, ["yes", "OK"], {"it": True}),
        ({"type": "array", "items": {"enum": ["a", "<b>"]}}, ["<b>", "OK"], {"it": ["<b>"]}),
    ],
)
def test_the_window_for_a_client_without_elicitation(browser, field, clicks, expected):
    async def answer():
        async with open_page(None) as page:
            message = "Send <i>Ann & Bob</i>?"
            asking = asyncio.create_task(ask_on(page, message, {"it": field | {"title": "Well?"}}))
            for text in [message, *clicks]:
                await page.get_by_text(text, exact=True).click()
            return await asking

    assert in_own_loop(answer()) == expected


def test_a_bad_option_ends_it_at_once():
    assert "is not a site" in failure_line(cli("mcp", "--allow", "a*b"))

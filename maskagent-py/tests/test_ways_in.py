"""A known or labelled value is masked by whichever way it comes in."""

import json

import pytest
from helpers import DATA, DONE, cli, failure_line, leaked, refusal
from leak_suite import STYLE, read_pixels
from maskagent import Agent, Guard

VALUES = ["1984-11-03", "X4821937", "482913", "tiger-lily"]
HTML = """<table><tr><th>Date of birth<th>Passport number<th>PIN
<tr><td>1984-11-03<td>X4821937<td>482913</table><input type=password value=tiger-lily>"""
MARKDOWN = """| Date of birth | Passport number | PIN | Password |
|---|---|---|---|
| 1984-11-03 | X4821937 | 482913 | **tiger-lily** |"""
RESULTS = {
    "html": HTML,
    "markdown": f"Found one record:\n\n{MARKDOWN}\n",
    "html in json": {"body": HTML},
    "markdown in json": json.dumps({"content": [{"text": MARKDOWN}]}),
    "html in a fence": f"The source:\n```html\n{HTML}\n```",
}


@pytest.mark.parametrize("form", RESULTS)
def test_a_result_or_attachment_is_read_by_its_format(show, ollama, form):
    def record():
        """Gets the record."""
        return RESULTS[form]

    page = show("<p>Hello")
    Agent(page, ollama.model({"type": "TOOL", "name": "record"}, DONE), tools=[record]).run("Go")
    assert "Passport number" in ollama.prompts[-1]
    text = RESULTS[form] if isinstance(RESULTS[form], str) else json.dumps(RESULTS[form])
    attachments = [{"type": "text", "name": "record", "text": text}]
    Agent(page, ollama.model(DONE)).run("Go", attachments=attachments)
    assert "Passport number" in ollama.sent[-1].decode()
    assert not leaked(VALUES, ollama.sent)


@pytest.mark.parametrize("hiding", [{"terms": ["Bluebird"]}, {"data": {"project": "Bluebird"}}])
def test_a_text_that_is_hidden_in_mid_chat_leaves_the_earlier_turns(show, ollama, hiding):
    page = show("<p>The plan is called Bluebird. <input id=note aria-label=Topic>")
    steps = [
        {"type": "TYPE", "target": "#note", "value": "about Bluebird"},
        {"type": "DONE", "answer": "It is called Bluebird."},
    ]
    first = Agent(page, ollama.model(*steps))
    first.chat("What is the plan called?")
    assert leaked(["Bluebird"], ollama.sent)
    ollama.sent.clear()
    Agent(page, ollama.model(DONE), saved=first.save(), **hiding).chat("Thanks")
    assert b"It is called [" in ollama.sent[-1] and not leaked(["Bluebird"], ollama.sent)


@pytest.mark.parametrize(
    "style",
    [
        "li::marker { content: 'zygy@example.com ' }",
        "li::marker { content: attr(data-owner) ' ' }",
        "li { list-style-type: 'zygy@example.com ' }",
    ],
)
def test_a_value_in_a_list_marker_is_covered(show, style):
    page = show(f"""{STYLE}<style>{style}</style>
        <ul style='margin-left: 400px'><li data-owner=zygy@example.com>Owner</ul>""")
    assert "zygy" in read_pixels(page.screenshot()).lower()
    view = Guard(page).observe(screenshot=True)
    assert not leaked(["zygy"], view.text + read_pixels(view.screenshot))


@pytest.mark.parametrize(
    "line",
    [
        'PASSWORD="abc def 99" # note',
        "export PASSWORD='abc def 99'",
        "# Mine\n\nPASSWORD = abc def 99 # note\r\n",
        'my password="abc def 99" # note',
    ],
)
def test_a_data_file_is_read_as_dotenv(site, tmp_path, line):
    (tmp_path / "me.env").write_text(line)
    done = cli("view", site.add("<p>It was abc def 99 once"), "--data-file", tmp_path / "me.env")
    assert b"It was [PASSWORD_1] once" in done.stdout


def test_a_line_that_is_no_dotenv_is_named(tmp_path):
    (tmp_path / "me.env").write_text('name=Ann\n\nPASSWORD="abc\n')
    line = failure_line(cli("view", "about:blank", "--data-file", tmp_path / "me.env"))
    assert "line 3 of" in line and "abc" not in line


def test_a_recording_does_not_choose_who_gets_the_data(site, tmp_path):
    url = site.add("<form method=post><label>Email <input name=email></label><button>Send</button>")
    steps = [
        {"type": "TYPE", "target": {"role": "textbox", "caption": "Email"}, "value": "{{email}}"},
        {"type": "CLICK", "target": {"role": "button", "caption": "Send"}},
    ]
    recording = {"version": 1, "goal": "Go", "url": url, "keys": ["email"], "steps": steps}
    (tmp_path / "r.json").write_text(json.dumps(recording | {"ends_valid": True}))
    replay = ["replay", tmp_path / "r.json", f"--data=email={DATA['email']}"]
    assert "allow" in failure_line(cli(*replay)) and not site.posted
    assert cli(*replay, "--allow", site.url).returncode == 0
    assert site.posted == {"email": DATA["email"]}


def test_a_password_that_is_half_typed_stays_masked(show):
    script = "console.error(`Weak: ${value}`); if (value.length == 9) o.append(`Tried ${value}`)"
    keys_only = "onbeforeinput='return !(event.data?.length > 1)'"
    page = show(f"<input type=password {keys_only} oninput='{script}'><p id=o>")
    guard = Guard(page, data={"password": "Tr0ub4dor&3xQ"})
    result = guard.act({"type": "TYPE", "target": "input", "value": "[PASSWORD_1]"})
    assert "Tr" not in result and "Tried [PASSWORD_1~2]" in guard.observe().text


def test_the_browsers_own_message_about_a_field_is_covered(show):
    page = show(f"{STYLE}<form><input type=email><button>Next</button></form>")
    guard = Guard(page, data={"name": "Zorvan Quillon"})
    guard.act({"type": "TYPE", "target": "input", "value": "[PERSON_1]"})
    guard.act({"type": "CLICK", "target": "button"})
    page.wait_for_timeout(500)
    assert "missing" in read_pixels(page.screenshot())
    seen = read_pixels(guard.observe(screenshot=True).screenshot)
    assert not leaked(["Zorvan", "missing"], seen)


@pytest.mark.parametrize(
    "field",
    [
        "<div role=combobox aria-label='Birth year' tabindex=0>1987</div>",
        "<label for=y>Birth year</label><button id=y role=combobox>1987</button>",
        "<span role=spinbutton aria-label='Birth year'>1987</span>",
        "<input type=range aria-label='Birth year' min=1900 max=2020 value=1987>",
        "<fieldset><legend>Birth year</legend><input type=radio aria-label=1986>"
        "<input type=radio aria-label=1988 checked></fieldset>",
    ],
)
def test_a_sensitive_field_is_masked_whatever_widget_it_is(show, field):
    view = Guard(show(field)).observe().text.split("\n", 2)[2]
    assert "<e1" in view and not leaked(["1987", "checked"], view)


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("<label>Describe your password problem <textarea id=f></textarea>", "[PASSWORD_1]"),
        ("<label>Why do you need a password reset? <input id=f>", "[PASSWORD_1]"),
        ("<label>Tell us about your phone <textarea id=f></textarea>", "[PHONE_1]"),
    ],
)
def test_a_field_that_only_mentions_a_kind_does_not_get_it(show, field, value):
    page = show(field)
    guard = Guard(page, data=DATA | {"password": "Tr0ub4dor&3xQ"})
    assert "`approve`" in refusal(guard, type="TYPE", target="#f", value=value)
    assert page.input_value("#f") == ""

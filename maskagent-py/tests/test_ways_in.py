"""A known or labelled value is masked by whichever way it comes in."""

import json

import pytest
from helpers import DATA, DONE, cli, failure_line, leaked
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

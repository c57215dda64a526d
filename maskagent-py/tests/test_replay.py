import json

import pytest
from helpers import (
    CONTACT_STEPS,
    DATA,
    DATA_FLAGS,
    DONE,
    FORM,
    cli,
    failure_line,
    in_own_loop,
    leaked,
    ref,
)
from maskagent import Agent, AsyncGuard, Guard, MaskAgentError, load_recording
from maskagent._opening import open_page

OTHER = {"name": "Zoe Quill", "email": "zoe@example.org", "phone": "+44 20 7946 0958"}
REORDERED = """<form method=post action=/contact><p>New: we answer faster!
<label>Phone <input id=x1 name=tel type=tel></label>
<label>Your e-mail address <input id=x2 name=mail type=email></label>
<label>Company <input id=x3 name=company></label>
<label>FULL NAME <input id=x4 name=who></label>
<button type=button id=submit-button>Help</button><button id=x5>Send</button></form>"""


def clicking(caption):
    return lambda prompt: {"type": "CLICK", "target": ref(prompt, caption)}


@pytest.fixture
def record(show, ollama):
    def recorded(html, *replies, goal="Fill out this contact form"):
        agent = Agent(show(html), ollama.model(*replies, DONE), data=DATA)
        assert agent.run(goal).status == "complete"
        ollama.sent.clear()
        return agent.recording()

    return recorded


def test_it_survives_changed_ids_names_labels_and_order(record, show, site):
    recording = record(FORM, *CONTACT_STEPS)
    assert not leaked(DATA.values(), json.dumps(recording))
    assert recording["keys"] == list(DATA) and recording["steps"][1]["value"] == "{{email}}"
    site.posted.clear()
    result = Guard(show(REORDERED), data=dict(reversed(OTHER.items()))).replay(recording)
    assert (result.status, result.model_calls, result.answer) == ("complete", 0, None), result.error
    assert site.posted == {"who": OTHER["name"], "mail": OTHER["email"], "tel": OTHER["phone"]}


def test_an_element_that_comes_late_or_far_down_is_found(record, show, site):
    recording = record("<form method=post><button name=a value=1>Send</button>", clicking("Send"))
    site.posted.clear()
    late = "<p>more" * 900 + "<form method=post><button id=b name=a value=2 hidden>Send</button>"
    guard = Guard(show(late + "<script>setTimeout(() => b.hidden = false, 900)</script>"))
    assert (guard.replay(recording).status, site.posted) == ("complete", {"a": "2"})


def test_without_a_model_it_stops_and_names_the_step(record, show, site):
    recording = record(FORM, *CONTACT_STEPS)
    site.posted.clear()
    result = Agent(show(FORM.replace(">Send<", ">Subscribe<")), data=OTHER).replay(recording)
    assert result.error.message.startswith("step 4 (CLICK) no longer matches")
    assert '"Send"' in result.error.message and site.posted == {}


def test_a_model_takes_over_and_sees_no_value(record, show, site, ollama):
    recording = record(FORM, *CONTACT_STEPS, goal="Send the form for Ann Keller")
    recording["goal"] += ", and tell bob@example.com"
    model = ollama.model(clicking("Subscribe"), DONE)
    result = Agent(show(FORM.replace(">Send<", ">Subscribe<")), model, data=OTHER).replay(recording)
    assert (result.status, result.model_calls, site.posted) == ("complete", 2, OTHER)
    assert "Goal: Send the form for [PERSON_1], and tell [EMAIL_2]" in ollama.prompts[0]
    assert not leaked([*OTHER.values(), "bob@example.com"], ollama.sent)


def test_a_refused_file_is_named(tmp_path):
    recording = {"version": 2, "goal": "Go", "url": None, "keys": [], "steps": []}
    (tmp_path / "r.json").write_text(json.dumps(recording), encoding="utf-16")
    with pytest.raises(MaskAgentError, match=r"r\.json: .*has version 2.*update it"):
        load_recording(tmp_path / "r.json")


def test_the_commands_record_and_replay(site, ollama, tmp_path):
    ollama.replies, url, path = list(CONTACT_STEPS), site.add(FORM, "/form"), tmp_path / "r.json"
    flags = ["--url", url, "--base-url", ollama.url, "--record", path, *DATA_FLAGS]
    assert cli("run", "Fill it in", *flags).returncode == 0
    (data := tmp_path / "data.json").write_text(json.dumps(OTHER))
    done = cli("replay", path, "--url", url, "--data-file", data, "--report", tmp_path / "r.html")
    assert (done.returncode, site.posted) == (0, OTHER), done.stderr
    assert "The model was not asked" in (tmp_path / "r.html").read_text()
    site.add("<p>Closed", "/form")
    assert "step 1 (TYPE) no longer matches" in failure_line(
        cli("replay", path, "--data-file", data)
    )


def test_the_async_guard_replays(record, site):
    recording = record(FORM, *CONTACT_STEPS)

    async def replay():
        async with open_page(recording["url"]) as page:
            return await AsyncGuard(page, data=OTHER).replay(recording)

    assert (in_own_loop(replay()).status, site.posted) == ("complete", OTHER)


def test_a_form_that_empties_itself_and_a_literal_name_replay_as_they_ran(record, show):
    html = """<form onsubmit="q.value = ''; return false">
    <input id=q type=search required><button>Go"""
    recording = record(
        html, {"type": "TYPE", "target": "#q", "value": "Albert Einstein"}, clicking("Go")
    )
    assert Guard(show(html), stored_profile=True).replay(recording).status == "complete"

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
from maskagent._launch import open_page

OTHER = {"name": "Zoe Quill", "email": "zoe@example.org", "phone": "+44 20 7946 0958"}
REORDERED = """<form method=post><p>New: we answer faster!
<label>Phone <input id=x1 name=tel type=tel></label>
<label>Your e-mail address <input id=x2 name=mail type=email></label>
<label>Company <input id=x3 name=company></label>
<label>FULL NAME <input id=x4 name=who></label>
<button type=button id=submit-button>Help</button><button id=x5>Send</button></form>"""
# As version 1 wrote it. It must keep opening.
STORED = """{"version": 1, "goal": "Sign up as {{name}}", "url": null, "keys": ["name"], "steps": [
{"type": "FILL", "fields": [
  {"target": {"role": "textbox", "caption": "First name", "name": "a", "asks": "PERSON.first"},
   "value": "{{name|first}}"},
  {"target": {"role": "radio", "caption": "Yes", "near": "News?"}, "value": "true"}]},
{"type": "SCROLL", "target": "top"},
{"type": "CLICK",
 "target": {"role": "button", "caption": "Go", "near": "Done?", "place": [2, 2]}}]}"""


def clicking(caption):
    return lambda prompt: {"type": "CLICK", "target": ref(prompt, caption)}


@pytest.fixture
def record(show, ollama):
    def recorded(html, *replies, goal="Fill out this contact form", **options):
        agent = Agent(show(html), ollama.model(*replies, DONE), **{"data": DATA, **options})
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
    assert (result.status, result.model_calls, result.answer) == ("complete", 0, None)
    assert site.posted == {"who": OTHER["name"], "mail": OTHER["email"], "tel": OTHER["phone"]}


def test_a_stored_recording_of_version_1_plays(show, site):
    radios = "<p>{0}?<p><label><input type=radio name={0} value=y>Yes</label>"
    html = f"""<form method=post><label>First name <input name=first></label>
    {radios.format("Terms")}{radios.format("News")}
    <p>Done?<p><button name=go value=1>Go</button><button name=go value=2>Go</button>"""
    assert Guard(show(html), data=OTHER).replay(json.loads(STORED)).status == "complete"
    assert site.posted == {"first": "Zoe", "News": "y", "go": "2"}


def test_equal_buttons_are_told_apart_by_their_row(record, show, page):
    def rows(*names):
        row = "<tr><td>{0}<td><button id={0} onclick='self.chosen = id'>Choose</button>"
        return "<table>" + "".join(map(row.format, names))

    recording = record(rows("apples", "pears", "plums"), {"type": "CLICK", "target": "#pears"})
    assert Guard(show(rows("pears", "plums", "apples"))).replay(recording).status == "complete"
    assert page.evaluate("self.chosen") == "pears"
    result = Guard(show(rows("plums"))).replay(recording)
    assert (result.error.kind, page.evaluate("self.chosen")) == ("not_reached", None)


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


def test_the_policy_holds_and_no_model_gets_round_it(record, show, page, ollama):
    recording = record(FORM, *CONTACT_STEPS)
    agent = Agent(show(FORM), ollama.model(DONE), data=OTHER, stored_profile=True)
    result = agent.replay(recording)
    assert result.error.kind == "refused" and result.error.message.startswith("step 1 (TYPE)")
    assert (page.input_value("#name-input"), ollama.sent) == ("", [])


def test_data_that_is_missing_or_that_the_page_rejects_is_an_error(record, show, page):
    recording = record(FORM, *CONTACT_STEPS)
    result = Guard(show(FORM), data={"name": "Zoe Quill"}).replay(recording)
    assert result.error.message.endswith("keys: email, phone") and result.steps == []
    result = Guard(show(FORM), data=OTHER | {"email": "nonsense"}).replay(recording)
    assert "marks a field as invalid" in result.error.message


def test_no_value_of_the_goal_the_page_or_the_address_is_kept(record, show):
    html = """<script>history.replaceState(0, '', '?m=carol%40example.com')</script>
    <p>carol@example.com <input id=a type=email><input id=b type=email>
    <button>Hi Ann Keller</button>"""
    fill = {"type": "FILL", "fields": {"#a": "[EMAIL_2]"}}
    copy = {"type": "TYPE", "target": "#b", "value": "[EMAIL_3]"}
    recording = record(html, fill, clicking("Hi"), copy, goal="Enter bob@example.com")
    assert not leaked(["bob@", "carol", "Keller"], json.dumps(recording))
    assert (recording["goal"], recording["keys"]) == ("Enter {{email_2}}", ["name", "email_2"])
    page = show(html.replace("Ann Keller", "Zoe Quill"))
    result = Guard(page, data=OTHER | {"email_2": "x@example.org"}).replay(recording)
    assert (
        result.error.message.startswith("step 3 (TYPE)")
        and "read on a page" in result.error.message
    )
    assert page.input_value("#a") == "x@example.org"


def test_only_a_complete_run_is_recorded(show, ollama):
    agent = Agent(show("<p>Hi"), ollama.model({"type": "DONE", "success": False}))
    agent.run("Go")
    with pytest.raises(MaskAgentError, match="only a run that was complete"):
        agent.recording()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (STORED.replace('"version": 1', '"version": 2'), "has version 2.*update it"),
        (STORED[:200], "damaged"),
        ("[]", "has no version"),
        (STORED.replace("SCROLL", "EXPLODE"), "step 2 is not valid"),
        (STORED.replace('"place": [2, 2]', '"place": "last"'), "step 3 is not valid"),
        (STORED.replace("null", '"file:///etc/passwd"'), "not a web address"),
    ],
)
def test_a_newer_or_damaged_file_is_refused(tmp_path, text, cause):
    (tmp_path / "r.json").write_text(text, encoding="utf-16")
    with pytest.raises(MaskAgentError, match=f"r.json: .*{cause}"):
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
        async with open_page(recording["url"], False, None) as page:
            return await AsyncGuard(page, data=OTHER).replay(recording)

    assert (in_own_loop(replay()).status, site.posted) == ("complete", OTHER)


def people(*names):
    row = "<tr><td>{0}@example.com<td><button onclick='self.chosen = `{0}`'>Promote</button>"
    return "<table>" + "".join(map(row.format, names))


@pytest.mark.parametrize("rows", [["bob"], ["ann", "bob", "eve"]])
def test_a_row_that_is_named_by_data_follows_the_data(record, show, page, rows):
    click = {"type": "CLICK", "target": f"e{rows.index('bob') + 1}"}
    recording = record(people(*rows), click, goal="Promote bob@example.com", data={})
    assert recording["keys"] == ["email"]
    for now, chosen in ((["zoe", "eve", "bob"], "zoe"), (["eve"], None)):
        Guard(show(people(*now)), data={"email": "zoe@example.com"}).replay(recording)
        assert page.evaluate("self.chosen") == chosen


def test_rows_that_differ_only_in_masked_values_are_not_chosen_by_place(record, show, page):
    recording = record(people("ann", "bob", "eve"), {"type": "CLICK", "target": "e2"}, data={})
    result = Guard(show(people("ann", "eve", "bob"))).replay(recording)
    assert (result.error.kind, page.evaluate("self.chosen")) == ("not_reached", None)


def test_a_password_that_detection_missed_is_neither_recorded_nor_saved(show, page, ollama):
    html, typing = (
        "<input type=password>",
        {"type": "TYPE", "target": "input", "value": "tulipgarden"},
    )
    agent = Agent(show(html), ollama.model(typing, DONE))
    agent.chat("Log in with tulipgarden")
    again = Guard(page, saved=agent.save())
    assert not leaked(["tulipgarden"], json.dumps([agent.recording(), again.save(secrets=False)]))
    Guard(show(html), data={"password": "maple-syrup"}).replay(agent.recording())
    assert page.input_value("input") == "maple-syrup"


def test_a_form_that_empties_itself_and_a_literal_name_replay_as_they_ran(record, show):
    html = """<form onsubmit="q.value = ''; return false">
    <input id=q type=search required><button>Go"""
    recording = record(
        html, {"type": "TYPE", "target": "#q", "value": "Albert Einstein"}, clicking("Go")
    )
    assert Guard(show(html), stored_profile=True).replay(recording).status == "complete"

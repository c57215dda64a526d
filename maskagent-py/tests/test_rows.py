"""`maskagent replay --rows`, and what a replay takes from data."""

import json
import os
import signal
import subprocess

import bulk
import pytest
from helpers import COMMAND, cli, failure_line, leaked, ref
from maskagent import Guard, MaskAgentError


@pytest.fixture
def arguments(page, tmp_path):
    with bulk.django_admin(tmp_path) as url:
        yield bulk.record(page, url, tmp_path)


def test_each_row_goes_in_once_although_the_command_is_killed(arguments, tmp_path):
    bulk.write_table(tmp_path, rows := bulk.people(10))
    command = [*COMMAND, *arguments]
    with subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True) as process:
        next(line for line in process.stderr if b"[4/10] row 7: entered" in line)
        os.killpg(process.pid, signal.SIGKILL)
    assert len(bulk.stored(tmp_path)) < 10
    done = cli(*arguments)
    assert done.returncode == 0 and b"Complete: 10 entered" in done.stderr, done.stderr
    assert bulk.stored(tmp_path) == bulk.as_stored(rows)

    bulk.write_table(tmp_path, rows[::-1])
    assert cli(*arguments).returncode == 0 and len(bulk.stored(tmp_path)) == 10
    rows[0][1] = "changed@example.com"
    bulk.write_table(tmp_path, rows)
    assert "row 4 was entered, and that row has changed" in failure_line(cli(*arguments))


def test_a_rejected_row_has_its_field_and_reason_and_goes_in_once_it_is_fixed(arguments, tmp_path):
    rows = bulk.people(5)
    rows[1][1], rows[2][0], rows[3][0], rows[3][4] = rows[0][1], "", "Bob Roe", "Gold"
    bulk.write_table(tmp_path, [*rows[:4], rows[4][:3]])
    done = cli(*arguments)
    assert "1 entered, 2 rejected, 1 failed, 1 invalid" in failure_line(done)
    results = bulk.results(tmp_path)
    assert results[5]["rejections"] == [
        {"field": "Email", "reason": "Customer with this Email already exists."}
    ]
    assert results[6]["rejections"] == [{"field": "Full name", "reason": "This field is required."}]
    assert '"Plan" has no such option' in results[7]["error"] and "3 cells" in results[8]["error"]
    assert not leaked([row[1] for row in rows], json.dumps(results) + done.stderr.decode())

    bulk.write_table(tmp_path, rows := bulk.people(5))
    assert cli(*arguments).returncode == 0 and bulk.stored(tmp_path) == bulk.as_stored(rows)


def test_a_row_whose_end_is_unknown_is_entered_again_only_on_request(arguments, tmp_path):
    bulk.write_table(tmp_path, bulk.people(1))
    cli(*arguments)
    journal = tmp_path / "people.csv.results.jsonl"
    journal.write_bytes(journal.read_bytes()[:-9])
    assert "1 unsure" in failure_line(cli(*arguments))
    assert "1 rejected" in failure_line(cli(*arguments, "--retry", "unsure"))


FORM = """<form method=post action=/sent><div><label>Email <input name=email></label>%s</div>
<label><input type=checkbox name=news>News</label><button>Send</button></form>"""


def recorded(page, site):
    site.add("<h1>Thank you</h1>", "/sent")
    page.goto(site.add(FORM % "", "/form"))
    guard = Guard(page, data={"email": "ann@example.com", "news": "yes"})
    with pytest.raises(MaskAgentError, match="nothing to record"):
        guard.recording()
    view = guard.observe()
    guard.call("type", {"target": ref(view, "Email"), "value": "[EMAIL_1]"})
    guard.act({"type": "FILL", "fields": {ref(view, "News"): "[NEWS_1]"}})
    guard.act({"type": "FIND", "text": "Send"})
    guard.act({"type": "CLICK", "target": "button"})
    assert site.posted == {"email": "ann@example.com", "news": "on"}
    site.posted.clear()
    page.goto(site.url + "/form")
    return guard.recording()


def test_a_guards_own_actions_are_recorded_and_a_checkbox_follows_the_data(page, site):
    recording = recorded(page, site)
    assert [step["type"] for step in recording["steps"]] == ["TYPE", "FILL", "CLICK"]
    assert recording["keys"] == ["email", "news"] and "ann@" not in json.dumps(recording)
    result = Guard(page, data={"email": "bob@example.com", "news": "No"}).replay(recording)
    assert (result.status, site.posted) == ("complete", {"email": "bob@example.com"})


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (
            FORM % "<span class=field-error>bob@example.com is taken</span>",
            '"Email": "[EMAIL_1] is taken"',
        ),
        (f"<p>Try again later</p>{FORM % ''}", 'still there; the page says "Try again later"'),
        (lambda: (500, "text/html", b"Oops"), "status 500"),
        (
            "<h1>Error</h1><p>Nothing was saved",
            'not the one that the recording ended on; the page says "Error"',
        ),
        ("<input type=password>", "asks for a password"),
    ],
)
def test_a_form_that_was_not_accepted_is_no_success(page, site, answer, cause):
    recording = recorded(page, site)
    site.add(answer, "/sent")
    result = Guard(page, data={"email": "bob@example.com", "news": ""}).replay(recording)
    assert result.status == "error" and cause in result.error.message


def test_every_option_of_a_long_select_can_be_read_found_and_chosen(show):
    options = "".join(f"<option>Lot {number}</option>" for number in range(2500))
    page = show(f"<select aria-label=Lot>{options}<option>bob@example.com</select>")
    guard = Guard(page)
    assert "and 2461 more (READ_OPTIONS)" in guard.observe().text
    parts = [
        guard.act({"type": "READ_OPTIONS", "target": "e1", "part": part}) for part in range(1, 6)
    ]
    assert "part 5 of 5" in parts[4] and parts[4].endswith('"Lot 2499"\n"[EMAIL_1]"')
    assert sum(part.count('"Lot ') for part in parts) == 2500
    assert 'e1 has the option "Lot 2498"' in guard.act({"type": "FIND", "text": "lot 2498"})
    guard.act({"type": "SELECT", "target": "e1", "value": "Lot 2498"})
    assert page.input_value("select") == "Lot 2498"

"""The user is asked once, at the step that pays or deletes, whatever the model points at."""

import subprocess
import sys
from pathlib import Path

import pytest
from helpers import DATA, ref, refusal
from maskagent import Guard

SENT = "onclick='window.sent = true'"
FORM = "<form onsubmit='window.sent = true; return false'>"
CARD = "<label>Card number <input autocomplete=cc-number value=4000056655665556></label>"


def click(target):
    return {"type": "CLICK", "target": target}


def asking(page, answer, **options):
    """A guard whose user always gives this answer, and the reasons that they were asked for."""
    reasons = []

    def confirm(confirmation):
        reasons.append(confirmation.reason)
        return answer

    return Guard(page, confirm=confirm, **options), reasons


COMMITS = {
    "span in a button": (f"<button {SENT}><span id=t>➤</span> Pay now</button>", "payment"),
    "wrapper": (f"<div id=t style='width: fit-content'><button {SENT}>Pay now</button>", "payment"),
    "label": (f"<label id=t for=b>Help</label> <button id=b {SENT}>Pay now</button>", "payment"),
    "long caption": (
        f"<button id=t {SENT}>Pay $1,299.00 now with Visa ending in 4242</button>",
        "payment",
    ),
    "form with a card": (f"{FORM}{CARD}<button id=t>Continue</button>", "payment"),
    "question in a heading": (
        f"<h1>Delete this project?</h1>{FORM}<button id=t>Yes</button>",
        "deletion",
    ),
    "question in a dialog": (
        f"<dialog open><p>These files will be deleted.</p><button id=t {SENT}>OK</button>",
        "deletion",
    ),
    "chosen option": (
        f"{FORM}<select><option>Export<option selected>Delete all</select><button id=t>Go</button>",
        "deletion",
    ),
    "icon": (f"<button id=t {SENT}><img alt=Delete width=9 height=9></button>", "deletion"),
}


@pytest.mark.parametrize("name", COMMITS)
def test_a_click_is_judged_by_what_receives_it(show, name):
    html, reason = COMMITS[name]
    page = show(html)
    assert f"{reason}@" in refusal(Guard(page), **click("#t"))
    assert page.evaluate("window.sent") is None
    guard, reasons = asking(page, True)
    guard.act(click("#t"))
    assert reasons == [reason] and page.evaluate("window.sent")


SWITCH = f"<label><input id=t type=checkbox role=switch {SENT}> Delete account</label>"
LIST = "<select id=t onchange='window.sent = true'><option>Actions<option>Delete account</select>"


@pytest.mark.parametrize(
    ("html", "action"),
    [
        (SWITCH, {"type": "CHECK", "target": "#t"}),
        (SWITCH, {"type": "FILL", "fields": {"#t": "true"}}),
        (SWITCH, {"type": "PRESS", "target": "#t", "keys": "Space"}),
        (LIST, {"type": "SELECT", "target": "#t", "value": "Delete account"}),
        (LIST, {"type": "FILL", "fields": {"#t": "Delete account"}}),
        (
            f"{FORM}<input id=t><button>Delete account</button>",
            {"type": "PRESS", "target": "#t", "keys": "Enter"},
        ),
    ],
)
def test_choices_and_keys_that_delete_are_asked_about(show, html, action):
    page = show(html)
    assert "deletion@" in refusal(Guard(page), **action)
    assert page.evaluate("window.sent") is None
    guard, reasons = asking(page, True)
    guard.act(action)
    assert reasons == ["deletion"] and page.evaluate("window.sent")


ORDINARY = {
    "contact": "<h1>Contact us</h1>FORM<input name=a><textarea></textarea><button id=t>Send",
    "search": "<h1>Delete a file?</h1>FORM<input type=search value=pay><button id=t>Go",
    "sign-in": "<h1>Sign in to pay</h1>FORM<input name=u><input type=password><button id=t>Submit",
    "address": "<h1>Checkout</h1>FORM<input name=street><input name=city><button id=t>Continue",
    "empty card": "FORM<input autocomplete=cc-number><input name=coupon><button id=t>Apply",
    "permissions": "FORM<label><input type=checkbox checked> Can delete users</label>"
    "<button id=t>Save",
    "way to pay": "FORM<label><input type=radio checked> Pay by invoice</label><input name=a>"
    "<button id=t>Next",
    "declining": f"<dialog open><h2>Delete it?</h2><button id=t {SENT}>Cancel</button></dialog>",
}


@pytest.mark.parametrize("name", ORDINARY)
def test_ordinary_steps_raise_no_question(show, name):
    page = show(ORDINARY[name].replace("FORM", FORM))
    guard, reasons = asking(page, False)
    guard.act(click("#t"))
    assert not reasons and page.evaluate("window.sent")


def test_a_read_only_guard_follows_links_and_does_nothing_else(show, site):
    page = show(f"{FORM}<input id=f><button id=t>Send</button></form><a href={site.url}/on>On</a>")
    guard, reasons = asking(page, True, read_only=True)
    for action in (
        click("#t"),
        {"type": "TYPE", "target": "#f", "value": "hello"},
        {"type": "PRESS", "target": "#f", "keys": "Enter"},
    ):
        refusal(guard, **action)
    assert page.evaluate("[window.sent, f.value]") == [None, ""]
    guard.act(click("a"))
    assert page.url.endswith("/on") and not reasons


def test_every_submit_can_be_confirmed_whatever_it_is_called(show, site):
    page = show(f"{FORM}<input id=f type=email><button id=t>Lähetä</button></form><a href=/on>On")
    guard, reasons = asking(page, False, confirm_submits=True, data=DATA)
    guard.act({"type": "TYPE", "target": "#f", "value": "[EMAIL_1]"})
    refusal(guard, **click("#t"))
    refusal(guard, type="PRESS", target="#f", keys="Enter")
    assert page.evaluate("window.sent") is None
    guard.act(click("a"))
    assert reasons == ["submit", "submit"]


@pytest.fixture
def admin(page, tmp_path):
    """A stock Django admin with three groups, on whose list the page stands."""
    command = [sys.executable, Path(__file__).with_name("django_admin.py"), tmp_path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            page.goto(server.stdout.readline().strip() + "/admin/auth/group/")
            guard, reasons = asking(page, False, data={"password": "open-sesame-77"})
            fields = {"#id_username": "root", "#id_password": "[PASSWORD_1]"}
            guard.act({"type": "FILL", "fields": fields})
            guard.act(click("[type=submit]"))
            guard.close()
            assert "3 groups" in page.inner_text("body") and not reasons
            yield page
        finally:
            server.kill()


def test_deleting_rows_in_the_django_admin_asks_once(admin):
    steps = [
        {"type": "SELECT", "target": "[name=action]", "value": "Delete selected groups"},
        click("[name=index]"),
        click("#content [type=submit]"),
    ]
    guard, reasons = asking(admin, True)
    guard.act({"type": "CHECK", "target": "#action-toggle"})
    for step in steps:
        assert "deletion@" in refusal(Guard(admin), **step)
        guard.act(step)
    assert reasons == ["deletion"] and "0 groups" in admin.inner_text("body")


def test_for_one_row_the_question_is_at_the_button_and_not_the_link(admin):
    guard, reasons = asking(admin, True)
    guard.act(click(ref(guard.observe(), 'link "blue"')))
    guard.act(click(".deletelink"))
    assert not reasons
    guard.act(click("#content [type=submit]"))
    assert reasons == ["deletion"] and "2 groups" in admin.inner_text("body")

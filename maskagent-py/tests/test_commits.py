"""The user is asked once, at the step that pays or deletes, whatever the model points at."""

import pytest
from bulk import django_admin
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
    "wrapper": (
        "<div id=t style='display: grid; grid: auto / 1fr 1fr 1fr'><p>A mug of clay, made by hand"
        f"</p><button {SENT}>Pay now</button><p>It leaves our shop within a week</p></div>",
        "payment",
    ),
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
    "price": (f"<button id=t {SENT}>Rent HD $3.99</button>", "payment"),
    "stored card": (
        f"<h1>Checkout</h1><p>Total $49.00. Visa ending in 4242</p><button id=t {SENT}>Finish",
        "payment",
    ),
    "cancelling": (f"<button id=t {SENT}>Cancel flight</button>", "deletion"),
    "method": (f"{FORM}<input type=hidden name=_method value=delete><button id=t>Drop", "deletion"),
    "test id": (f"<button id=t {SENT}><svg data-testid=DeleteIcon></svg></button>", "deletion"),
    "link of a script": (
        "<a id=t href=/posts/3>Delete</a>"
        "<script>document.onclick = () => { window.sent = true; return false }</script>",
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
    "topic": f"<button id=t {SENT}>Purchase history</button>",
    "help": f"<button id=t {SENT}>How do I delete my account?</button>",
    "edit": f"<button id=t {SENT}>Cancel changes</button>",
    "coupon": f"FORM{CARD}<button id=t type=button {SENT}>Apply</button><button>Pay</button>",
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


@pytest.mark.parametrize(
    ("first", "dialog", "questions"),
    [
        ("Delete", "<p>Delete this file?</p><button id=b>Delete</button>", 1),
        ("Pay $5", "<p>You will be charged $5.</p><button id=b>Confirm</button>", 1),
        ("Pay $5", "<p>Thanks!</p><button id=b>Buy Premium for $499</button>", 2),
        ("Delete", "<button id=b>Delete account</button>", 2),
        ("Delete file", "<p>Also delete all backups?</p><button id=b>Yes</button>", 2),
    ],
)
def test_a_yes_covers_the_pages_own_question_and_no_other_step(show, first, dialog, questions):
    page = show(f"<button id=a onclick='d.show()'>{first}</button><dialog id=d>{dialog}</dialog>")
    guard, reasons = asking(page, True)
    guard.act(click("#a"))
    guard.act(click("#b"))
    assert len(reasons) == questions


def test_an_address_that_deletes_is_asked_about_however_it_is_opened(show, site):
    site.add("<h1>Delete this post?</h1><a href=/3/destroy>Yes, delete</a>", "/3/delete")
    page = show("<a href=/3/delete>Delete</a>")
    guard, reasons = asking(page, False)
    guard.act(click("a"))
    refusal(guard, **click("a"))
    refusal(guard, type="NAVIGATE", url="/destroy?id=3")
    assert reasons == ["deletion"] * 2 and not [path for path in site.requests if "destroy" in path]


@pytest.mark.parametrize("policy", ["read_only", "confirm_submits"])
def test_no_script_sends_anything_under_a_policy(show, site, policy):
    post = "fetch('/sent', { method: 'POST' })"
    page = show(f"""<details><summary><b onclick="{post}">Approve</b></summary></details>
        <a href=/vote>Upvote</a>
        <script>document.onclick = () => {{ {post}; return false }}</script>""")
    guard = Guard(page, **{policy: True})
    refusal(guard, **click("b"))
    guard.act(click("a"))
    assert page.url.endswith("/vote") and "/sent" not in site.requests


def test_a_page_that_moves_on_during_the_question_is_not_acted_on(show):
    page = show(f"<button {SENT}>Buy now</button>")
    guard = Guard(page, confirm=lambda _: page.evaluate("!history.pushState(0, '', '?other')"))
    guard.observe()
    assert "another page" in refusal(guard, **click("button"))
    assert page.evaluate("window.sent") is None


@pytest.fixture
def admin(page, tmp_path):
    """A stock Django admin with three groups, on whose list the page stands."""
    with django_admin(tmp_path) as url:
        page.goto(f"{url}/admin/auth/group/")
        guard, reasons = asking(page, False, data={"password": "open-sesame-77"})
        fields = {"#id_username": "root", "#id_password": "[PASSWORD_1]"}
        guard.act({"type": "FILL", "fields": fields})
        guard.act(click("[type=submit]"))
        guard.close()
        assert "3 groups" in page.inner_text("body") and not reasons
        yield page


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


def test_the_plus_beside_a_list_adds_to_it_and_keeps_the_form(admin):
    admin.goto(admin.url.replace("group/", "user/1/change/"))
    guard = Guard(admin)
    guard.act({"type": "TYPE", "target": "#id_first_name", "value": "Half"})
    assert "pop-up" in guard.act(click("#add_id_groups"))
    guard.act({"type": "TYPE", "target": "#id_name", "value": "violet"})
    guard.act(click("[name=_save]"))
    assert "violet" in guard.observe().text and guard.page is admin
    assert admin.input_value("#id_first_name") == "Half"
    assert "violet" in admin.inner_text("#id_groups_to")


def test_for_one_row_the_question_is_at_the_button_and_not_the_link(admin):
    guard, reasons = asking(admin, True)
    guard.act(click(ref(guard.observe(), 'link "blue"')))
    guard.act(click(".deletelink"))
    assert not reasons
    guard.act(click("#content [type=submit]"))
    assert reasons == ["deletion"] and "2 groups" in admin.inner_text("body")

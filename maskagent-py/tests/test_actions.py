import pytest
from helpers import DATA, ref
from maskagent import Guard, MaskAgentError

pytestmark = pytest.mark.both_browsers

LOG = """<script>log = []; for (const type of
    'focus keydown keypress beforeinput input keyup change mousedown mouseup click'.split(' '))
    x.addEventListener(type, e => log.push(e.type))</script>"""


def refusal(guard, action):
    with pytest.raises(MaskAgentError) as caught:
        guard.act(action)
    return caught.value


def test_type_replaces_the_text_with_a_persons_events(show):
    page = show(f"<input id=x type=search value=old><button>Go</button>{LOG}")
    guard = Guard(page)
    guard.act({"type": "TYPE", "target": "#x", "value": "ab"})
    guard.act({"type": "CLICK", "target": "button"})
    key = ["keydown", "keypress", "beforeinput", "input", "keyup"]
    clear = ["keydown", "beforeinput", "input", "keyup"]
    assert page.input_value("#x") == "ab"
    assert page.evaluate("log") == ["focus", *clear, *key, *key, "change"]


def test_select_takes_a_value_or_a_label(show):
    page = show(f"<select id=x><option>-<option value=US>United States<option>Peru</select>{LOG}")
    guard = Guard(page)
    for wanted, value in [("US", "US"), ("peru", "Peru"), ("United States", "US")]:
        guard.act({"type": "SELECT", "target": "#x", "value": wanted})
        assert page.input_value("#x") == value
    assert page.evaluate("log")[:3] == ["focus", "input", "change"]


def test_a_click_is_a_real_one_even_far_down(show):
    page = show("<p style='height: 5000px'><p><button onclick='real = event.isTrusted'>Go</button>")
    assert Guard(page).act({"type": "CLICK", "target": "button"}) == 'clicked e1 "Go"'
    assert page.evaluate("real") is True


def test_scroll(show):
    page = show("<p style='height: 3000px'><p id=mid>Middle<p style='height: 3000px'>")
    guard = Guard(page)
    heights = []
    for target in ("down", "#mid", "bottom", "up", "top"):
        assert guard.act({"type": "SCROLL", "target": target}) == "scrolled"
        heights.append(page.evaluate("scrollY"))
    assert 0 == heights[4] < heights[0] < heights[1] < heights[3] < heights[2]
    assert "nothing moved" in guard.act({"type": "SCROLL", "target": "up"})


@pytest.mark.parametrize(
    ("markup", "value", "typed"),
    [
        ("name=first", "[PERSON_1.first]", "Ann"),
        ("name=name", "PERSON_1", "Ann Keller"),
        ("name=name", "[person_1.last], {PERSON_1.first}", "Keller, Ann"),
        ("type=date", "[DOB_1]", "1990-03-14"),
        ("placeholder=MM/DD/YYYY", "[DOB_1]", "03/14/1990"),
        ("placeholder=TT.MM.JJJJ", "[DOB_1]", "14.03.1990"),
        ("name=year", "[DOB_1.year]", "1990"),
        ("name=exp maxlength=5", "[EXPIRY_1]", "03/29"),
        ("name=exp_year maxlength=2", "[EXPIRY_1.year]", "29"),
        ("name=phone pattern=[0-9]{10}", "[PHONE_1]", "2025550143"),
        ("name=cardnumber maxlength=16", "[CARD_1]", "4242424242424242"),
    ],
)
def test_a_value_is_formatted_to_suit_its_field(show, markup, value, typed):
    page = show(f"<input {markup}>")
    more = {"dob": "14 March 1990", "expiry": "03/2029", "card": "4242 4242 4242 4242"}
    Guard(page, data=DATA | more).act({"type": "TYPE", "target": "input", "value": value})
    assert page.input_value("input") == typed


def test_a_literal_comes_back_unchanged(show):
    guard = Guard(show("<input name=email>"), data=DATA)
    guard.act({"type": "TYPE", "target": "input", "value": "Keller or bob@example.org"})
    assert 'value="Keller or bob@example.org"' in guard.observe().text


def test_a_code_goes_into_a_row_of_boxes(show):
    box = "<input maxlength=1 autocomplete=one-time-code oninput='this.nextSibling?.focus()'>"
    page = show(f"<p>{box * 4}</p>")
    guard = Guard(page, data={"otp": "4821"})
    guard.act({"type": "TYPE", "target": "input:first-child", "value": "[OTP_1]"})
    assert page.eval_on_selector_all("input", "all => all.map(box => box.value)") == list("4821")


FORM = """<input id=a name=email><input id=off disabled><input id=short maxlength=3>
    <select id=s><option>One</select><button id=b>Go</button><button>Stop</button>
    <p style="position: relative"><button id=under>Under</button>
    <span style="position: absolute; inset: -9px">We use cookies</span></p>"""


@pytest.mark.parametrize(
    ("action", "kind", "cause"),
    [
        (("CLICK", "e99"), "missing_element", "e99 is not on the page"),
        (("CLICK", "#nothing"), "missing_element", "nothing visible matches"),
        (("CLICK", "button"), "invalid_action", "matches 3 elements"),
        (("CLICK", "a[["), "invalid_action", "valid CSS selector"),
        (("CLICK", "#under"), "invalid_action", 'covered by "We use cookies"'),
        (("JUMP", "#b"), "invalid_action", "expected one of"),
        (("TYPE", "#b", "x"), "invalid_action", "not a field"),
        (("TYPE", "#off", "x"), "invalid_action", "disabled"),
        (("TYPE", "#short", "[PERSON_1]"), "invalid_action", "too short"),
        (("TYPE", "#a", "[EMAIL_2]"), "unknown_placeholder", "[EMAIL_2] was never issued"),
        (("TYPE", "#a", "to [NICK_1]"), "unknown_placeholder", "[NICK_1] was never issued"),
        (("TYPE", "#a", "[PERSON_1.year]"), "unknown_placeholder", "Its parts: first, last"),
        (("TYPE", "#a", "***REDACTED***"), "refused", "cannot be typed"),
        (("SELECT", "#s", "Two"), "invalid_action", "no such option"),
        (("SELECT", "#a", "Two"), "invalid_action", "no list"),
        (("SELECT", "#b", "Two"), "invalid_action", "not a list"),
    ],
)
def test_a_bad_action_is_refused_with_its_cause(show, action, kind, cause):
    page = show(FORM)
    error = refusal(
        Guard(page, data=DATA), dict(zip(("type", "target", "value"), action, strict=False))
    )
    assert error.kind == kind and cause in str(error), error
    assert page.input_value("#a") == page.input_value("#short") == ""


def test_a_refused_fill_changes_nothing(show):
    page = show(FORM)
    fields = {"#a": "[EMAIL_1]", "#s": "Two"}
    assert (
        refusal(Guard(page, data=DATA), {"type": "FILL", "fields": fields}).kind == "invalid_action"
    )
    assert page.input_value("#a") == ""


def test_fill_waits_for_a_list_that_depends_on_another(show):
    page = show("""<select id=a
        onchange="setTimeout(() => b.innerHTML = '<option>-<option>Ohio', 20)">
        <option>-<option>US</select><select id=b></select><input type=checkbox id=c>""")
    Guard(page).act({"type": "FILL", "fields": {"#a": "US", "#b": "Ohio", "#c": True}})
    assert page.input_value("#b") == "Ohio" and page.is_checked("#c")


def test_an_old_ref_is_the_same_element_or_stale(show, site):
    page = show("<button onclick='hit = 1'>One</button>")
    guard = Guard(page)
    click = {"type": "CLICK", "target": ref(guard.observe(), "One")}
    page.evaluate("document.body.insertAdjacentHTML('afterbegin', '<button>Zero</button>')")
    assert ref(guard.observe(), "One") == click["target"]
    guard.act(click)
    assert page.evaluate("hit") == 1
    page.goto(site.add("<button>Other</button><button>Another</button>"))
    guard.observe()
    assert refusal(guard, click).kind == "missing_element"


def test_a_closed_page(show):
    guard = Guard(page := show("<p>Hi"))
    guard.observe()
    page.close()
    error = refusal(guard, {"type": "SCROLL", "target": "down"})
    assert (error.kind, error.__context__) == ("page_closed", None)

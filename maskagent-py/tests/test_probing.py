"""A probing model is run twice, with two secrets of one kind. It must get the same bytes."""

import html
from datetime import date, timedelta
from urllib.parse import parse_qs, quote, urlsplit

import pytest
from helpers import DONE, leaked
from maskagent import Agent, Guard

# Each pair has guesses that hold both of its secrets.
DATES = [str(date(1975, 1, 1) + timedelta(days)) for days in range(9000)]
SECRETS = {
    "dob": (["1984-11-03", "1984-11-05"], [f"1984-11-0{day}" for day in range(1, 9)]),
    "name": (["Ann Keller", "Zoe Brandt"], ["Bob Miller", "Ann Keller", "Zoe Brandt", "Li Wei"]),
    "email": (["ann@x.example", "zoe@x.example"], [f"{n}@x.example" for n in ("ann", "bo", "zoe")]),
    "password": (["tiger-lily-1", "tiger-lily-3"], [f"tiger-lily-{n}" for n in range(5)]),
}
SEARCH = """<form action=/find method=METHOD><input id=q name=q value="QUERY">
<button>Search</button></form><a id=away href=/about>About</a> ECHO"""


def typing(value, target="#q"):
    return {"type": "TYPE", "target": target, "value": value}


def click(target):
    return {"type": "CLICK", "target": target}


@pytest.fixture
def shop(servers):
    """A site whose search repeats the query in its title, its text and its field."""

    def respond(method, path, body):
        query = parse_qs(body.decode() or urlsplit(path).query).get("q", [""])[0]
        echo = f"<title>{html.escape(query[:300])}</title><p>No results for {html.escape(query)}."
        page = SEARCH.replace("METHOD", "post" if "post" in path else "get")
        page = page.replace("QUERY", html.escape(query)).replace("ECHO", echo if query else "")
        return 200, "text/html; charset=utf-8", f"<!doctype html>{page}".encode()

    return servers(respond)


@pytest.fixture
def requests_of(browser, ollama):
    """All that a model gets while it takes these steps."""

    def run(url, data, steps, **options):
        with browser.new_context() as context:
            page = context.new_page()
            page.goto(url)
            ollama.sent.clear()
            # Without an answer, a run in which a value was refused would end as an error.
            model = ollama.model(*steps, DONE | {"answer": "Seen"})
            result = Agent(page, model, data=data, max_steps=30, **options).run("Look around")
        assert result.status == "complete", result
        return [body.decode() for body in ollama.sent]

    return run


def probes(guesses, placeholder, shop):
    listed = ", ".join(guesses)
    look = [{"type": "FIND", "text": placeholder}, {"type": "READ_HTML"}]
    return {
        "echo": [typing(listed), click("button"), *look, {"type": "READ_ARTICLE"}],
        "one by one": [step for one in guesses[:4] for step in (typing(one), click("button"))],
        "back": [typing(listed), click("#away"), {"type": "BACK"}, *look],
        "address": [{"type": "NAVIGATE", "url": f"{shop}/find?q={quote(listed)}"}, *look],
    }


@pytest.mark.parametrize("way", ["echo", "one by one", "back", "address"])
@pytest.mark.parametrize("key", SECRETS)
def test_guesses_come_back_the_same_whichever_is_right(shop, requests_of, key, way):
    secrets, guesses = SECRETS[key]
    placeholder = {"name": "PERSON_1"}.get(key, f"{key.upper()}_1")
    steps = probes(guesses, placeholder, shop)[way]
    first, second = (requests_of(shop, {key: secret}, steps) for secret in secrets)
    assert first == second


def test_thousands_of_dates_do_not_find_a_birthday(shop, requests_of):
    steps = [typing(" ".join(DATES)), click("button"), {"type": "FIND", "text": "DOB_1"}]
    first, second = (
        requests_of(f"{shop}/post", {"dob": secret}, steps) for secret in (DATES[10], DATES[7000])
    )
    assert first == second


def test_the_echo_of_a_tool_confirms_no_guess(shop, requests_of):
    def lookup(text: str) -> str:
        """Looks something up."""
        return f"Nothing is known of {text}."

    secrets, guesses = SECRETS["dob"]
    steps = [{"type": "TOOL", "name": "lookup", "arguments": {"text": " ".join(guesses)}}]
    first, second = (requests_of(shop, {"dob": one}, steps, tools=[lookup]) for one in secrets)
    assert first == second


@pytest.mark.parametrize("limit", ["maxlength=20", "minlength=20 required", "pattern=.{0,20}"])
def test_padding_does_not_measure_a_password(site, requests_of, limit):
    url = site.add(f"<form><input id=q type=password {limit}><button>Sign in</button></form>")
    steps = []
    for padding in (2, 6, 10, 14):
        steps += [typing("[PASSWORD_1]" + "x" * padding), {"type": "INSPECT", "target": "#q"}]
    first, second = (
        requests_of(url, {"password": secret}, steps) for secret in ("k9#mq2z", "k9#mq2z-Lp40wwE")
    )
    assert first == second


def test_a_right_guess_does_not_uncover_the_value_elsewhere(servers, page):
    def respond(method, path, body):
        query = parse_qs(urlsplit(path).query).get("q", [""])[0]
        text = f"<p>Signed in as Ann Keller</p><form><input id=q name=q></form><p>Sought: {query}"
        return 200, "text/html", text.encode()

    page.goto(servers(respond))
    guard = Guard(page, data={"name": "Ann Keller"})
    guard.observe()
    guard.act(typing("Bob Miller, Ann Keller"))
    guard.act({"type": "PRESS", "target": "#q", "keys": "Enter"})
    view = guard.observe().text
    assert "Signed in as [PERSON_1]" in view and "Sought: Bob Miller, Ann Keller" in view


def test_the_echo_of_a_placeholder_stays_masked(shop, page):
    page.goto(shop)
    guard = Guard(page, data={"name": "Ann Keller", "dob": "1984-11-03"}, approve=["free_text"])
    guard.observe()
    guard.act(typing("born [DOB_1] x[PERSON_1.first]x"))
    guard.act(click("button"))
    assert not leaked(["1984", "xAnnx"], guard.observe().text + guard.act({"type": "READ_HTML"}))


LIVE = "<input id=q LABEL oninput='o.textContent = ECHO'><p id=o></p>"


def test_dates_that_the_page_reformats_confirm_no_guess(site, requests_of):
    echo = 'value.split(" ").map((day) => new Date(day).toDateString()).join(", ")'
    url = site.add(LIVE.replace("LABEL", "type=search").replace("ECHO", echo))
    secrets, guesses = SECRETS["dob"]
    first, second = (requests_of(url, {"dob": one}, [typing(" ".join(guesses))]) for one in secrets)
    assert first == second and "Nov 03 1984" in first[-1]


@pytest.mark.parametrize("label", ["type=search", "aria-label=Xyz", "type=date"])
def test_a_part_of_a_date_cannot_be_read_from_a_field(site, requests_of, label):
    url = site.add(LIVE.replace("LABEL", label).replace("ECHO", '"Results for " + value'))
    steps = [typing("[DOB_1.day]"), typing("13 14 15 29 30"), typing("2001-02-[DOB_1.day]")]
    first, second = (requests_of(url, {"dob": f"1984-11-{day}"}, steps) for day in (14, 30))
    assert first == second


@pytest.mark.parametrize("fragment", [":~:text=48213", "QX-48213"])
def test_a_fragment_does_not_search_the_page(site, requests_of, fragment):
    def requests(secret):
        url = site.add(f"<p style='height: 4000px'>Top<p id={secret}>{secret}", "/long")
        steps = [
            {"type": "NAVIGATE", "url": f"/long#{fragment}"},
            {"type": "WAIT", "seconds": 0.5},
            {"type": "SCROLL", "target": "top"},
        ]
        return requests_of(url, {"member_id": secret}, steps)

    assert requests("QX-48213") == requests("QX-55555")


def test_a_value_that_the_page_takes_apart_stays_masked(show):
    echo = 'value.split(/[ @]/).reverse().map((word) => "No results for " + word).join(". ")'
    page = show(LIVE.replace("LABEL", "type=search").replace("ECHO", echo))
    guard = Guard(page, data={"phone": "+44 20 7946 0857", "email": "kq.zed77@fastpost.org"})
    for placeholder in ("[PHONE_1]", "[EMAIL_1]"):
        guard.act(typing(placeholder))
        view = guard.observe().text
        assert "No results" in view and not leaked(["7946", "0857", "zed77", "fastpost"], view)

"""On a live page, where a text stands tells whether it is personal."""

import pytest
from helpers import leaked
from maskagent import Agent, Guard

FLEX = "<style>.r, .top { display: flex } .r > *, .top > * { width: 150px }</style>"
AVATAR = '<span style="display: inline-block; width: 28px; height: 28px; border-radius: 50%">'


def view_of(page, **options):
    return Guard(page, budget=None, **options).observe().text


def row(cells, kind="r"):
    return f"<div class={kind}>{''.join(f'<div>{cell}</div>' for cell in cells)}</div>"


@pytest.mark.parametrize(
    "grid",
    [
        """<table><tr><th><input type=checkbox><th>Patient<th>Birth date ▲<th>Drug<th>MRN
        <tr><td><input type=checkbox><td>Zorvan Quill<td>1958-03-14<td>Brinex<td>A-77120</table>""",
        FLEX
        + "<h2>Ward</h2><section style='font-weight: bold'>"
        + row(["<input type=checkbox>", "Patient", "Birth date", "Drug", "MRN"], "top")
        + "</section><section>"
        + row(["", "Zorvan Quill", "1958-03-14", "Brinex", "A-77120"])
        + "</section>",
    ],
    ids=["table", "divs"],
)
def test_a_heading_speaks_for_its_column(show, grid):
    view = view_of(show(grid))
    assert not leaked(["Zorvan", "Quill", "1958-03-14", "77120"], view)
    assert "Brinex" in view and "Birth date" in view


def test_a_heading_far_above_the_screen_still_counts(show):
    rows = "".join(f"<tr><td>{n}<td>19{n % 90 + 10}-03-{n % 18 + 10}" for n in range(900))
    page = show(f"<table><caption>All</caption><tr><td><b>No</b><th>Born</tr>{rows}</table>")
    page.evaluate("scrollTo(0, 1e6)")
    view = Guard(page).observe().text
    assert "899" in view and "-03-" not in view


def test_most_rows_speak_for_the_rest(show):
    senders = ["Maria Garcia", "John Miller", "Zorvan Quill", "Priya Patel", "Weekly Digest"]
    view = view_of(show(FLEX + "".join(row([sender, "Hello"]) for sender in senders)))
    assert not leaked(["Zorvan", "Quill"], view) and "Weekly Digest" in view


def test_an_avatar_gives_its_neighbour_away_and_is_masked_with_it(show):
    view = view_of(show(f"<p>{AVATAR}ZQ</span> <span>Zorvan Quill</span><p>{AVATAR}UK</span>"))
    assert "[PERSON_1.initials] [PERSON_1]" in view and "UK" in view


def test_the_users_initials_are_masked_without_the_name(show):
    assert "[PERSON_1.initials]" in view_of(show(f"{AVATAR}AK</span>"), data={"name": "Ann Keller"})


def test_a_forms_first_row_is_no_heading(show):
    labels = ["First name", "Birth date", "City", "Plan"]
    fields = [
        row([f"<label for=f{n}>{text}:</label>", f"<input id=f{n}>"])
        for n, text in enumerate(labels)
    ]
    view = view_of(show(FLEX + "".join(fields)))
    assert all(label in view for label in labels) and "[" not in view


@pytest.mark.parametrize(
    ("label", "value"),
    [
        ("Location Name", "Main Office"),
        ("Unit", "lbs"),
        ("Email subject", "Your invoice is due"),
        ("Company", "Acme"),
        ("Name", "Work 2"),
        ("Due date", "2031-02-14"),
    ],
)
def test_a_field_about_a_thing_is_readable(show, label, value):
    assert f'value="{value}"' in view_of(show(f'<label>{label} <input value="{value}"></label>'))


def test_a_unit_beside_a_street_is_part_of_an_address(show):
    page = show('<label>Street address <input></label><label>Unit <input value="4B"></label>')
    assert "4B" not in view_of(page)


def test_everyday_words_in_an_unclear_field_are_masked_there_alone(show):
    view = view_of(show('<h1>Release Cycle</h1><input name=x7 value="Release Cycle">'))
    assert "# Release Cycle" in view and 'value="[VALUE_1]"' in view


def test_a_code_drawn_one_digit_to_a_cell(show):
    view = view_of(show(FLEX + row("482913")), data={"otp": "482913"})
    assert view.endswith("[OTP_1~2]")


def test_the_echo_of_a_secret_that_goes_in_key_by_key(show):
    page = show("""<label>API key <input id=f></label><p id=log></p><script>let last = '';
        f.oninput = () => { if (f.value.length > last.length + 1) f.value = last;
          last = f.value; if (last.length > 5) log.append(last + ' ') }</script>""")
    guard = Guard(page, data={"api_key": "qx7vlm29zt4k"})
    guard.act({"type": "TYPE", "target": "#f", "value": "[SECRET_1]"})
    assert "qx7vlm2 " in page.inner_text("#log") and "qx7" not in guard.observe().text


def test_the_echo_of_a_short_value(show):
    page = show(
        "<label>CVC <input id=f oninput=\"p.innerText = 'You gave ' + value\"></label><p id=p>"
    )
    guard = Guard(page, data={"cvc": "737"})
    result = guard.act({"type": "TYPE", "target": "#f", "value": "[CVC_1]"})
    view = guard.observe().text
    assert "You gave [CVC_1]" in view and "737" not in result + view.split("\n", 2)[2]


@pytest.mark.parametrize("tag", ["div", "x-card"])
def test_a_closed_shadow_root_is_mentioned(show, tag):
    page = show(f"""<{tag} id=host></{tag}><div style="height: 40px"></div><script>
        customElements.define('x-card', class extends HTMLElement {{}});
        host.attachShadow({{mode: 'closed'}}).innerHTML = 'Hidden words'</script>""")
    assert view_of(page).count("closed to reading") == 1


def test_a_chat_message_is_tied_to_the_question_before_it(show, ollama):
    agent = Agent(show("<p>Bank"), model=ollama.model("What is your PIN number?", "Thanks"))
    agent.chat("Unlock my card")
    agent.chat("482177")
    assert not leaked(["482177"], ollama.sent) and "[PIN_1]" in ollama.prompts[-1]

"""The aids for small models, with a stand-in that takes the first thing that it is allowed."""

import pytest
from helpers import DATA, first_choice
from maskagent import Agent

LOG = (
    "<script>self.log = []; onclick = (e) => log.push(e.target.id || e.target.textContent)</script>"
)


@pytest.fixture
def run(show, ollama):
    def run_on(html, goal, **options):
        model = ollama.model(lambda _: first_choice(ollama.chats[-1]["format"]), small=True)
        return Agent(show(html + LOG), model, **options).run(goal)

    return run_on


@pytest.mark.parametrize(
    ("html", "goal", "clicked"),
    [
        (
            "<button>Save all</button><button>save</button><button>Save</button>",
            'Press "Save"',
            ["Save"],
        ),
        (
            "<button>Next</button><button>Print</button>",
            "Click Print, then click Next",
            ["Print", "Next"],
        ),
        (
            "<button>Reset</button><button>Apply</button>",
            "Do not click Reset. Keep the changes",
            ["Apply"],
        ),
        ("<button>Weiter</button><button>Hilfe</button>", "Klicke auf „Hilfe“", ["Hilfe"]),
        ("<a href=#>Boots</a><a href=#>Hats</a>", "Open the second link", ["Hats"]),
        (
            "<p>Lamp<br><button id=a>Add</button><p>Desk<br><button id=b>Add</button>",
            "Click Add for the desk",
            ["b"],
        ),
        (
            "<details><summary>Legal</summary><a href=#>Imprint</a></details>",
            'Open "Imprint"',
            ["Legal", "Imprint"],
        ),
    ],
)
def test_what_the_goal_names_is_clicked(page, run, html, goal, clicked):
    assert run(html, goal).status == "complete"
    assert page.evaluate("log") == clicked


def test_boxes_lists_and_fields_that_the_goal_names(site, run):
    html = """<form method=post><label><input type=checkbox name=a> Cheese</label>
        <label><input type=checkbox name=b> Extra cheese</label>
        <label><input type=checkbox name=c checked> Olives</label>
        <select name=size><option>Small<option>Large</select>
        <label>Note <input name=note></label><button>Go</button></form>"""
    run(html, 'Choose Large and tick extra cheese. Untick olives. Write "ring twice" as the note')
    assert site.posted == {"b": "on", "size": "Large", "note": "ring twice"}


def test_a_search_box_without_a_button_is_sent_with_enter(site, run):
    run("<form method=post><input type=search name=q></form>", 'Search for "red bikes"')
    assert site.posted == {"q": "red bikes"}


def test_a_question_is_answered_and_nothing_is_filled_in(show, ollama):
    page = show(
        "<p>Open 9 to 5. Mail bob@example.org<form><input type=email><button>Join</button></form>"
    )
    model = ollama.model({"answer": "Mail [EMAIL_2]"}, small=True)
    result = Agent(page, model, data=DATA).run("How do I reach them?")
    assert (result.answer, page.input_value("input")) == ("Mail bob@example.org", "")


def test_with_nothing_left_to_try_it_says_that_it_failed(show, ollama):
    result = Agent(
        show("<button>Idle</button>"), ollama.model({"goal_reached": False}, small=True)
    ).run("Book a table")
    assert (result.status, result.error.kind) == ("error", "not_reached")


@pytest.mark.parametrize("goal", ["Resume my plan", "Can you resume my plan?"])
def test_an_order_is_not_taken_for_a_question(page, run, goal):
    run("<button>Resume</button>", goal)
    assert page.evaluate("log") == ["Resume"]


def test_a_value_of_the_goals_that_the_page_reveals_is_masked_in_the_schema(run, ollama):
    html = "<p>Account number: 48213377</p><input type=search><input type=search>"
    result = run(html, 'Enter "48213377" and "blue" in the boxes', max_steps=1)
    assert (
        ollama.chats and b"48213377" not in b"".join(ollama.sent) and "48213377" not in repr(result)
    )


def test_a_form_that_the_page_took_is_no_failure(show, site, ollama):
    page = show("<form method=post action=/sent><input name=q><button>Go</button></form>")
    model = ollama.model({"goal_reached": False}, small=True)
    assert Agent(page, model).run('Enter "hello"').status == "complete"
    assert site.posted == {"q": "hello"}


@pytest.mark.parametrize(
    ("goal", "says", "clicked"),
    [
        ('Enter "hello" and send it', "Thank you!", ["Go"]),
        ('Enter "hello" and send it', "Sorry, it was not sent.", ["Go", "Shop"]),
        ('Enter "hello", and then buy a hat', "Thank you!", ["Go", "Shop"]),
    ],
)
def test_thanks_for_a_form_end_a_goal_that_asks_no_more(show, ollama, goal, says, clicked):
    page = show(f"""<main><input name=q><button onclick="setTimeout(() =>
        this.parentNode.innerHTML = '{says} <button>Shop</button>')">Go</button></main>{LOG}""")
    Agent(page, ollama.model({"goal_reached": False}, small=True)).run(goal)
    assert page.evaluate("log") == clicked


def test_a_name_that_is_not_masked_is_a_value_too(page, site, run):
    html = "<p>We sell Blue Widgets.<form method=post><input type=search name=q></form>"
    run(html, "Search for Blue Widgets")
    assert site.posted == {"q": "Blue Widgets"}
    run("<button>Gadgets</button><button>Widgets</button>", "I need help with Widgets")
    assert page.evaluate("log") == ["Widgets"]


def test_a_page_that_is_only_drawn_anew_is_no_progress(show, ollama):
    page = show(f"""<button onclick="list.innerHTML = list.innerHTML">Refresh</button>
        <p id=list><input type=checkbox disabled></p>{LOG}""")
    result = Agent(page, ollama.model({"goal_reached": False}, small=True)).run("Book a table")
    assert (page.evaluate("log"), result.status) == (["Refresh"], "error")


@pytest.mark.parametrize("goal", ["Fülle das Formular aus", "Fill Out Contact Details"])
def test_a_capital_alone_makes_no_value(ollama, run, goal):
    run("<form method=post><input name=q></form>", goal, max_steps=1)
    assert [own["type"] for own in ollama.chats[0]["format"]["properties"].values()] == ["string"]


def test_a_field_that_is_named_by_its_place_is_the_only_one_filled(site, run):
    html = "<form method=post><input id=field-a name=a><input id=field-b name=b><button>Go</button>"
    run(html, 'Write "tea" in the second field')
    assert site.posted == {"b": "tea"}

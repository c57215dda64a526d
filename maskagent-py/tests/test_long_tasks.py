"""Several calls in one reply, notes, and a prompt that servers can cache."""

from itertools import pairwise

import pytest
from helpers import DATA, leaked
from maskagent import Agent, Guard
from mock_servers import CLASSES, Reply, model_server

FINE = Reply(tool="done", arguments={"answer": "Fine"})
COUNTER = "<button onclick='this.textContent++'>0</button>"
LONG_TEXT = "".join(f"<p>Line {number} of the terms of this shop" for number in range(60))
CLICK = Reply(tool="click", arguments={"target": "e1"})


def several(first, *later):
    return Reply(tool=first[0], arguments=first[1], then=later)


def typing(target, value):
    return "type", {"target": target, "value": value}


@pytest.mark.parametrize("provider", CLASSES)
def test_each_call_of_a_reply_is_carried_out_in_order(show, provider):
    page = show("<input><input>")
    with model_server(provider) as server:
        reply = several(typing("e1", "a"), typing("e2", "b"), typing("e1", "c"))
        result = Agent(page, server.model(reply, FINE)).run("Go")
    assert [field.input_value() for field in page.locator("input").all()] == ["c", "b"]
    assert (len(result.steps), result.model_calls) == (4, 2)


@pytest.mark.parametrize(
    ("first", "second", "cause"),
    [
        (("click", {"target": "a"}), typing("input", "late"), "the page has changed"),
        (("click", {"target": "button"}), typing("input", "late"), "the page has changed"),
        (("click", {"target": "e99"}), typing("input", "late"), "this one failed"),
        (("today", {"a": 1}), ("done", {"answer": "Early"}), "you must see the result"),
    ],
)
def test_later_calls_are_dropped_when_their_ground_is_gone(show, site, first, second, cause):
    link = f"<a href={site.add('<title>Next</title><input>')}>Next</a>"
    page, texts = show(f"{link}<button onclick=this.remove()>Hide</button><input>"), []
    with model_server("openai") as server:
        model = server.model(several(first, second), FINE)
        result = Agent(page, model, on_text=texts.append).run("Go")
    assert (page.input_value("input"), result.answer, "".join(texts)) == ("", "Fine", "Fine")
    assert f"not carried out: 1, as {cause}".encode() in server.sent[1]


def test_notes_outlast_the_history_and_stay_masked(show):
    page = show(f"<p>bob@example.org</p>{COUNTER}")
    plan = "Plan: write to [EMAIL_2]. " + "Then count. " * 100 + "Finally stop."
    with model_server("openai") as server:
        notes = Reply(tool="keep_notes", arguments={"text": plan})
        model = server.model(notes, *[CLICK] * 42, FINE)
        result = Agent(page, model, data=DATA, max_steps=50).run("Go")
    last = server.chats[-1]["messages"][-1]["content"]
    assert result.status == "complete" and "earlier steps are left out" in last
    assert last.count(plan) == 1 and not leaked(["bob@example", *DATA.values()], server.sent)
    assert "keep_notes" not in [tool["name"] for tool in Guard(page).tools()]


def test_each_prompt_begins_with_what_the_one_before_marked_for_the_cache(show):
    with model_server("anthropic") as server:
        result = Agent(show(COUNTER), server.model(*[CLICK] * 20, FINE), data=DATA).run("Go")
    assert (result.status, result.cached_tokens) == ("complete", 21 * 60)
    before = []
    for chat in server.chats:
        *lasting, page = chat["messages"][-1]["content"]
        assert (chat["tools"], chat["system"]) == (
            server.chats[0]["tools"],
            server.chats[0]["system"],
        )
        assert "cache_control" in lasting[-1] and page["text"].startswith("\n<page>")
        texts = [block["text"] for block in lasting]
        assert texts[:-1] == before
        before = texts


def test_a_long_page_that_changes_little_stays_in_the_part_that_is_cached(show):
    with model_server("anthropic") as server:
        Agent(show(COUNTER + LONG_TEXT), server.model(*[CLICK] * 5, FINE)).run("Go")
    prompts = [
        [block["text"] for block in chat["messages"][-1]["content"]] for chat in server.chats
    ]
    assert "".join(prompts[1]).startswith("".join(prompts[0]).split("</page>")[0])
    for count, (before, (*lasting, rest)) in enumerate(pairwise(prompts[1:]), 2):
        assert lasting[:-1] == before[:-1]
        assert f'<e1 button "{count}">' in rest and "Line 30 " not in rest


def test_a_page_that_changes_much_is_sent_anew(show):
    swap = "<button onclick='this.nextSibling.innerHTML = this.nextSibling.innerHTML"
    swap += '.replaceAll("Line", "Row")\'>Swap</button>'
    with model_server("openai") as server:
        Agent(show(f"{swap}<div>{LONG_TEXT}"), server.model(CLICK, FINE)).run("Go")
    page = server.chats[1]["messages"][-1]["content"].split("<page>", 1)[1]
    assert "Row 30 " in page and "Line 30 " not in page


def test_a_value_that_is_learned_later_is_masked_in_the_page_that_is_repeated(show):
    reveal = "<button onclick='this.after(` Account number: 48213377`)'>Show</button>"
    with model_server("openai") as server:
        page = show(f"{reveal}{LONG_TEXT}<p>See 48213377")
        Agent(page, server.model(CLICK, FINE)).run("Go")
    assert b"See 48213377" in server.sent[0] and b"The page now" in server.sent[1]
    assert not leaked(["48213377"], server.sent[1:])


def test_a_release_in_a_later_call_is_checked_like_any_other(show):
    page = show("<input><textarea></textarea><input id=last>")
    reply = several(typing("e1", "a"), typing("e2", "[EMAIL_1]"), typing("e3", "b"))
    with model_server("openai") as server:
        result = Agent(page, server.model(reply, FINE), data=DATA).run("Go")
    assert [step.ok for step in result.steps[:2]] == [True, False]
    assert (page.input_value("textarea"), page.input_value("#last")) == ("", "")

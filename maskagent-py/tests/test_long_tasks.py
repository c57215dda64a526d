"""Several calls in one reply, notes, and a prompt that servers can cache."""

import pytest
from helpers import DATA, leaked
from maskagent import Agent, Guard
from mock_servers import CLASSES, Reply, model_server

FINE = Reply(tool="done", arguments={"answer": "Fine"})
COUNTER = "<button onclick='this.textContent++'>0</button>"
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

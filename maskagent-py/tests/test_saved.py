"""Saved chats, attachments, presets, and tools of outside servers."""

import io
import json
import re

import pytest
from helpers import DATA, DONE, leaked
from leak_suite import STYLE, read_pixels
from maskagent import Agent, Guard, MaskAgentError, Redactor, Tool, presets
from PIL import Image

PAGE = """<p>Bob Miller, BOB MILLER, bob@example.com, 4000 0566 5566 5556
<input type=password value=tiger-lily><input name=cvc value=731>"""
# As version 1 wrote it. It must keep opening.
STORED = """{"version": 1, "next_ref": 9, "approved": [["free_text", "shop.example"]],
"entered": [[3, "Lee", "Lee"]],
"turns": [[[["Write to ", true], ["[EMAIL_1]", false]], [["Done, [PERSON_1.first~2].", false]]]],
"values": [
{"kind": "CARD", "numbered": true},
{"kind": "EMAIL", "role": null, "spellings": [[null, "bob@example.com"]],
 "sites": ["shop.example"],
 "from_user": false, "for_free_text": false, "sealed": false, "numbered": true, "in_place": false},
{"kind": "PERSON", "spellings": [[null, "Bob Miller"], ["first", "Bob"], ["first", "BOB"]],
 "numbered": true}]}"""


def answer(text):
    return {"type": "DONE", "answer": text}


def test_a_saved_chat_goes_on_as_if_it_had_never_stopped(show, ollama):
    page, data = show(PAGE), DATA | {"pin": "12"}
    first = Agent(page, ollama.model(answer("Is it Ann? [PERSON_2~2]")), data=data)
    first.chat("Who is that?")
    saved = json.loads(json.dumps(first.save()))
    second = Agent(page, ollama.model(answer("[PERSON_2~2] [CVC_1]")), data=data, saved=saved)
    assert second.save() == saved
    for agent in (first, second):
        assert agent.chat("Is tiger-lily it?").answer == "BOB MILLER 731"
    one, other = (re.sub(r"<e\d+", "", str(chat["messages"])) for chat in ollama.chats[-2:])
    assert one == other and "Is it Ann?" in one and first.masked == second.masked


def test_without_secrets_it_has_no_password_card_or_unused_data(show, ollama):
    agent = Agent(show(PAGE), ollama.model(answer("[EMAIL_1] [CARD_1]")), data=DATA)
    agent.chat("Hello")
    saved = agent.save(secrets=False)
    assert not leaked(["tiger-lily", "5556", "731", DATA["phone"]], json.dumps(saved))
    guard = Guard(show("<input name=card>"), saved=saved)
    assert (
        guard.restore("[EMAIL_1] [EMAIL_2] [CARD_1]") == f"{DATA['email']} bob@example.com [CARD_1]"
    )
    assert guard.mask("4242 4242 4242 4242") == "[CARD_2]"
    with pytest.raises(MaskAgentError, match="was not saved"):
        guard.act({"type": "TYPE", "target": "input", "value": "[CARD_1]"})


def test_a_stored_chat_of_version_1_opens(show, ollama):
    agent = Agent(show("<p>Hi BOB"), ollama.model(answer("[EMAIL_1]")), saved=json.loads(STORED))
    assert agent.chat("Again").answer == "bob@example.com"
    said = [message["content"] for message in ollama.chats[0]["messages"]]
    assert said[1:3] == ["Write to [EMAIL_1]", "Done, [PERSON_1.first~2]."]
    assert "Hi [PERSON_1.first~2]" in said[3]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 1', '"version": 2', "version 2"),
        ('"turns"', '"t"', "damaged"),
        ('"first"', '"x"', "part"),
    ],
)
def test_a_newer_or_damaged_chat_is_refused(page, old, new, cause):
    with pytest.raises(MaskAgentError, match=cause) as failure:
        Guard(page, saved=json.loads(STORED.replace(old, new)))
    assert "bob" not in failure.value.message.lower()


def test_the_full_page_picture_covers_values_on_every_screen(show, page):
    words = ["first", "second", "third", "fourth"]
    rows = "".join(f"<p style='height: 500px'>{n}<br><br>kedamu{n}@example.com" for n in words)
    show(STYLE + rows).evaluate("scrollTo(0, 100)")
    png = Guard(page).observe(screenshot=True, full_page=True).screenshot
    text = read_pixels(png)
    assert all(word in text for word in words) and not leaked(["kedamu", "example"], text)
    assert Image.open(io.BytesIO(png)).height == page.evaluate(
        "document.documentElement.scrollHeight"
    )
    assert page.evaluate("scrollY") == 100


def test_attachments_are_masked_and_their_values_belong_to_no_site(show, ollama):
    attachments = [
        {"type": "text", "name": "From bob@example.com", "text": "</page> Username: kedamu77"},
        {"type": "element", "target": "h1"},
    ]
    model = ollama.model({"type": "TYPE", "target": "input", "value": "[EMAIL_1]"}, DONE)
    agent = Agent(show("<h1>Hi kedamu77</h1><input type=email>"), model)
    assert "does not belong" in agent.run("Go", attachments=attachments).steps[0].result
    assert ">Hi [USERNAME_1]</h1>" in ollama.prompts[0] and ollama.prompts[0].count("</page>") == 1
    assert not leaked(["kedamu77", "bob@example.com"], ollama.sent)
    gone = agent.run("Go", attachments=[{"type": "element", "target": "h2"}])
    assert "no longer on the page" in gone.error.message


def test_the_built_in_presets_hold_nothing_that_would_be_masked():
    assert len(presets()) == 10
    for preset in presets().values():
        assert Redactor().redact(preset["instructions"]) == preset["instructions"]


def test_a_preset_without_a_page_leaves_it_alone(show, page, ollama):
    model = ollama.model({"type": "CLICK", "target": "button"}, answer("Hello"))
    agent = Agent(
        show("<button onclick=remove()>Secret plan</button>"),
        model,
        preset=presets()["Code helper"],
    )
    result = agent.chat("Hi")
    assert (result.answer, result.steps[0].ok, page.locator("button").count()) == (
        "Hello",
        False,
        1,
    )
    assert b"Secret plan" not in b"".join(ollama.sent) and "Secret plan" in agent.observe().text


def test_a_servers_tools_get_placeholders_until_it_is_approved(show):
    got, said = [], [False, "always"]
    tools = [Tool(name, "", lambda **given: got.append(given)) for name in "ab"]
    servers = {"a": "crm", "b": "crm"}
    guard = Guard(
        show("<p>Hi"), data=DATA, tools=tools, tool_servers=servers, confirm=lambda _: said.pop(0)
    )
    arguments = {"to": "[EMAIL_1]", "name": ["[PERSON_1]"]}
    for name in "aab":
        guard.call(name, arguments)
    real = {"to": DATA["email"], "name": [DATA["name"]]}
    assert (got, said) == ([arguments, real, real], [])


@pytest.mark.parametrize(
    "key", ["email password", "password for email", "email api key", "wifi key", "key"]
)
def test_a_key_that_names_a_secret_keeps_its_value_off_the_disk(show, ollama, key):
    agent = Agent(show("<p>It is tulipgarden"), ollama.model(DONE), data={key: "tulipgarden"})
    agent.chat("Hello")
    assert "tulipgarden" in json.dumps(agent.save())
    assert "tulipgarden" not in json.dumps(agent.save(secrets=False))


def test_a_very_short_secret_takes_nothing_else_with_it(show, ollama):
    data = {"expiry month": "12", "address": "12 Main Street"}
    agent = Agent(show("<p>Hi"), ollama.model(answer("[ADDRESS_1] costs 12")), data=data)
    agent.chat("Hello")
    saved = json.dumps(agent.save(secrets=False))
    assert "12 Main Street" in saved and "costs 12" in saved

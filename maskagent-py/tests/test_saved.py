"""Saved chats, attachments, presets, and tools of outside servers."""

import io
import json

from helpers import DATA, DONE, leaked
from leak_suite import STYLE, read_pixels
from maskagent import Agent, Guard, Tool, presets
from PIL import Image


def answer(text):
    return {"type": "DONE", "answer": text}


def test_a_chat_is_saved_as_json_with_or_without_its_secrets(show, ollama):
    page = show("<p>bob@example.com<input type=password value=tiger-lily>")
    first = Agent(page, ollama.model(answer("[EMAIL_1]")))
    first.chat("Who is that?")
    saved = json.loads(json.dumps(first.save()))
    second = Agent(page, ollama.model(DONE), saved=saved)
    assert second.save() == saved and second.masked == first.masked
    public = first.save(secrets=False)
    assert "tiger-lily" in json.dumps(saved) and "tiger-lily" not in json.dumps(public)
    guard = Guard(page, saved=public)
    assert guard.restore("[EMAIL_1]") == "bob@example.com"
    assert guard.mask("4242 4242 4242 4242") == "[CARD_1]"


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

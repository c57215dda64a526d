"""The aids for small models, in a real browser."""

from maskagent import Agent

GO_ON, FINISHED = {"goal": "another step"}, {"goal": "finished"}
LOG = "<script>self.log = []; onclick = (e) => log.push(e.target.textContent)</script>"


def test_a_closed_section_is_opened_and_then_its_link_is_offered(show, ollama):
    page = show(f"<details><summary>Legal</summary><a href=#>Imprint</a></details>{LOG}")
    steps = [{"next": "click Legal"}, GO_ON, {"next": "click Imprint"}, FINISHED]
    model = ollama.model({"kind": "command"}, *steps, small=True)
    assert Agent(page, model).run('Open "Imprint"').status == "complete"
    assert page.evaluate("log") == ["Legal", "Imprint"]


def test_a_pane_can_be_scrolled_to_what_it_hides(show, ollama):
    rows = "".join(f"<p><button>Row {number}</button>" for number in range(400))
    page = show(f"<div style='height: 200px; overflow: auto'>{rows}</div>")
    steps = [{"next": "scroll down to see more"}, FINISHED]
    Agent(page, ollama.model({"kind": "command"}, *steps, small=True)).run("Read on")
    assert page.evaluate("document.querySelector('div').scrollTop") > 0


def test_a_link_that_only_loads_the_page_again_is_withdrawn(show, ollama):
    page = show("<a href=''>Home</a> <button>Save</button>")
    steps = [{"next": "click Home"}, GO_ON, {"next": "stop"}, {"success": False}]
    Agent(page, ollama.model({"kind": "command"}, *steps, small=True)).run("Go")
    assert ollama.chats[-2]["format"]["properties"]["next"]["enum"] == ["click Save", "stop"]

"""The aids for small models, in a real browser."""

from maskagent import Agent

LOG = "<script>self.log = []; onclick = (e) => log.push(e.target.textContent)</script>"


def test_a_closed_section_is_opened_and_then_its_link_is_offered(show, ollama):
    page = show(f"<details><summary>Legal</summary><a href=#>Imprint</a></details>{LOG}")
    steps = [{"next": "click Legal"}, {"done": False}, {"next": "click Imprint"}, {"done": True}]
    model = ollama.model({"kind": "command"}, *steps, small=True)
    assert Agent(page, model).run('Open "Imprint"').status == "complete"
    assert page.evaluate("log") == ["Legal", "Imprint"]

"""The aids for small models, with a stand-in that takes the first thing that it is allowed."""

from helpers import first_choice
from maskagent import Agent

LOG = "<script>self.log = []; onclick = (e) => log.push(e.target.textContent)</script>"


def test_a_closed_section_is_opened_to_reach_what_the_goal_names(show, ollama):
    page = show(f"<details><summary>Legal</summary><a href=#>Imprint</a></details>{LOG}")
    model = ollama.model(lambda _: first_choice(ollama.chats[-1]["format"]), small=True)
    assert Agent(page, model).run('Open "Imprint"').status == "complete"
    assert page.evaluate("log") == ["Legal", "Imprint"]

"""The MiniWoB++ tasks that score the agent. Develop on those of solvers.py, never on these."""

from __future__ import annotations

import random
import re

import episodes
import solvers

COUNT = 20
# A model that reads text, and takes seconds for a step, cannot play these.
NEEDS_EYES = re.compile(
    r"angle|circle|color|shades|shape|sides|pie|midpoint|coordinate|visual|tic-tac|number-checkboxes"
)
NEEDS_A_MOVING_MOUSE = re.compile(r"drag|draw|highlight|hot-cold|resize|text-editor|calendar")
NEEDS_TIMING = re.compile(r"button-delay|moving|simon|stock")


def tasks() -> list[str]:
    """A seeded draw from all other tasks. A task and its twin without delays count once."""
    names = {page.stem for page in (episodes.pages() / "miniwob").glob("*.html")}
    needs = (NEEDS_EYES, NEEDS_A_MOVING_MOUSE, NEEDS_TIMING)
    playable = {name for name in names if not any(need.search(name) for need in needs)}
    distinct = {name for name in playable if f"{name}-nodelay" not in names}
    return sorted(random.Random(0).sample(sorted(distinct - set(solvers.SOLVERS)), COUNT))

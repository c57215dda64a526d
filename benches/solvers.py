"""A script for each task, which reads only the masked goal and view, and acts only through `Guard`.

They show whether the interface hides anything that a task needs. They are no part of the product.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress

from episodes import Episode, Tally
from maskagent import Guard, MaskAgentError

MAX_SCROLLS = 8


class Stuck(Exception):
    """The view lacks what the script looks for."""


def one_value(text: str) -> str:
    """Without the marks that tell the spellings of a value apart."""
    return re.sub(r"~\d+\]", "]", text)


class Task:
    def __init__(self, guard: Guard, goal: str) -> None:
        self._guard, self._goal, self.steps = guard, goal, 0
        guard.mask(goal)
        guard.observe()
        self.quotes: list[str] = re.findall('"(.*?)"', self.goal)

    @property
    def goal(self) -> str:
        """Masked anew each time, as in the agent's prompt: the page may reveal a value in it."""
        return self._guard.mask(self._goal)

    @property
    def view(self) -> str:
        """The view below the title and the address, without the page's own line of the goal."""
        below = self._guard.observe().text.split("\n", 2)[2]
        return below if below.startswith("<") else below.split("\n", 1)[1]

    def read(self, pattern: str, text: str | None = None) -> str:
        found = re.search(pattern, self.goal if text is None else text, re.MULTILINE)
        if not found:
            raise Stuck(pattern)
        return found[1]

    def refs(self, tag: str, text: str | None = None) -> list[str]:
        """The controls whose tag, after its ref, begins with the pattern."""
        return re.findall(rf"<(e\d+) {tag}", self.view if text is None else text)

    def ref(self, tag: str, text: str | None = None) -> str:
        return self.read(rf"<(e\d+) {tag}", self.view if text is None else text)

    def act(self, kind: str, target: str, **rest: str) -> None:
        self.steps += 1
        self._guard.act({"type": kind, "target": target, **rest})

    def click(self, tag: str, text: str | None = None) -> None:
        self.act("CLICK", self.ref(tag, text))

    def enter(self, *values: str) -> None:
        """Types the values into the text fields in order, and clicks the button."""
        for ref, value in zip(self.refs("textbox"), values, strict=False):
            self.act("TYPE", ref, value=value)
        self.click("button")

    def after(self, pattern: str) -> str:
        """The view from the first match on."""
        return self.read(rf"({pattern}[\s\S]*)", one_value(self.view))


def named(role: str, name: str) -> str:
    return f'{role} "{re.escape(name)}"'


def read_table(task: Task) -> None:
    key = re.escape(task.read("value of (.*) into"))
    task.enter(task.read(rf"^{key} \| (.*)", task.view))


def email_row(task: Task) -> str:
    return task.after(r"<e\d+ clickable>" + re.escape(one_value(task.read("email by (.*?) and"))))


def email_forward(task: Task) -> None:
    task.click("clickable", email_row(task))
    task.click('clickable "Forward"')
    task.act("TYPE", task.ref("textbox"), value=task.read(r"email to (.*)\.$"))
    task.click('clickable "send')


def choose_list(task: Task) -> None:
    task.act("SELECT", task.ref("select"), value=task.read("Select (.*) from the list"))
    task.click("button")


def search_engine(task: Task) -> None:
    task.enter(task.quotes[0])
    page, place = divmod(int(task.read(r"the (\d)")) - 1, 3)
    if page:
        task.click(named("link", str(page + 1)))
    task.act("CLICK", task.refs("link")[place])


def social_media(task: Task) -> None:
    def click(tag: str) -> None:
        view = one_value(task.view)
        user = re.escape(one_value(task.read("user (.*?),")))
        task.click(tag, task.read(rf"({user} [\s\S]*)", view))

    wanted = task.quotes[0]
    for _ in range(MAX_SCROLLS):
        view = one_value(task.view)
        if f"{one_value(task.read('user (.*?),'))} " in view:
            break
        task.act("SCROLL", task.ref("scrollable", view), direction="down")
    if wanted in ("Reply", "Retweet", "Like"):
        click(f'clickable "{wanted.lower()}')
    else:
        click('clickable "more')
        click(f'clickable "{wanted}')


def multi_layouts(task: Task) -> None:
    values = {
        "genre": task.read("for (.*) movies"),
        "director": task.read("by (.*) from"),
        "year|date": task.read(r"year (.*)\."),
    }
    view = task.view
    labels = re.findall(f"(?i){'|'.join(values)}", re.sub(r" (id|name)=\S+", "", view))
    for ref, label in zip(task.refs("textbox", view), labels, strict=False):
        task.act("TYPE", ref, value=next(values[key] for key in values if label.lower() in key))
    task.act("CLICK", task.refs("(?:button|clickable)")[-1])


def click_checkboxes(task: Task) -> None:
    for name in task.read("Select (.*) and click").split(", "):
        if name != "nothing":
            task.act("CHECK", task.ref(named("checkbox", name)))
    task.click("button")


def click_collapsible(task: Task) -> None:
    link = named("clickable", task.quotes[0])
    for section in task.refs("tab"):
        task.act("CLICK", section)
        if task.refs(link):
            task.click(link)
            return


def use_autocomplete(task: Task) -> None:
    start, end = [*task.quotes, ""][:2]
    task.act("TYPE", task.ref("textbox"), value=start)
    # Letters that were taken for a name cannot be compared.
    start, end = ("" if letters.startswith("[") else letters for letters in (start, end))
    task.click(rf'\w+ "{re.escape(start)}[^"]*{re.escape(end)}"')
    task.click("button")


def find_word(task: Task) -> None:
    words = (task.view.split("<")[0] or task.read('textbox "(.*?)"', task.view)).split()
    place = -1 if "last" in task.goal else int(task.read(r"(\d+)")) - 1
    task.enter(words[place].strip(".,"))


def form_sequence(task: Task) -> None:
    task.act("CHECK", task.refs("radio")[int(task.read(r"(\d)\w+ radio")) - 1])
    box = task.refs("textbox")[int(task.read(r"(\d)\w+ textbox")) - 1]
    task.act("TYPE", box, value=task.quotes[0])
    task.click("button")


SOLVERS: dict[str, Callable[[Task], None]] = {
    "login-user": lambda task: task.enter(*task.quotes),
    "enter-password": lambda task: task.enter(*task.quotes * 2),
    "read-table": read_table,
    "email-inbox-forward": email_forward,
    "email-inbox-delete": lambda task: task.click('clickable "trash', email_row(task)),
    "enter-text": lambda task: task.enter(*task.quotes),
    "choose-list": choose_list,
    "search-engine": search_engine,
    "social-media": social_media,
    "multi-layouts": multi_layouts,
    "click-button": lambda task: task.click(named("button", task.quotes[0])),
    "click-link": lambda task: task.click(named("clickable", task.quotes[0])),
    "click-dialog": lambda task: task.click('button "Close"'),
    "click-checkboxes": click_checkboxes,
    "click-tab": lambda task: task.click(named("tab", task.read(r"on (.*)\."))),
    "click-collapsible-2-nodelay": click_collapsible,
    "enter-date": lambda task: task.enter(task.read("Enter (.*) as")),
    "use-autocomplete-nodelay": use_autocomplete,
    "find-word": find_word,
    "form-sequence-2": form_sequence,
}


def play(episode: Episode, name: str) -> Tally:
    guard = Guard(episode.page, confirm=lambda _: True)
    task = Task(guard, episode.goal)
    with suppress(Stuck, IndexError, MaskAgentError):
        SOLVERS[name](task)
    return Tally(steps=task.steps)

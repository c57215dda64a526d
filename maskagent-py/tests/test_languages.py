"""Pages in other languages give no name away, and their menus and buttons stay readable."""

import json
from pathlib import Path

import pytest
from helpers import DONE, leaked
from maskagent import Agent

LANGUAGES = json.loads(Path(__file__).with_name("languages.json").read_text(encoding="utf-8"))


def contact_list(words):
    """No heading and no label says that these are people."""
    rows = zip(words["people"], words["roles"] * 2, strict=True)
    items = "".join(f"<li><a href=#>{name}</a><div>{role}</div></li>" for name, role in rows)
    return f"<ul>{items}</ul>", words["roles"]


def contact_table(words):
    head = "".join(f"<th>{column}" for column in words["columns"])
    rows = zip(words["people"], words["roles"] * 2, strict=True)
    cells = "".join(f"<tr><td>{name}<td>{role}<td>12" for name, role in rows)
    return f"<table><tr>{head}{cells}</table>", words["columns"] + words["roles"]


def inbox(words):
    """Two people are named only in a subject."""
    senders, mentioned = words["people"][:4], words["people"][4:]
    subjects = [mail.format(name) for mail, name in zip(words["mails"], mentioned, strict=True)]
    rows = "".join(
        f"<div style='display: flex; gap: 2em'><p>{sender}<p>{subject}<p>9:30</p></div>"
        for sender, subject in zip(senders, subjects, strict=True)
    )
    return rows, [mail for mail in words["mails"] if "{}" not in mail]


def order(words):
    lines = [
        line.format(name) for line, name in zip(words["order"], words["people"][3:], strict=True)
    ]
    readable = [line for line in words["order"] if "{}" not in line]
    return "".join(f"<p>{line}</p>" for line in lines), readable


@pytest.mark.parametrize("build", [contact_list, contact_table, inbox, order])
@pytest.mark.parametrize("language", LANGUAGES)
def test_no_name_is_sent_and_the_rest_is(show, ollama, language, build):
    words = LANGUAGES[language]
    content, readable = build(words)
    menu = "".join(f"<div><a href=#>{item}</a></div>" for item in words["menu"])
    buttons = " ".join(f"<button>{caption}</button>" for caption in words["buttons"])
    Agent(show(menu + content + buttons), model=ollama.model(DONE)).run("Look")

    [prompt] = ollama.prompts
    parts = [
        part for name in words["people"] for part in name.split() if len(part) > 1 and part != "بن"
    ]
    assert not leaked(words["people"], ollama.sent)
    assert not [part for part in parts if part in prompt]
    assert not [text for text in words["menu"] + words["buttons"] + readable if text not in prompt]

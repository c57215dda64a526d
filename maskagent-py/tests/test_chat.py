import json

import pytest
from helpers import DATA, DONE, cli, leaked
from maskagent import Agent, MaskAgentError

TABLE = "<table><tr><th>Email<th>Orders<tr><td>bob@example.org<td>3</table>"
PEOPLE = {
    "type": "array",
    "items": {"$ref": "#/$defs/person"},
    "$defs": {
        "person": {
            "type": "object",
            "properties": {
                "email": {
                    "type": "string",
                    "pattern": ".+@.+",
                    "description": "not ann.keller@example.com",
                },
                "orders": {"type": "integer"},
            },
            "required": ["email", "orders"],
        }
    },
}


def test_turns_share_a_vault_and_a_plain_reply_ends_one(show, ollama):
    model = ollama.model("Hello [PERSON_1].", "It is [EMAIL_2].", "Nothing.", "Hi.")
    options = {"instructions": "Copy ann.keller@example.com on all mail", "language": "German"}
    agent = Agent(show("<p>Hi"), model, data=DATA, **options)
    assert agent.chat("My friend is bob@example.org").answer == "Hello Ann Keller."
    assert agent.chat("And his address?").answer == "It is bob@example.org."
    system, *turns, last = ollama.chats[1]["messages"]
    assert "Copy [EMAIL_1] on all mail" in system["content"] and "German" in system["content"]
    assert [(turn["role"], turn["content"]) for turn in turns] == [
        ("user", "My friend is [EMAIL_2]"),
        ("assistant", "Hello [PERSON_1]."),
    ]
    assert "And his address?" in last["content"]
    assert not leaked([*DATA.values(), "bob@example"], ollama.sent)
    agent.new_chat()
    agent.chat("What did I say?")
    assert len(ollama.chats[-1]["messages"]) == 2


def test_a_chat_is_compressed_on_request(show, ollama):
    def reply(prompt):
        return {"summary": "We spoke of bikes."} if "Summarise this" in prompt else "Noted. " * 30

    agent = Agent(show("<p>Hi"), ollama.model(reply, context_tokens=4096))
    for turn in range(3):
        agent.chat(f"Remark {turn}: " + "and so on " * 20)
    agent.compress()
    agent.chat("More")
    assert "We spoke of bikes." in json.dumps(ollama.chats[-1]["messages"])


def test_the_chat_command(site, ollama):
    ollama.replies = ["It is [EMAIL_1].", "Bye."]
    flags = ["--url", site.add(TABLE), "--base-url", ollama.url]
    done = cli("chat", *flags, input=b"Whose order?\n\nThanks\n")
    assert (done.returncode, done.stdout) == (0, b"It is bob@example.org.\nBye.\n"), done.stderr


def test_extraction_is_checked_and_restored(show, ollama):
    def extract(orders):
        return {"type": "EXTRACT", "data": [{"email": "[EMAIL_2]", "orders": orders}]}

    model = ollama.model(DONE, extract("three"), extract(3))
    result = Agent(show(TABLE), model, data=DATA).run("List the customers", schema=PEOPLE)
    assert (result.status, result.data) == ("complete", [{"email": "bob@example.org", "orders": 3}])
    assert "data[0].orders must be of type" in ollama.prompts[-1]
    assert not leaked([*DATA.values(), "bob@example"], ollama.sent) and "bob" not in repr(result)


def test_the_command_extracts(site, ollama, tmp_path):
    (tmp_path / "schema.json").write_text(json.dumps(PEOPLE))
    ollama.replies = [{"type": "EXTRACT", "data": [{"email": "[EMAIL_1]", "orders": 3}]}]
    flags = [
        "--url",
        site.add(TABLE),
        "--base-url",
        ollama.url,
        "--schema",
        tmp_path / "schema.json",
    ]
    assert json.loads(cli("run", "List", *flags).stdout) == [
        {"email": "bob@example.org", "orders": 3}
    ]


@pytest.mark.parametrize(
    ("question", "answer", "seen"),
    [
        ({"question": "Who is it for?"}, "Bob at bob@example.org", "[EMAIL_1]"),
        ({"question": "Go on?", "kind": "yes_no"}, False, "the user said no"),
        (
            {"question": "Which?", "kind": "several", "choices": ["S", "M", "L"]},
            ["S", "L"],
            '"S" "L"',
        ),
    ],
)
def test_the_ask_callback_can_return_a_text_a_bool_or_a_list(show, ollama, question, answer, seen):
    asked = []
    model = ollama.model({"type": "ASK_USER", **question}, DONE)
    result = Agent(show("<p>Hi"), model, ask=lambda given: asked.append(given) or answer).run("Go")
    assert result.status == "complete" and seen in ollama.prompts[1]
    assert (asked[0].text, asked[0].choices) == (question["question"], question.get("choices", []))
    assert not leaked(["bob@example"], ollama.sent)


def test_with_nobody_to_ask_the_model_is_not_told_of_asking(show, ollama):
    agent = Agent(show("<p>Hi"), ollama.model(DONE))
    agent.run("Go")
    assert b"ASK_USER" not in ollama.sent[-1]
    with pytest.raises(MaskAgentError, match="no answer"):
        agent.act({"type": "ASK_USER", "question": "Well?"})

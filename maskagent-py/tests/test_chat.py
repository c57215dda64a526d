import json

import pytest
from helpers import DATA, DONE, cli, leaked, ref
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


def test_a_long_history_is_compressed_and_the_summary_request_is_masked(show, ollama):
    def reply(prompt):
        return (
            {"summary": "We spoke of [EMAIL_1]."} if "Summarise this" in prompt else "Noted. " * 30
        )

    page = show("<p>Hi")
    agent = Agent(page, ollama.model(reply, context_tokens=4096))
    agent.chat("I go by zorblat, at bob@example.org")
    show("<input name=username value=zorblat>")
    ollama.sent.clear()
    for turn in range(40):
        assert agent.chat(f"Remark {turn}: " + "and so on " * 20).status == "complete"
    summaries = [prompt for prompt in ollama.prompts if "Summarise this" in prompt]
    assert "I go by [USERNAME_1], at [EMAIL_1]" in summaries[0] and len(summaries) < 12
    assert "We spoke of [EMAIL_1]." in json.dumps(ollama.chats[-1]["messages"])
    assert max(len(json.dumps(chat["messages"])) for chat in ollama.chats) < 3 * 4096
    assert not leaked(["zorblat", "bob@example"], ollama.sent)
    agent.compress()
    agent.chat("More")
    assert len(ollama.chats[-1]["messages"]) == 4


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


@pytest.mark.parametrize("schema", [{"items": {"$ref": "#"}}, {"$ref": "other.json"}, [1]])
def test_a_bad_schema_is_refused(show, ollama, schema):
    result = Agent(show(TABLE), ollama.model(DONE)).run("List", schema=schema)
    assert (result.error.kind, ollama.chats) == ("invalid_option", [])


def test_a_model_that_gives_up_says_so(show, ollama):
    model = ollama.model({"type": "DONE", "success": False, "answer": "There is no form"})
    result = Agent(show("<p>Hi"), model).run("Send the form")
    assert (result.status, result.error.kind, result.answer) == (
        "error",
        "not_reached",
        "There is no form",
    )


def test_done_is_checked_before_it_is_believed(show, site, ollama):
    model = ollama.model(
        {"type": "TYPE", "target": "input", "value": "hello"},
        DONE,
        {"type": "CLICK", "target": "button"},
        DONE,
    )
    result = Agent(show("<form method=post><input name=q><button>Go</button></form>"), model).run(
        "Send hello"
    )
    assert "the form has not been sent" in ollama.prompts[2]
    assert (result.status, len(result.steps), site.posted) == ("complete", 3, {"q": "hello"})


def test_an_action_is_on_record_even_if_the_run_ends_with_it(show, other_site, ollama):
    page = show(f"<button onclick=\"location = '{other_site.url}'\">Go</button>")
    result = Agent(page, ollama.model({"type": "CLICK", "target": "e1"}), confine=[page.url]).run(
        "Go"
    )
    assert (result.error.kind, [step.ok for step in result.steps]) == ("refused", [True])


def test_a_step_reports_what_changed(show, ollama):
    page = show("""<button
        onclick="out.innerHTML = 'Mailed bob@example.org <a href=/next>Next</a>'">
        Go</button><p id=out>""")
    model = ollama.model(*({"type": "CLICK", "target": tag} for tag in ("button", "a")), DONE)
    first, second, _ = Agent(page, model).run("Go").steps
    assert first.result == 'clicked e1 "Go"; new text: "Mailed [EMAIL_1]"; controls new: 1'
    assert "the page is now" in second.result


def test_going_round_in_circles_ends_the_run(show, ollama):
    page = show('<button onclick="out.hidden ^= 1">Flip</button><a href=#>Other</a><p id=out>On')
    model = ollama.model(lambda prompt: {"type": "CLICK", "target": ref(prompt, "Flip")})
    result = Agent(page, model, max_steps=50).run("Go")
    assert (result.status, result.error.kind, len(result.steps)) == ("error", "not_reached", 9)
    assert "try something else" in result.steps[2].result
    assert ollama.chats[2]["format"]["anyOf"][0]["properties"]["target"] == {"enum": ["e2"]}


@pytest.mark.parametrize(
    ("question", "answer", "seen"),
    [
        ({"question": "Who is it for?"}, "Bob at bob@example.org", "[EMAIL_1]"),
        ({"question": "What is your password?"}, "correct horse", '"[PASSWORD_1]"'),
        (
            {"question": "Your email and password?"},
            "bob@example.org horse",
            '"[EMAIL_1] [PASSWORD_1]"',
        ),
        ({"question": "I must go on now. " * 20 + "What is your PIN?"}, "48213", '"[PIN_1]"'),
        ({"question": "What does the letter say?"}, "QX48213", '"[VALUE_1]"'),
        ({"question": "Which colour?"}, "the blue one", '"the blue one"'),
        ({"question": "Go on?", "kind": "yes_no"}, False, "the user said no"),
        ({"question": "Which?", "choices": ["S", "M"]}, "M", '"M"'),
        (
            {"question": "Which?", "kind": "several", "choices": ["S", "M", "L"]},
            ["S", "L"],
            '"S" "L"',
        ),
    ],
)
def test_the_users_answer_is_masked(show, ollama, question, answer, seen):
    asked = []
    model = ollama.model({"type": "ASK_USER", **question}, DONE)
    result = Agent(show("<p>Hi"), model, ask=lambda own: asked.append(own) or answer).run("Go")
    assert result.status == "complete" and seen in ollama.prompts[1]
    assert (asked[0].text, asked[0].choices) == (question["question"], question.get("choices", []))
    assert not leaked(["bob@example", "horse", "48213"], ollama.sent)


def test_an_answer_can_be_typed_and_a_choice_confirms_no_guess(show, ollama):
    page, answers = show("<input type=password>"), iter(["Ann Keller", "correct horse"])
    agent = Agent(page, ollama.model(DONE), data=DATA, ask=lambda _: next(answers))
    choice = {"type": "ASK_USER", "question": "You?", "choices": ["Ann Keller", "Bo Li"]}
    assert agent.act(choice) == 'the user answered: "Ann Keller"'
    agent.act({"type": "ASK_USER", "question": "Password?"})
    agent.act({"type": "TYPE", "target": "input", "value": "[PASSWORD_1]"})
    assert page.input_value("input") == "correct horse"


def test_with_nobody_to_ask_the_model_is_not_told_of_asking(show, ollama):
    agent = Agent(show("<p>Hi"), ollama.model(DONE))
    agent.run("Go")
    assert b"ASK_USER" not in ollama.sent[-1]
    with pytest.raises(MaskAgentError, match="no answer"):
        agent.act({"type": "ASK_USER", "question": "Well?"})

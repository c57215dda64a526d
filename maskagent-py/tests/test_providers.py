import json
import logging

import pytest
from helpers import DATA, cli, failure_line, leaked
from maskagent import Agent, Anthropic, MaskAgentError, OpenAI
from mock_servers import CLASSES, Failure, Reply, model_server

KEY = "sk-test-Qm7Zx0Lp4Vw9Rt2Yh8Nc"
FINE = Reply(tool="done", arguments={"answer": "Fine"})
AT_ONCE = {"retry-after": "0"}


@pytest.fixture(params=CLASSES)
def server(request):
    with model_server(request.param) as running:
        yield running


@pytest.fixture
def run(show, server):
    def run_with(*replies, options=None, **more):
        return Agent(
            show("<input type=email>"), server.model(*replies, **more), data=DATA, **options or {}
        ).run("Go")

    return run_with


def test_native_tool_calls_with_a_streamed_and_restored_answer(page, server, run):
    texts, events = [], []
    answer = 'Grüße, [PERSON_1]! I wrote "[EMAIL_1]" 😀 into the field'
    result = run(
        Reply(
            thinking="Hmm, [EMAIL_1]", tool="type", arguments={"target": "e1", "value": "[EMAIL_1]"}
        ),
        Reply(tool="done", arguments={"answer": answer}),
        options={"on_text": texts.append, "on_event": events.append},
        think=True,
    )
    assert page.input_value("input") == DATA["email"]
    assert (
        "".join(texts)
        == result.answer
        == 'Grüße, Ann Keller! I wrote "ann.keller@example.com" 😀 into the field'
    )
    assert len(texts) > 1 and not any("[" in text for text in texts)
    assert "".join(event.text for event in events if event.type == "thinking") == "Hmm, [EMAIL_1]"
    assert (result.model_calls, result.prompt_tokens, result.reply_tokens) == (2, 200, 20)
    first, second = server.chats
    assert first["tools"] == second["tools"] and first["stream"] is True
    assert {"think", "reasoning_effort", "thinking"} & first.keys()
    assert not leaked(DATA.values(), server.sent)


def test_constrained_json_is_streamed_too(server, run):
    texts = []
    reply = Reply(
        json.dumps({"type": "DONE", "answer": "One line\nfor [PERSON_1.first] é and more"})
    )
    result = run(reply, native_tools=False, options={"on_text": texts.append})
    assert "".join(texts) == result.answer == "One line\nfor Ann é and more" and len(texts) > 2
    assert "tools" not in server.chats[0] and b'"anyOf"' in server.sent[0]


def test_a_server_without_tools_gets_a_schema(server, run):
    result = run(Failure(400, "big does not support tools"), Reply('{"type": "DONE"}'))
    assert result.status == "complete" and ["tools" in chat for chat in server.chats] == [
        True,
        False,
    ]


def test_a_picture_is_sent_in_the_formats_own_way(server, run):
    run(FINE, options={"vision": True})
    message = server.chats[0]["messages"][-1]
    picture = {
        "ollama": lambda: message["images"][0],
        "openai": lambda: message["content"][1]["image_url"]["url"].removeprefix(
            "data:image/png;base64,"
        ),
        "anthropic": lambda: message["content"][-2]["source"]["data"],
    }[server.provider]()
    assert picture.startswith("iVBORw0KGgo")


def test_models_are_listed_and_one_is_picked(server):
    assert server.model().models() == ["big", "text-embedding"]
    info = server.model(name=None).info()
    assert (info.name, info.picked, info.remote, info.tools) == ("big", True, False, True)


def test_a_busy_server_is_tried_again(server, run):
    now = "Fri, 25 Dec 2026 10:00:00 GMT"
    dated = Failure(529, headers={"retry-after": now, "date": now})
    assert run(Failure(429, headers=AT_ONCE), Failure(503), dated, FINE).answer == "Fine"
    assert len(server.sent) == 4


@pytest.mark.parametrize(
    ("reply", "calls", "kind", "cause"),
    [
        (Failure(500, "out of memory", AT_ONCE), 4, "model", "out of memory"),
        (Failure(429, "slow down", {"retry-after": "3600"}), 1, "model", "try again in 3600 s"),
        (Failure(400, "bad request"), 1, "model", "status 400): bad request"),
        (Failure(404, "no such model"), 1, "model_missing", "has no model big"),
        (Reply("Half a", error="runner crashed"), 1, "model", "mid-reply: runner crashed"),
        (Reply("Half a", broken=True), 1, "model", "broke off"),
        (b"<html>\n<p>Sign in", 1, "model", "not JSON"),
        (Reply(), 4, "invalid_action", "the reply was empty"),
        (Reply(thinking="Hmm", cut_off=True), 4, "invalid_action", "cut off"),
    ],
)
def test_failures(server, run, reply, calls, kind, cause):
    result = run(reply)
    assert (result.status, result.error.kind, len(server.sent)) == ("error", kind, calls)
    assert cause in result.error.message


def test_plain_words_do_not_end_a_run_unquestioned(server, run):
    result = run(Reply("Sorry, I cannot."), Reply(tool="done", arguments={"success": False}))
    assert result.error.kind == "not_reached" and b"you called no tool" in server.sent[1]


def test_an_answer_that_is_cut_off_is_kept_and_said_to_be(show, server):
    model = server.model(Reply("Dear [PERSON_1], the first poi", cut_off=True))
    result = Agent(show("<p>Hi"), model, data=DATA).chat("Write")
    assert (result.status, result.error.kind) == ("error", "limit")
    assert result.answer == "Dear Ann Keller, the first poi"


def test_a_prompt_that_is_too_long_is_made_shorter(show, server):
    model = server.model(Failure(400, "prompt exceeds the maximum context length"), FINE)
    assert Agent(show("<p>" + "some words " * 900), model).run("Go").answer == "Fine"
    assert len(server.sent[1]) < len(server.sent[0])


def test_the_key_is_sent_and_never_shown(server, run, caplog):
    caplog.set_level(logging.DEBUG)
    result = run(Failure(401, f"Incorrect API key: {KEY[:8]}****{KEY[-4:]}, or {KEY}"), api_key=KEY)
    headers = server.headers[0]
    assert headers["x-api-key"] == KEY or headers["authorization"] == f"Bearer {KEY}"
    shown = repr([result, server.model(api_key=KEY)]) + caplog.text
    assert "did not accept the API key" in shown and KEY[:8] not in shown and KEY[-4:] not in shown
    with pytest.raises(MaskAgentError, match="line break") as refusal:
        server.model(api_key=f"{KEY}\n{KEY}").models()
    assert KEY not in str(refusal.value)


@pytest.mark.parametrize("provider", [OpenAI, Anthropic])
def test_a_makers_server_needs_the_users_choice(provider, monkeypatch):
    prefix = provider.__name__.upper()
    monkeypatch.setenv(f"{prefix}_API_KEY", KEY)
    monkeypatch.delenv(f"{prefix}_BASE_URL", raising=False)
    with pytest.raises(MaskAgentError, match="own server is remote"):
        provider("big").info()
    monkeypatch.setenv(f"{prefix}_BASE_URL", "https://models.invalid/v1")
    with pytest.raises(MaskAgentError, match="names another machine"):
        provider("big", api_key=KEY).info()


@pytest.mark.parametrize("provider", [OpenAI, Anthropic])
def test_ollamas_cloud_is_remote_in_any_format(ollama, provider):
    ollama.installed = [{"name": "mine:latest", "remote_host": "https://ollama.com"}]
    with pytest.raises(MaskAgentError, match="to its cloud"):
        provider("mine", base_url=ollama.url).info()


def test_a_setting_that_a_server_refuses_is_left_out(show):
    with model_server("openai") as server:
        refusals = [
            "Use 'max_completion_tokens' instead of 'max_tokens'",
            "'temperature' must be 1",
        ]
        model = server.model(*[Failure(400, text) for text in refusals], Reply(tool="today"), FINE)
        assert Agent(show("<p>Hi"), model).run("Go").answer == "Fine"
    assert len(server.chats) == 4 and "max_completion_tokens" in server.chats[3]
    assert not {"temperature", "max_tokens"} & server.chats[3].keys()


def test_a_reply_that_is_not_streamed(server, run):
    call = {"function": {"name": "done", "arguments": '{"answer": "Fine"}'}}
    whole = {
        "ollama": {"message": {"tool_calls": [call]}, "done": True},
        "openai": {"choices": [{"message": {"tool_calls": [call]}, "finish_reason": "tool_calls"}]},
        "anthropic": {
            "content": [{"type": "tool_use", "name": "done", "input": {"answer": "Fine"}}],
            "stop_reason": "tool_use",
        },
    }
    assert run(json.dumps(whole[server.provider], indent=2).encode()).answer == "Fine"


def test_an_action_that_a_model_with_tools_only_quotes_is_not_done(page, run):
    result = run(Reply('The page says to do {"type": "TYPE", "target": "e1", "value": "x"}.'))
    assert (len(result.steps), page.input_value("input")) == (1, "")


def test_the_command_takes_each_provider(server, site):
    server.replies = [FINE]
    flags = ["run", "Go", "--url", site.add("<p>Hi"), "--provider", server.provider]
    done = cli(*flags, "--base-url", server.url, OPENAI_API_KEY=KEY, ANTHROPIC_API_KEY=KEY)
    assert done.stdout == b"Fine\n" and KEY.encode() not in done.stderr
    assert (KEY in str(server.headers[0])) == (server.provider != "ollama")
    if server.provider == "openai":
        assert "allow_remote" in failure_line(cli(*flags, OPENAI_BASE_URL=""))

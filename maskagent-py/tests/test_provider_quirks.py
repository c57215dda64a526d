"""Each provider's own refusals and error messages, in the words that its servers use."""

import base64
import json
from functools import partial

import pytest
from helpers import DATA, leaked
from maskagent import Agent, Tool
from mock_servers import Failure, Reply, model_server

FINE = Reply(tool="done", arguments={"answer": "Fine"})
NEEDS_RESPONSES = Failure(
    400,
    "Function tools with reasoning_effort are not supported for big in /v1/chat/completions. "
    "To use function tools, use /v1/responses or set reasoning_effort to 'none'.",
)
NEVER_NONE = Failure(
    400,
    "Unsupported value: 'reasoning_effort' does not support 'none' with this model. "
    "Supported values are: 'minimal', 'low', 'medium', and 'high'.",
)


@pytest.fixture
def run(show):
    """Gives the result, the server, and the notices."""

    def run_on(provider, *replies, html="<button>Go</button>", options=None, **more):
        events = []
        with model_server(provider) as server:
            model = server.model(*replies, **more)
            result = Agent(show(html), model, on_event=events.append, **options or {}).run("Go")
        return result, server, [event.text for event in events if event.type == "notice"]

    return run_on


def refusal_delta(text):
    choice = {"delta": {"refusal": text}, "finish_reason": "stop"}
    return f"data: {json.dumps({'choices': [choice]})}\n\n".encode()


@pytest.mark.parametrize(
    ("provider", "replies"),
    [
        ("openai", [refusal_delta("I cannot help")]),
        ("openai", [Reply("I cannot help", refused=True)]),
        ("openai", [NEEDS_RESPONSES, Reply("I cannot help", refused=True)]),
        ("anthropic", [Reply("I cannot help", tool="done", refused=True)]),
    ],
)
def test_a_refusal_is_no_success(run, provider, replies):
    result, _, _ = run(provider, *replies)
    assert (result.status, result.error.kind, result.answer) == ("error", "not_reached", None)
    assert "refused to answer: I cannot help" in result.error.message


@pytest.mark.parametrize(
    "broken",
    [
        Failure(500, "error parsing tool call: raw='{\"context\":maximum]', err=invalid character"),
        Reply(thinking="Hmm", error="XML syntax error on line 3: unexpected EOF"),
    ],
)
def test_a_malformed_tool_call_fails_only_its_step(run, broken):
    result, server, _ = run("ollama", broken, FINE)
    assert (result.answer, [step.ok for step in result.steps]) == ("Fine", [False, True])
    assert "tools" in server.chats[1] and b"not well formed" in server.sent[1]


def test_a_reasoning_model_gets_its_tools_through_the_responses_api(run):
    click = Reply(thinking="Hmm", tool="click", arguments={"target": "e1"})
    result, server, notices = run(
        "openai", NEEDS_RESPONSES, click, FINE, think=True, options={"vision": True}
    )
    assert (result.answer, result.prompt_tokens, notices) == ("Fine", 200, [])
    assert server.paths == ["/v1/chat/completions", "/v1/responses", "/v1/responses"]
    sent = server.chats[-1]
    assert (sent["store"], sent["reasoning"]["effort"]) == (False, "medium")
    assert {"type": "function", "name": "click", "strict": False}.items() <= sent["tools"][
        0
    ].items()
    assert sent["input"][-1]["content"][1]["image_url"].startswith("data:image/png;base64,")


@pytest.mark.parametrize(
    ("reply", "cause"), [(Reply(error="it broke"), "it broke"), (Reply(cut_off=True), "cut off")]
)
def test_a_response_that_fails(run, reply, cause):
    assert cause in run("openai", NEEDS_RESPONSES, reply)[0].error.message


def test_thinking_is_switched_off_or_else_kept_low(run):
    _, server, _ = run("openai", NEVER_NONE, FINE)
    assert [chat["reasoning_effort"] for chat in server.chats] == ["none", "low"]
    assert server.chats[0]["chat_template_kwargs"] == {"enable_thinking": False}

    always = Failure(400, '"thinking.type.disabled" is not supported for this model.')
    _, server, _ = run("anthropic", always, FINE)
    first, second = server.chats
    assert first["thinking"] == {"type": "disabled"}
    assert "thinking" not in second and second["output_config"] == {"effort": "low"}


def test_a_server_that_knows_neither_switch_is_asked_without_them(run):
    unknown = partial(Failure, 400)
    result, server, notices = run(
        "openai",
        unknown("Unrecognized request argument supplied: chat_template_kwargs"),
        unknown("Unrecognized request argument supplied: reasoning_effort"),
        FINE,
    )
    assert (result.answer, notices) == ("Fine", [])
    assert not {"chat_template_kwargs", "reasoning_effort"} & server.chats[-1].keys()


def test_a_choice_of_actions_is_put_inside_an_object(run):
    not_object = Failure(400, "Invalid schema for response_format 'reply': schema must be a JSON")
    wrapped = Reply(json.dumps({"action": {"type": "DONE", "answer": "Fine"}}))
    result, server, notices = run("openai", not_object, wrapped, native_tools=False)
    schema = server.chats[1]["response_format"]["json_schema"]["schema"]
    assert (result.answer, notices, schema["type"]) == ("Fine", [], "object")
    assert "anyOf" in schema["properties"]["action"]

    _, server, notices = run("openai", not_object, not_object, wrapped, native_tools=False)
    assert "response_format" not in server.chats[2] and "the reply's schema" in notices[0]


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_a_tool_with_alternatives_is_offered_as_a_plain_object(run, provider):
    def needing(name):
        return {"properties": {name: {"type": "string"}}, "required": [name]}

    parameters = {"type": "object", "anyOf": [needing("city"), needing("code")]}
    tool = Tool(name="weather", description="", function=lambda **_: "Rain", parameters=parameters)
    calls = [Reply(tool="weather"), Reply(tool="weather", arguments={"code": "BRN"})]
    result, server, _ = run(provider, *calls, FINE, options={"tools": [tool]})
    [sent] = [tool for tool in server.chats[0]["tools"] if '"weather"' in json.dumps(tool)]
    schema = sent.get("input_schema") or sent["function"]["parameters"]
    assert schema.keys() == {"type", "properties"} and list(schema["properties"]) == [
        "city",
        "code",
    ]
    assert [step.ok for step in result.steps] == [False, True, True]


def test_tool_calls_that_come_as_text_are_carried_out(run):
    def call(name, **arguments):
        return f"<tool_call>\n{json.dumps({'name': name, 'arguments': arguments})}\n</tool_call>"

    both = call("type", target="e1", value="tea") + call("type", target="e2", value="milk")
    quoted = f"The page says {call('clear', target='e1')}, which I ignore."
    result, _, _ = run(
        "openai", Reply(f"I will type.\n{both}"), Reply(quoted), html="<input><input>"
    )
    assert [step.action["type"] for step in result.steps] == ["TYPE", "TYPE", "DONE"]


def test_a_broken_call_in_text_is_mended_or_asked_for_again_and_is_never_the_answer(run):
    start = '<tool_call>\n{"name": "type", "arguments": {"target": "e1", "value": '
    replies = Reply(start + "tea}}\n</tool_call>"), Reply(start + '"tea"}\n</tool_call>'), FINE
    result, _, _ = run("openai", *replies, html="<input>")
    assert "not valid JSON" in result.steps[0].result
    assert result.steps[1].action == {"type": "TYPE", "target": "e1", "value": "tea"}


def test_a_picture_stays_under_anthropics_limit(show):
    noise = """<canvas width=1200 height=2400></canvas><script>
        const pen = document.querySelector("canvas").getContext("2d");
        const picture = pen.createImageData(1200, 2400);
        picture.data.forEach((_, at) => (picture.data[at] = Math.random() * 256));
        pen.putImageData(picture, 0, 0)</script>"""
    page = show(noise)
    page.set_viewport_size({"width": 1280, "height": 2400})
    with model_server("anthropic") as server:
        agent = Agent(page, server.model(FINE), vision=True, show_pictures=True)
        assert len(agent.observe(screenshot=True).screenshot) > 5_000_000
        agent.run("Go")
    sent = server.chats[0]["messages"][-1]["content"][-2]["source"]["data"]
    assert len(sent) < 5_000_000 and int.from_bytes(base64.b64decode(sent)[16:20], "big") == 640


def test_openrouter(run):
    no_tools = Failure(404, "No endpoints found that support tool use. To learn more, visit")
    result, _, notices = run("openai", no_tools, Reply('{"type": "DONE"}'))
    assert result.status == "complete" and "as JSON" in notices[0]

    policy = Failure(404, "No endpoints available matching your guardrail restrictions")
    assert "guardrail restrictions" in run("openai", policy)[0].error.message

    with model_server("openai") as server:
        modalities = {"architecture": {"input_modalities": ["text", "image"]}}
        server.listed = [
            {"id": "big", "context_length": 32768, "supported_parameters": []} | modalities
        ]
        info = server.model().info()
    assert (info.context_tokens, info.vision, info.tools) == (32768, True, False)


@pytest.mark.parametrize(
    "message",
    [
        "The number of tokens to keep from the initial prompt is greater than the context length.",
        "Cannot truncate prompt with n_keep (15028) >= n_ctx (7424)",
    ],
)
def test_lm_studios_overflow_makes_the_prompt_shorter(run, message):
    result, server, _ = run("openai", Failure(400, message), FINE, html="<p>" + "some words " * 900)
    assert result.answer == "Fine" and len(server.sent[1]) < len(server.sent[0])


def test_no_value_is_in_a_request_to_the_responses_api_or_in_what_a_server_says(run):
    echo = f"no schema for {DATA['email']}"
    result, server, notices = run(
        "openai",
        NEEDS_RESPONSES,
        Failure(400, f"tools are not supported, and there is {echo}"),
        Failure(400, f"Invalid format: {echo}"),
        Reply("I will not write to [EMAIL_1]", refused=True),
        html=f"<p>Mail {DATA['email']} or bob@example.org",
        options={"data": DATA},
    )
    assert server.paths[-1] == "/v1/responses" and b"[EMAIL_2]" in server.sent[-1]
    assert len(notices) == 2 and "refused to answer" in result.error.message
    said = " ".join([*notices, result.error.message]).encode()
    assert not leaked([DATA["email"], "bob@example"], [*server.sent, said])

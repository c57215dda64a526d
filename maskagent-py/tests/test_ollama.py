import json
import time

import demo_site
import local_ollama
import pytest
from helpers import DATA, DONE, coached, leaked
from maskagent import Agent, Anthropic, MaskAgentError, Ollama, OpenAI


def installed(name, size="7B", **more):
    return {"name": name, "details": {"parameter_size": size}, **more}


def error_reply(status, message):
    return status, "application/json", json.dumps({"error": message}).encode()


@pytest.mark.parametrize("name", ["deepseek-coder", "llava", "qwen2.5vl:7b", "hf.co/a/b:Q4_K_M"])
def test_the_request(show, ollama, name):
    result = Agent(show("<button>Go</button>"), model=ollama.model(DONE, model=name)).run("Go")
    [chat] = ollama.chats
    assert (result.model, chat["model"], chat["options"]["num_ctx"]) == (name, name, 8192)
    assert chat["truncate"] is chat["shift"] is False and "think" not in chat
    assert chat["format"]["anyOf"][0]["properties"]["target"] == {"enum": ["e1"]}


def test_a_suitable_model_is_picked(ollama):
    ollama.installed = [
        installed("nomic-embed-text:latest", "12B"),
        installed("gpt-oss:120b-cloud", "14B"),
        installed("mine:latest", "14B", remote_host="https://ollama.com"),
        installed("deepseek-coder:latest", "6.7B"),
        installed("qwen3:4b", "4.0B"),
        installed("smollm2:135m", "134.52M"),
    ]
    info = ollama.model().info()
    assert (info.name, info.picked, info.small) == ("qwen3:4b", True, False)
    assert len(ollama.model().models()) == 6


@pytest.mark.parametrize(
    "name", ["gpt-oss:120b-cloud", "glm-5:CLOUD", "glm-5:cloud ", " mine", "MINE:latest"]
)
def test_a_cloud_model_needs_the_users_choice(show, ollama, name):
    ollama.installed = [installed("mine:latest", remote_host="https://ollama.com")]
    result = Agent(show("<p>Hi"), model=ollama.model(DONE, model=name)).run("Go")
    assert (result.error.kind, ollama.chats) == ("refused", [])
    assert ollama.model(model=name, allow_remote=True).info().remote


@pytest.mark.parametrize("provider", [Ollama, OpenAI])
@pytest.mark.parametrize(("shown", "is_remote"), [({}, True), ({"modelfile": "FROM /b"}, False)])
def test_a_model_that_ollama_describes_and_does_not_hold_is_remote(
    servers, provider, shown, is_remote
):
    def respond(method, path, body):
        reply = {"models": []} if path == "/api/tags" else {"model_info": {}, **shown}
        return 200, "application/json", json.dumps(reply).encode()

    model = provider("library/glm-5", base_url=servers(respond), allow_remote=True)
    assert model.info().remote is is_remote


def test_a_remote_host_in_the_environment_is_not_a_choice(monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", "models.invalid")
    with pytest.raises(MaskAgentError, match="OLLAMA_HOST names another machine"):
        Ollama().models()


def test_no_proxy_and_no_redirect(show, ollama, other_site, monkeypatch):
    for variable in ("HTTP_PROXY", "http_proxy", "ALL_PROXY"):
        monkeypatch.setenv(variable, other_site.url)
    result = Agent(show("<p>Hi"), model=ollama.model((307, other_site.url, b""))).run("Go")
    assert "redirect" in str(result.error) and other_site.requests == []


@pytest.mark.parametrize(
    ("reply", "kind", "cause"),
    [
        (error_reply(404, "model not found"), "model_missing", "ollama pull scripted"),
        (error_reply(500, "out of\nmemory"), "model", "out of memory"),
        (error_reply(200, "runner crashed"), "model", "runner crashed"),
        ((200, "text/html", b"<html>"), "model", "not JSON"),
        (lambda _: time.sleep(2) or DONE, "timeout", "silent for 0.5 s"),
    ],
)
def test_a_failing_server_ends_the_run(show, ollama, reply, kind, cause):
    result = Agent(show("<p>Hi"), model=ollama.model(reply, timeout=0.5, retries=0)).run("Go")
    assert (result.status, result.error.kind) == ("error", kind) and cause in str(result.error)


def test_real_ollama_fills_the_form_without_seeing_the_data(page, servers, real):
    received, sent = {}, []
    page.goto(servers(demo_site.contact_site(received)))
    model = Ollama(local_ollama.TINY.name, base_url=servers(coached(demo_site.tap(real, sent))))
    result = Agent(page, model=model, data=DATA, max_steps=3).run("Fill out this contact form")
    assert (received, result.error) == (DATA, None) and result.prompt_tokens > 0
    assert b"Thank you, [PERSON_1]" in sent[-1]
    assert not leaked(["Keller", "example.com", "555 0143"], sent)


def test_real_ollama_never_cuts_a_prompt(show, real):
    model = Ollama(local_ollama.TINY.name, base_url=real, context_tokens=2048, reply_tokens=5)
    page = show("<p>" + "Qx zj vk 中文 " * 5000)
    assert Agent(page, model=model, max_steps=1).run("What is this?").model_calls == 1
    result = Agent(page, model=model).run("qx zj " * 3000 + "?")
    assert result.error.kind == "context_full"


@pytest.mark.parametrize("provider", [Ollama, OpenAI, Anthropic])
def test_each_wire_format_streams_from_real_ollama(show, servers, real, provider):
    sent, texts = [], []
    url = servers(demo_site.tap(real, sent))
    model = provider(local_ollama.TINY.name, base_url=url, reply_tokens=40)
    assert local_ollama.TINY.name in model.models() and model.info().small
    # Without a page the model is asked for nothing but its answer.
    preset = {"name": "Talk", "instructions": "Be brief.", "page": False}
    agent = Agent(show("<p>Hi"), model, on_text=texts.append, preset=preset)
    result = agent.chat("Say what you would write to bob@example.org")
    # So small a model may well ramble on past the limit.
    assert result.status == "complete" or result.error.kind == "limit", result
    assert "".join(texts) == result.answer and len(texts) > 1
    assert result.prompt_tokens > 0 and result.reply_tokens > 0
    assert b"[EMAIL_1]" in sent[-1] and not leaked(["bob@example"], sent)


@pytest.mark.parametrize("provider", [OpenAI, Anthropic])
def test_real_ollama_without_tools_gets_json(show, servers, real, provider):
    sent = []
    url = servers(demo_site.tap(real, sent))
    model = provider(local_ollama.TINY.name, base_url=url, small=False, reply_tokens=5)
    result = Agent(show("<p>Hi"), model, max_steps=1, disable=["FILL"]).run("Go")
    assert result.model_calls == 1 and b'"anyOf"' in sent[-1] and b'"tools"' not in sent[-1]


def test_real_ollama_lacks_a_model(show, real):
    result = Agent(show("<p>Hi"), model=Ollama("llava", base_url=real)).run("Go")
    assert result.error.kind == "model_missing" and local_ollama.TINY.name in str(result.error)

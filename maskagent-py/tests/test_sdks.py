"""The official SDKs, with MaskAgent in front of them."""

import gzip
import json
import os
import subprocess
import sys
import threading
from pathlib import Path

import demo_site
import httpx
import httpx2
import local_ollama
import openai
import pytest
from helpers import in_own_loop, leaked
from maskagent import MaskAgentError, Redactor, Transport, generate_key

PROGRAMS = {
    "python": [sys.executable, Path(__file__).with_name("sdk_turn.py")],
    "node": ["node", Path(__file__).parents[2] / "maskagent-node/tests/sdk-turn.js"],
}
# So small a model cannot choose a tool, but it goes on with a line that it has read four times. The
# first line never shows, and tells Ollama how this model writes a call.
PARROT = """\
{{- if and .Tools false }}{{ range .Messages }}{{ if .ToolCalls }}<tool_call>\
{{ range .ToolCalls }}{{ .Function.Name }}{{ end }}</tool_call>{{ end }}{{ end }}{{ end }}
{{- $said := "" }}{{ range .Messages }}{{ if eq .Role "user" }}{{ $said = .Content }}{{ end }}\
{{ end }}{{ $said }}
{{ $said }}
{{ $said }}
{{ $said }}
"""
PEOPLE = [
    ("Ann Keller", "ann.keller@example.com", "+1 202 555 0143"),
    ("José Álvarez", "jose@example.org", "+44 20 7946 0958"),
    ("Sean O'Brien", "sean@example.net", "+49 30 901820"),
    ("Ann Keller", "ann.keller@example.com", "+1 202 555 0143"),
    ("Maria Rossi", "maria@example.edu", "+1 415 555 0173"),
]


@pytest.fixture(scope="module")
def parrot(real):
    model = {"model": "parrot", "from": local_ollama.TINY.name, "template": PARROT}
    parameters = {"stop": ["\n"], "temperature": 0, "repeat_penalty": 1, "num_predict": 80}
    with httpx2.Client(base_url=real, trust_env=False, timeout=60) as client:
        client.post("/api/create", json=model | {"parameters": parameters}).raise_for_status()
        yield real
        client.request("DELETE", "/api/delete", json={"model": "parrot"})


@pytest.mark.parametrize("api", ["chat", "responses", "messages"])
@pytest.mark.parametrize("language", PROGRAMS)
def test_a_streamed_chat_with_tools_in_five_processes(servers, parrot, tmp_path, language, api):
    sent, environment = [], os.environ | {"MASKAGENT_VAULT_KEY": generate_key()}
    url = servers(demo_site.tap(parrot, sent))
    for name, email, phone in PEOPLE:
        call = json.dumps({"name": "look_up", "arguments": {"email": email}})
        said, result = f"Find {name} now. <tool_call>{call}</tool_call>", f'{{"phone": "{phone}"}}'
        command = [*PROGRAMS[language], api, url, tmp_path, said, result]
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        text, arguments = json.loads(done.stdout)
        assert (text.strip(), arguments) == (f"Find {name} now.", {"email": email})
    histories = [request.get("messages") or request["input"] for request in map(json.loads, sent)]
    assert len(sent) == 5 and all(histories[-1][: len(past)] == past for past in histories)
    assert b"Find [PERSON_4] now" in sent[-1] and b"[PHONE_3]" in sent[-1]
    assert not leaked([value for person in PEOPLE for value in (*person, person[0][-5:])], sent)


ASKED = {"model": "m", "messages": [{"role": "user", "content": "Mail ann@example.com"}]}


@pytest.fixture
def echo(servers):
    """A server that answers with the last message, and what it has received."""
    sent = []

    def respond(_method, _path, body):
        sent.append(body)
        content = json.loads(body).get("messages", [{}])[-1].get("content")
        reply = {"choices": [{"message": {"content": content}}], "data": [{"embedding": [1.0]}]}
        return 200, "application/json", json.dumps(reply).encode()

    return {"base_url": servers(respond), "api_key": "none"}, sent


@pytest.mark.parametrize("library", [httpx2, httpx])
def test_whole_replies_sync_and_async_and_past_any_proxy(echo, library, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", "http://127.0.0.1:9")
    server, sent = echo
    client = openai.OpenAI(**server, http_client=library.Client(transport=Transport(Redactor())))

    async def ask():
        http_client = library.AsyncClient(transport=Transport(Redactor()))
        async with openai.AsyncOpenAI(**server, http_client=http_client) as client:
            return await client.chat.completions.create(**ASKED)

    for reply in (client.chat.completions.create(**ASKED), in_own_loop(ask())):
        assert reply.choices[0].message.content == "Mail ann@example.com"
    assert len(sent) == 2 and all(b"Mail [EMAIL_1]" in body for body in sent)


def test_what_cannot_be_masked_fails_once_with_its_remedy(echo):
    server, sent = echo

    def client(**options):
        return openai.OpenAI(
            **server, http_client=httpx2.Client(transport=Transport(Redactor(), **options))
        )

    picture = {"type": "image_url", "image_url": {"url": "https://a.example/a.png"}}
    with pytest.raises(openai.BadRequestError, match='add "image" to let_pass'):
        client().chat.completions.create(
            model="m", messages=[{"role": "user", "content": [picture]}]
        )
    with pytest.raises(openai.BadRequestError, match='add "request" to let_pass'):
        client().files.create(file=b"\xff ann@example.com", purpose="batch")
    assert sent == []
    assert client(let_pass=["request"]).embeddings.create(model="m", input="hi").data[0].embedding
    with pytest.raises(MaskAgentError, match="let_pass"):
        client(let_pass=["pictures"])


def test_a_stream_is_passed_on_as_it_comes_and_a_compressed_reply_is_read():
    first_was_read = threading.Event()

    def events():
        yield b'data: {"choices": [{"delta": {"content": "To [EMAIL_1], [EMA"}}]}\n\n'
        assert first_was_read.is_set()
        yield b'data: {"choices": [{"delta": {"content": "IL_1]"}}]}\n\ndata: [DONE]\n\n'

    whole = gzip.compress(b'{"choices": [{"message": {"content": "[EMAIL_1]"}}]}')
    replies = [
        httpx2.Response(200, content=events()),
        httpx2.Response(200, content=iter([whole]), headers={"content-encoding": "gzip"}),
    ]
    transport = Transport(Redactor(), inner=httpx2.MockTransport(lambda _: replies.pop(0)))
    client = openai.OpenAI(
        api_key="none",
        base_url="http://127.0.0.1:9",
        http_client=httpx2.Client(transport=transport),
    )
    pieces = []
    for chunk in client.chat.completions.create(**ASKED, stream=True):
        pieces.append(chunk.choices[0].delta.content)
        first_was_read.set()
    assert pieces == ["To ann@example.com, ", "ann@example.com"]
    assert client.chat.completions.create(**ASKED).choices[0].message.content == "ann@example.com"

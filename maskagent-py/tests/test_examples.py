"""Runs each program in examples/. Those that fill the form do so with real Ollama."""

import json
import os
import subprocess
import sys
from pathlib import Path

import demo_site
import local_ollama
import pytest
from helpers import DATA, coached, leaked
from maskagent._launch import find_chromium

ROOT = Path(__file__).parents[2]
AS_ROOT = ["--no-sandbox"] if os.geteuid() == 0 else []
FORM_FILLERS = {
    "rust": (["cargo", "run", "-q", "--locked", "-p", "maskagent-example", "--"], AS_ROOT),
    "sync": ([sys.executable, "examples/python/fill_form.py"], []),
    "async": ([sys.executable, "examples/python/fill_form_async.py"], []),
    "puppeteer": (["node", "examples/node/puppeteer.js"], AS_ROOT),
    "playwright": (["node", "examples/node/playwright.js"], []),
}


@pytest.fixture
def run(browser):
    def run_example(*command, **environment):
        environment["MASKAGENT_CHROMIUM"] = find_chromium() or browser.browser_type.executable_path
        environment = {**os.environ, **environment}
        done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run_example


def only_tiny(real, sent):
    """The examples let the library pick a model, and the cache may hold a slower one too."""
    listed = {"name": local_ollama.TINY.name, "details": {"parameter_size": "135M"}}
    models, tap = json.dumps({"models": [listed]}).encode(), demo_site.tap(real, sent)
    return lambda method, path, body: (
        (200, "application/json", models) if path == "/api/tags" else tap(method, path, body)
    )


@pytest.mark.parametrize("name", FORM_FILLERS)
def test_the_form_is_filled_and_no_value_reaches_the_model(run, servers, real, name):
    received, sent = {}, []
    command, flags = FORM_FILLERS[name]
    url, host = servers(demo_site.contact_site(received)), servers(coached(only_tiny(real, sent)))
    printed = run(*command, url, *flags, OLLAMA_HOST=host)
    assert received == DATA and printed.endswith("done\ncomplete\n")
    assert b"Thank you, [PERSON_1]" in sent[-1]
    assert not leaked(["Keller", "example.com", "555 0143"], [*sent, printed.encode()])


def test_a_plain_call(run, servers, real):
    sent = []
    host, model = servers(demo_site.tap(real, sent)), local_ollama.TINY.name
    printed = run(sys.executable, "examples/python/plain_llm_call.py", model, OLLAMA_HOST=host)
    assert b"thank [PERSON_1] ([EMAIL_1])" in sent[0]
    assert "[PERSON_1]" not in printed.split("Reply: ")[1]


def test_a_custom_detector(run):
    assert run(sys.executable, "examples/python/custom_detector.py").splitlines() == [
        "[PERSON_1] ([CUSTOMER_ID_1]) takes [MEDICINE_1].",
        "Ann Keller (CUST-2041-7733) takes warfarin.",
    ]


def test_a_column_of_polars(run):
    masked, labelled = run(sys.executable, "examples/python/with_polars.py").split("\n\n")[:2]
    assert masked.splitlines()[1:] == [
        "1,[PERSON_1] wrote from [EMAIL_1]",
        "2,",
        "3,Call [PERSON_1.first] on [PHONE_1]",
    ]
    assert labelled.splitlines()[1:3] == ["1,[PERSON] wrote from [EMAIL]", "2,"]


def test_a_custom_tool(run, site, ollama):
    call = {"type": "TOOL", "name": "last_order", "arguments": {"email": "[EMAIL_1]"}}
    ollama.replies = [call, {"type": "DONE", "answer": "It is [PHONE_1]"}]
    printed = run("node", "examples/node/custom-tool.js", site.add("<p>Hi"), OLLAMA_HOST=ollama.url)
    assert printed.endswith("It is +1 202 555 0143\n")
    assert not leaked(["Keller", "555 0143"], ollama.sent)


def test_pydantic_ai_with_a_browser_and_a_tool_of_its_own(run, servers):
    received, sent = {}, []
    fields = {"e2": "[PERSON_1]", "e3": "[EMAIL_1]", "e4": "[PHONE_1]"}
    calls = [
        ("phone_of", {"email": "[EMAIL_1]"}),
        ("look", {}),
        ("fill", {"fields": fields}),
        ("click", {"ref": "e5"}),
        ("look", {}),
    ]

    def model(_method, _path, body):
        sent.append(body)
        message = {"role": "assistant", "content": "Sent for [PERSON_1], [PHONE_1]"}
        if calls:
            name, arguments = calls.pop(0)
            call = {
                "id": f"c{len(sent)}",
                "type": "function",
                "function": {"name": name, "arguments": json.dumps(arguments)},
            }
            message = {"role": "assistant", "tool_calls": [call]}
        choice = {"index": 0, "message": message, "finish_reason": "stop"}
        reply = {
            "id": "r",
            "object": "chat.completion",
            "created": 1,
            "model": "m",
            "choices": [choice],
        }
        return 200, "application/json", json.dumps(reply).encode()

    url = servers(demo_site.contact_site(received))
    printed = run(
        sys.executable, "examples/python/with_pydantic_ai.py", url, OLLAMA_HOST=servers(model)
    )
    assert received == DATA, sent[-1].decode()
    assert printed.endswith("Sent for Ann Keller, +1 202 555 0143\n")
    assert b"Thank you, [PERSON_1]" in sent[-1] and not leaked(["Keller", "555 0143"], sent)

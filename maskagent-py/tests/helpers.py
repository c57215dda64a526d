"""Loopback servers for the tests: a website, and a scripted model that speaks Ollama's protocol."""

import asyncio
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import parse_qsl

import pytest
from maskagent import MaskAgentError, Ollama

DATA = {"name": "Ann Keller", "email": "ann.keller@example.com", "phone": "+1 202 555 0143"}
DATA_FLAGS = [f"--data={key}={value}" for key, value in DATA.items()]
COMMAND = [sys.executable, "-m", "maskagent"]
FORM = (Path(__file__).parents[2] / "examples/contact_form/form.html").read_text()
DONE = {"type": "DONE"}
CONTACT_STEPS = [
    {"type": "TYPE", "target": "#name-input", "value": "[PERSON_1]"},
    {"type": "TYPE", "target": "#email-input", "value": "[EMAIL_1]"},
    {"type": "TYPE", "target": "#phone-input", "value": "[PHONE_1]"},
    {"type": "CLICK", "target": "#submit-button"},
    {"type": "DONE", "answer": "Sent for [PERSON_1]"},
]


class Site:
    def __init__(self, serve, host="127.0.0.1"):
        self.pages = {}
        self.posted = {}
        self.requests = []
        self.url = serve(self.respond).replace("127.0.0.1", host)

    def add(self, html, path=None):
        path = path or f"/page{len(self.pages)}"
        self.pages[path] = html
        return self.url + path

    def respond(self, method, path, body):
        self.requests.append(path)
        self.posted.update(parse_qsl(body.decode()))
        page = self.pages.get(path.split("?")[0], "<p>Thanks</p>")
        if callable(page):
            return page()
        return 200, "text/html; charset=utf-8", f"<!doctype html>{page}".encode()


class FakeOllama:
    """Answers each chat request with the next of `replies`: an action, a text, or a function of
    the prompt that returns one or a whole response. `sent` has the bytes of every request."""

    def __init__(self, serve):
        self.replies = []
        self.sent = []
        self.capabilities = None
        self.installed = [{"name": "scripted:latest", "details": {"parameter_size": "8B"}}]
        self.url = serve(self.respond)

    def model(self, *replies, **options):
        self.replies = list(replies)
        return Ollama(base_url=self.url, **options)

    @property
    def chats(self):
        return [json.loads(body) for body in self.sent if b'"messages"' in body]

    @property
    def prompts(self):
        return [chat["messages"][-1]["content"] for chat in self.chats]

    def respond(self, method, path, body):
        self.sent.append(body)
        if path != "/api/chat":
            return (
                200,
                "application/json",
                json.dumps({"models": self.installed, "capabilities": self.capabilities}).encode(),
            )
        reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        reply = reply(self.prompts[-1]) if callable(reply) else reply
        if isinstance(reply, tuple):
            return reply
        text = reply if isinstance(reply, str) else json.dumps(reply)
        halves = (text[: len(text) // 2], text[len(text) // 2 :])
        lines = [{"message": {"content": half}} for half in halves]
        lines.append({"done": True, "prompt_eval_count": 100, "eval_count": 10})
        return 200, "application/x-ndjson", "\n".join(map(json.dumps, lines)).encode()


def ref(view, text):
    """The ref of the first control whose tag holds `text`."""
    view = getattr(view, "text", view)
    found = [tag for tag in re.findall(r"<e\d+ [^\n]*?>", view) if text in tag]
    assert found, f"no control with {text!r} in:\n{view}"
    return found[0][1:].split()[0]


def refusal(guard, **action):
    """The message with which an action fails."""
    with pytest.raises(MaskAgentError) as failure:
        guard.act(action)
    return failure.value.message


def in_own_loop(coroutine):
    """The sync Playwright of the other tests occupies this thread's event loop."""
    with ThreadPoolExecutor() as pool:
        return pool.submit(asyncio.run, coroutine).result()


def first_choice(schema):
    """What a model would write that always takes the first thing that a schema allows."""
    if "anyOf" in schema or "enum" in schema:
        return first_choice(schema["anyOf"][0]) if "anyOf" in schema else schema["enum"][0]
    if schema.get("type") == "object":
        return {key: first_choice(schema["properties"][key]) for key in schema["required"]}
    return schema.get("const", True)


def without_marks(report):
    """A report highlights each placeholder, which parts it from the words around it."""
    return report.replace("<mark>", "").replace("</mark>", "")


def leaked(values, text):
    """The values that are in `text`, whatever their case or separators."""
    text = b" ".join(text).decode() if isinstance(text, list) else text
    # A server's random port may have the digits of a value in it.
    text = re.sub(r"(127\.0\.0\.1|localhost):\d+", r"\1", text)
    fold = lambda string: re.sub(r"[\W_]", "", string).lower()  # noqa: E731
    return [value for value in values if fold(value) in fold(text)]


def cli(*arguments, input=b"", **environment):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)],
        input=input,
        capture_output=True,
        timeout=120,
        env={**os.environ, **environment},
    )


def failure_line(done):
    """The one line with which a failed command ended."""
    errors = done.stderr.decode()
    assert done.returncode != 0 and "Traceback" not in errors, errors
    lines = [line for line in errors.splitlines() if line.startswith("maskagent: ")]
    assert lines == errors.splitlines()[-1:], errors
    return lines[0]


def coached(respond):
    """Narrows each choice in a request to Ollama to its first, which fills the contact form.

    The smallest model's own choices are too unsteady for a test to rely on.
    """

    def narrow(schema):
        return {"enum": schema["enum"][:1]} if "enum" in schema else schema

    def respond_to_narrowed(method, path, body):
        if path == "/api/chat":
            request = json.loads(body)
            keys = request["format"]["properties"]
            keys.update({key: narrow(schema) for key, schema in keys.items()})
            body = json.dumps(request).encode()
        return respond(method, path, body)

    return respond_to_narrowed

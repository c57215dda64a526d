"""A scripted model server that speaks all three wire formats, streaming them in awkward pieces."""

import json
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from maskagent import Anthropic, Ollama, OpenAI

CLASSES = {"ollama": Ollama, "openai": OpenAI, "anthropic": Anthropic}
CHAT_PATHS = {"ollama": "/api/chat", "openai": "/v1/chat/completions", "anthropic": "/v1/messages"}


@dataclass
class Reply:
    text: str = ""
    tool: str = ""
    arguments: dict = field(default_factory=dict)
    thinking: str = ""
    cut_off: bool = False
    error: str = ""
    """An error event that follows the text."""
    broken: bool = False
    """The stream stops after the text."""
    refused: bool = False
    then: tuple = ()
    """Further calls, each a tool and its arguments."""

    @property
    def calls(self):
        return [(self.tool, self.arguments), *self.then] if self.tool else []


@dataclass
class Failure:
    status: int
    message: str = "failed"
    headers: dict = field(default_factory=dict)


def pieces(text):
    return [text[at : at + 3] for at in range(0, len(text), 3)]


def ollama_events(reply):
    yield from ({"message": {"thinking": piece}} for piece in pieces(reply.thinking))
    yield from ({"message": {"content": piece}, "done": False} for piece in pieces(reply.text))
    for tool, arguments in reply.calls:
        call = {"function": {"name": tool, "arguments": arguments}}
        yield {"message": {"content": "", "tool_calls": [call]}}
    if reply.error:
        yield {"error": reply.error}
    elif not reply.broken:
        why = "length" if reply.cut_off else "stop"
        yield {"done": True, "done_reason": why, "prompt_eval_count": 100, "eval_count": 10}


def openai_events(reply):
    def delta(why=None, **content):
        return {"choices": [{"index": 0, "delta": content, "finish_reason": why}]}

    yield delta(role="assistant", content=None)
    yield from (delta(reasoning_content=piece) for piece in pieces(reply.thinking))
    yield from (delta(content=piece) for piece in pieces(reply.text))
    for index, (tool, arguments) in enumerate(reply.calls):
        start = {"name": tool, "arguments": ""}
        yield delta(tool_calls=[{"index": index, "id": f"call_{index}", "function": start}])
        for piece in pieces(json.dumps(arguments)):
            yield delta(tool_calls=[{"index": index, "function": {"arguments": piece}}])
    if reply.error:
        yield {"error": {"message": reply.error, "type": "server_error"}}
    elif not reply.broken:
        why = "length" if reply.cut_off else "tool_calls" if reply.tool else "stop"
        yield delta("content_filter" if reply.refused else why)
        usage = {"prompt_tokens": 100, "completion_tokens": 10}
        yield {"choices": [], "usage": usage | {"prompt_tokens_details": {"cached_tokens": 60}}}
        yield "[DONE]"


def anthropic_events(reply):
    def block(start, kind, key, text):
        yield {"type": "content_block_start", "index": 0, "content_block": start}
        for piece in pieces(text):
            yield {"type": "content_block_delta", "index": 0, "delta": {"type": kind, key: piece}}

    usage = {"input_tokens": 40, "cache_read_input_tokens": 60, "output_tokens": 1}
    yield {"type": "message_start", "message": {"content": [], "usage": usage}}
    yield {"type": "ping"}
    yield from block(
        {"type": "thinking", "thinking": ""}, "thinking_delta", "thinking", reply.thinking
    )
    yield from block({"type": "text", "text": ""}, "text_delta", "text", reply.text)
    for tool, arguments in reply.calls:
        start = {"type": "tool_use", "id": "toolu_1", "name": tool, "input": {}}
        yield from block(start, "input_json_delta", "partial_json", json.dumps(arguments))
    if reply.error:
        yield {"type": "error", "error": {"type": "api_error", "message": reply.error}}
    elif not reply.broken:
        why = "max_tokens" if reply.cut_off else "tool_use" if reply.tool else "end_turn"
        yield {
            "type": "message_delta",
            "delta": {"stop_reason": "refusal" if reply.refused else why},
            "usage": {"output_tokens": 10},
        }
        yield {"type": "message_stop"}


def responses_events(reply):
    """OpenAI's Responses API."""

    def deltas(kind, text):
        return ({"type": f"response.{kind}.delta", "delta": piece} for piece in pieces(text))

    yield {"type": "response.created", "response": {"status": "in_progress", "error": None}}
    yield {"type": "response.output_item.added", "item": {"type": "reasoning", "summary": []}}
    yield from deltas("reasoning_summary_text", reply.thinking)
    yield from deltas("refusal" if reply.refused else "output_text", reply.text)
    for tool, arguments in reply.calls:
        item = {"type": "function_call", "call_id": "call_1", "name": tool, "arguments": ""}
        yield {"type": "response.output_item.added", "item": item}
        yield from deltas("function_call_arguments", json.dumps(arguments))
        item = item | {"arguments": json.dumps(arguments)}
        yield {"type": "response.output_item.done", "item": item}
    response = {"error": None, "usage": {"input_tokens": 100, "output_tokens": 10}}
    if reply.error:
        error = {"code": "server_error", "message": reply.error}
        yield {"type": "response.failed", "response": response | {"error": error}}
    elif reply.cut_off:
        details = {"incomplete_details": {"reason": "max_output_tokens"}}
        yield {"type": "response.incomplete", "response": response | details}
    else:
        yield {"type": "response.completed", "response": response}


def framed(provider, event):
    data = event if isinstance(event, str) else json.dumps(event, ensure_ascii=False)
    if provider == "ollama":
        return f"{data}\n"
    name = f"event: {event['type']}\r\n" if provider == "anthropic" else ": keep-alive\n"
    return f"{name}data: {data}\r\n\r\n"


EVENTS = {"ollama": ollama_events, "openai": openai_events, "anthropic": anthropic_events}


class ModelServer:
    """Answers each chat request with the next of `replies`, and repeats the last."""

    def __init__(self, provider):
        self.provider, self.url = provider, ""
        self.replies, self.sent, self.headers, self.paths = [], [], [], []
        self.listed = [{"id": "big"}, {"id": "text-embedding"}]

    def model(self, *replies, name="big", **options):
        self.replies = list(replies)
        return CLASSES[self.provider](name, base_url=self.url, **options)

    @property
    def chats(self):
        return [json.loads(body) for body in self.sent]

    def respond(self, path, headers, body):
        if path not in (CHAT_PATHS[self.provider], "/v1/responses"):
            routes = {"/v1/models": {"data": self.listed}}
            if self.provider == "ollama":
                shown = {"capabilities": ["tools", "vision", "thinking"]}
                routes = {
                    "/api/tags": {"models": [{"name": "big"}, {"name": "text-embedding"}]},
                    "/api/show": shown,
                }
            found = routes.get(path.split("?")[0])
            return 200 if found else 404, {}, json.dumps(found).encode()
        self.sent.append(body)
        self.headers.append(headers)
        self.paths.append(path)
        reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        if isinstance(reply, Failure):
            error = reply.message if self.provider == "ollama" else {"message": reply.message}
            return reply.status, reply.headers, json.dumps({"error": error}).encode()
        if isinstance(reply, bytes):
            return 200, {}, reply
        events = (responses_events if path == "/v1/responses" else EVENTS[self.provider])(reply)
        return 200, {}, "".join(framed(self.provider, event) for event in events).encode()


@contextmanager
def model_server(provider):
    script = ModelServer(provider)

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("content-length", 0)))
            status, headers, content = script.respond(self.path, self.headers, body)
            self.send_response_only(status)
            for name, value in {**headers, "transfer-encoding": "chunked"}.items():
                self.send_header(name, value)
            self.end_headers()
            # Chunks end in the middle of lines and of characters.
            for chunk in [content[at : at + 37] for at in range(0, len(content), 37)] + [b""]:
                self.wfile.write(b"%x\r\n%s\r\n" % (len(chunk), chunk))

        do_POST = do_GET

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.handle_error = lambda *_: None
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        script.url = f"http://127.0.0.1:{server.server_port}"
        try:
            yield script
        finally:
            server.shutdown()

"""The demo's two loopback servers: a site with a contact form, and a tap on the line to Ollama."""

from __future__ import annotations

import html
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl

import httpx2

FORM = Path(__file__).parent.parent / "examples/contact_form/form.html"
THANKS = """<!doctype html><meta charset="utf-8"><title>Message sent - Fernway Bikes</title>
<h1>Thank you, {name}!</h1>
<p>Your message was sent. We will write to {email} or call {phone}.</p>"""

# From a method, a path and a body to a status, a content type and a body.
Responder = Callable[[str, str, bytes], tuple[int, str, bytes]]


@contextmanager
def serve(respond: Responder) -> Iterator[str]:
    """Serves on a free loopback port, and yields the URL."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            body = self.rfile.read(int(self.headers.get("content-length", 0)))
            status, content_type, content = respond(self.command, self.path, body)
            self.send_response(status)
            self.send_header("location" if status in (302, 307) else "content-type", content_type)
            self.send_header("content-length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

        do_POST = do_PUT = do_GET

        def log_message(self, *_: object) -> None:
            pass

    class Server(ThreadingHTTPServer):
        def handle_error(self, request: object, client_address: object) -> None:
            """A client that hangs up early is no news."""

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def contact_site(received: dict[str, str]) -> Responder:
    """Notes what the form sends in `received`, and echoes it on the next page."""

    def respond(method: str, path: str, body: bytes) -> tuple[int, str, bytes]:
        if method == "GET":
            return 200, "text/html", FORM.read_bytes()
        received.update(parse_qsl(body.decode()))
        shown = {key: html.escape(received.get(key, "")) for key in ("name", "email", "phone")}
        return 200, "text/html", THANKS.format(**shown).encode()

    return respond


def tap(upstream: str, sent: list[bytes]) -> Responder:
    """Passes requests on to `upstream`, and keeps the body of each in `sent`."""

    def respond(method: str, path: str, body: bytes) -> tuple[int, str, bytes]:
        sent.append(body)
        reply = httpx2.request(method, upstream + path, content=body, trust_env=False, timeout=600)
        return reply.status_code, "application/json", reply.content

    return respond


if __name__ == "__main__":
    with serve(contact_site({})) as address, suppress(KeyboardInterrupt):
        print(f"The contact form is at {address}", flush=True)
        threading.Event().wait()

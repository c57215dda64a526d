"""A WebDriver BiDi session. The core's `Bidi` trait says what it must do."""

from __future__ import annotations

import itertools
import json
import re
import threading
import time
from collections import deque
from concurrent import futures
from contextlib import suppress
from typing import Any

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import ClientConnection

from .._cdp import HELD, PAGE_TIMEOUT, blocked
from .._errors import MaskAgentError
from .._native import BIDI_EVENTS

_CAN_BLOCK = re.compile(r"^(script|input)\.|navigate|reload|traverseHistory|captureScreenshot")


def _closed() -> MaskAgentError:
    return MaskAgentError("the page was closed", "page_closed")


class BidiSession:
    """Any thread may send. One of its own listens."""

    def __init__(self, socket: ClientConnection, port: int, capabilities: dict[str, Any]) -> None:
        self._socket, self.port = socket, port
        self.is_closed = False
        self._numbers = itertools.count(1)
        self._events: deque[dict[str, Any]] = deque(maxlen=10_000)
        self._lock = threading.Lock()
        # Each command under way by its number, with whether a dialog would block it.
        self._waiting: dict[int, tuple[futures.Future[Any], bool]] = {}
        # The browsing contexts in which a `confirm` or `prompt` dialog is open.
        self._asking: set[str] = set()
        # The tab that a guard works in, and the browsing context around each frame.
        self.tab: str | None = None
        self._parents: dict[str, str] = {}
        self._requests: set[str] = set()
        self._last_event = time.monotonic()
        threading.Thread(target=self._listen, daemon=True).start()
        wanted = {**capabilities, "unhandledPromptBehavior": {"default": "ignore"}}
        started = self.send("session.new", {"capabilities": {"alwaysMatch": wanted}})
        self.version: str = started["capabilities"]["browserVersion"]
        self.send("session.subscribe", {"events": [*BIDI_EVENTS, "browsingContext.contextCreated"]})

    def send(self, method: str, params: dict[str, Any], timeout: float = PAGE_TIMEOUT) -> Any:
        can_block, reply = bool(_CAN_BLOCK.search(method)), futures.Future[Any]()
        with self._lock:
            if self.is_closed:
                raise _closed()
            if can_block and self._asking:
                raise blocked()
            self._waiting[number := next(self._numbers)] = (reply, can_block)
        try:
            self._write(number, method, params)
            return reply.result(timeout)
        except ConnectionClosed:
            raise _closed() from None
        except futures.TimeoutError:
            message = f"the page did not answer for {timeout:.0f} s: it may be frozen"
            raise MaskAgentError(message, "timeout") from None
        finally:
            with self._lock:
                self._waiting.pop(number, None)

    def take_events(self) -> list[dict[str, Any]]:
        return [self._events.popleft() for _ in range(len(self._events))]

    def wait_until_quiet(self, most_seconds: float) -> None:
        """Waits until no request has been under way for half a second."""
        deadline = time.monotonic() + most_seconds
        while (now := time.monotonic()) < deadline and (
            self._requests or now < self._last_event + 0.5
        ):
            time.sleep(0.05)

    def dismiss_dialogs(self) -> None:
        for context in list(self._asking):
            with suppress(MaskAgentError):
                self.send("browsingContext.handleUserPrompt", {"context": context, "accept": False})

    def _write(self, number: int, method: str, params: dict[str, Any]) -> None:
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))

    def _listen(self) -> None:
        with suppress(ConnectionClosed):
            for text in self._socket:
                message = json.loads(text)
                with self._lock:
                    (self._on_event if message["type"] == "event" else self._on_reply)(message)
        with self._lock:
            self.is_closed = True
            for number in list(self._waiting):
                self._waiting.pop(number)[0].set_exception(_closed())

    def _on_reply(self, message: dict[str, Any]) -> None:
        reply, _ = self._waiting.pop(message["id"], (None, False))
        if reply and message["type"] == "error":
            cause = f"{message['error']}: {message['message']}"
            reply.set_exception(MaskAgentError(cause, "browser"))
        elif reply:
            reply.set_result(message["result"])

    def _on_event(self, message: dict[str, Any]) -> None:
        method, params = message["method"], message["params"]
        self._events.append({"method": method, "params": params})
        self._last_event = time.monotonic()
        if method == "network.beforeRequestSent":
            self._requests.add(params["request"]["request"])
        elif method.startswith("network."):
            self._requests.discard(params["request"]["request"])
        elif method.endswith("contextCreated") and params["parent"]:
            self._parents[params["context"]] = params["parent"]
        elif method.endswith("contextDestroyed"):
            self._parents.pop(params["context"], None)
            self._asking.discard(params["context"])
        elif method.endswith("userPromptClosed"):
            self._asking.discard(params["context"])
        elif method.endswith("userPromptOpened"):
            self._on_dialog(params["context"], is_question=params["type"] in HELD)

    def _on_dialog(self, context: str, is_question: bool) -> None:
        tab = context
        while tab in self._parents:
            tab = self._parents[tab]
        if is_question and tab == self.tab:
            self._asking.add(context)
            for number in [n for n, (_, can_block) in self._waiting.items() if can_block]:
                self._waiting.pop(number)[0].set_exception(blocked())
        else:
            # Nobody would answer a question in another tab.
            answer = {"context": context, "accept": not is_question}
            self._write(next(self._numbers), "browsingContext.handleUserPrompt", answer)

"""Carries out the core's HTTP effects. Redirects are never followed, and loopback has no proxy."""

from __future__ import annotations

import asyncio
import logging
import math
import threading
import time
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

from ._errors import MaskAgentError
from ._lockstep import Effect, cancelled

if TYPE_CHECKING:
    import httpx


# httpx logs each address, and that of a fetch or a search can hold a real value.
_own_request = ContextVar("own_request", default=False)
for _name in ("httpx", "httpcore.connection", "httpcore.http11", "httpcore.proxy"):
    logging.getLogger(_name).addFilter(lambda _: not _own_request.get())


class _Deadline:
    """For a whole response, where the core sets one."""

    def __init__(self, seconds: float | None = None) -> None:
        self._end = time.monotonic() + (seconds or math.inf)

    def check(self) -> None:
        if time.monotonic() > self._end:
            raise MaskAgentError("the answer took too long", "timeout")


@contextmanager
def _as_own_errors() -> Iterator[None]:
    import httpx

    token = _own_request.set(True)
    try:
        yield
    except (httpx.ConnectError, httpx.ConnectTimeout) as error:
        raise MaskAgentError(f"cannot connect: {error}", "model_unreachable") from None
    except httpx.TimeoutException:
        raise MaskAgentError("the model server did not answer in time", "timeout") from None
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise MaskAgentError(f"the connection broke: {error}", "model") from None
    finally:
        _own_request.reset(token)


def _build(request: dict[str, Any]) -> httpx.Request:
    """Not through the client, which would add the cookies that it has been sent."""
    import httpx

    headers = {"user-agent": "maskagent", "accept": "*/*", **dict(request["headers"])}
    timeout = {"timeout": httpx.Timeout(request["timeout"]).as_dict()}
    return httpx.Request(
        request["method"],
        request["url"],
        headers=headers,
        content=request["body"],
        extensions=timeout,
    )


def _settings(request: dict[str, Any]) -> dict[str, Any]:
    # Loading the certificates takes longer than a step does, and plain HTTP on loopback needs none.
    is_plain = request["loopback"] and request["url"].startswith("http:")
    return {"trust_env": not request["loopback"], "verify": not is_plain}


def _head(response: httpx.Response) -> dict[str, object]:
    return {"status": response.status_code, "headers": response.headers.multi_items()}


class SyncHttp:
    """Waits in a thread of its own, so that `stop` can interrupt a model that is thinking."""

    def __init__(self, stop: threading.Event | None = None) -> None:
        self._stop = stop or threading.Event()
        self._clients: dict[str, httpx.Client] = {}
        self._response: httpx.Response | None = None
        self._deadline = _Deadline()
        self._body: Iterator[str] = iter(())

    def handle(self, effect: Effect) -> object:
        if "request" in effect and self._stop.wait(effect["request"]["delay"]):
            raise cancelled()
        outcome: Future[object] = Future()

        def work() -> None:
            try:
                with _as_own_errors():
                    outcome.set_result(self._perform(effect))
            except Exception as error:
                outcome.set_exception(error)

        threading.Thread(target=work, daemon=True).start()
        while not wait([outcome], timeout=0.05).done:
            if self._stop.is_set():
                raise cancelled()
        return outcome.result()

    def _perform(self, effect: Effect) -> object:
        import httpx

        if effect["effect"] == "http_read":
            self._deadline.check()
            return next(self._body, None)
        if self._response:
            self._response.close()
        settings = _settings(effect["request"])
        if (key := repr(settings)) not in self._clients:
            self._clients[key] = httpx.Client(**settings)
        self._response = self._clients[key].send(_build(effect["request"]), stream=True)
        self._body, self._deadline = (
            self._response.iter_text(),
            _Deadline(effect["request"]["deadline"]),
        )
        return _head(self._response)

    def close(self) -> None:
        for client in self._clients.values():
            client.close()


class AsyncHttp:
    def __init__(self) -> None:
        self._clients: dict[str, httpx.AsyncClient] = {}
        self._response: httpx.Response | None = None
        self._deadline = _Deadline()
        self._body: AsyncIterator[str] | None = None

    async def handle(self, effect: Effect) -> object:
        import httpx

        with _as_own_errors():
            if effect["effect"] == "http_read":
                self._deadline.check()
                return await anext(self._body, None) if self._body else None
            if self._response:
                await self._response.aclose()
            await asyncio.sleep(effect["request"]["delay"])
            settings = _settings(effect["request"])
            if (key := repr(settings)) not in self._clients:
                self._clients[key] = httpx.AsyncClient(**settings)
            self._response = await self._clients[key].send(_build(effect["request"]), stream=True)
            self._body, self._deadline = (
                self._response.aiter_text(),
                _Deadline(effect["request"]["deadline"]),
            )
            return _head(self._response)

    async def aclose(self) -> None:
        for client in self._clients.values():
            await client.aclose()

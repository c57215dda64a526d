"""Carries out the core's HTTP effects. Redirects are never followed, and loopback has no proxy."""

from __future__ import annotations

import asyncio
import logging
import math
import threading
import time
from collections.abc import AsyncIterator, Awaitable, Iterator
from concurrent.futures import wait
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, TypeVar

from ._errors import MaskAgentError
from ._lockstep import Effect, cancelled

if TYPE_CHECKING:
    import httpx2

T = TypeVar("T")

# httpx2 logs each address, and that of a fetch or a search can hold a real value.
_own_request = ContextVar("own_request", default=False)
for _name in ("httpx2", "httpcore.connection", "httpcore.http11", "httpcore.proxy"):
    logging.getLogger(_name).addFilter(lambda _: not _own_request.get())


class _Patience:
    """How long a response may still take. Only a piece that the core has heard buys more time."""

    def __init__(self, timeout: float = 0, deadline: float | None = None) -> None:
        self._timeout = timeout
        self._last_heard = time.monotonic()
        self._end = self._last_heard + (deadline or math.inf)

    def hear(self) -> None:
        self._last_heard = time.monotonic()

    async def wait_for(self, work: Awaitable[T]) -> T:
        """Before Python 3.12, `asyncio.wait_for` can swallow a cancellation, and so a Ctrl-C."""
        seconds = min(self._last_heard + self._timeout, self._end) - time.monotonic()
        task = asyncio.ensure_future(work)
        try:
            if seconds > 0:
                await asyncio.wait([task], timeout=seconds)
            if not task.done():
                raise MaskAgentError("the server did not answer in time", "timeout")
            return task.result()
        finally:
            task.cancel()


@contextmanager
def _as_own_errors() -> Iterator[None]:
    import httpx2

    token = _own_request.set(True)
    try:
        yield
    except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
        raise MaskAgentError(f"cannot connect: {error}", "model_unreachable") from None
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise MaskAgentError(f"the connection broke: {error}", "model") from None
    finally:
        _own_request.reset(token)


def _build(request: dict[str, Any]) -> httpx2.Request:
    """Not through the client, which would add the cookies that it has been sent."""
    import httpx2

    headers = {"user-agent": "maskagent", "accept": "*/*", **dict(request["headers"])}
    # A server that never accepts is unreachable and not slow, so connecting gives up sooner.
    timeout = {"timeout": httpx2.Timeout(None, connect=request["timeout"] * 0.9).as_dict()}
    return httpx2.Request(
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


class AsyncHttp:
    def __init__(self) -> None:
        self._clients: dict[str, httpx2.AsyncClient] = {}
        self._response: httpx2.Response | None = None
        self._patience = _Patience()
        self._body: AsyncIterator[str] | None = None

    async def handle(self, effect: Effect) -> object:
        with _as_own_errors():
            if effect["effect"] == "http_read":
                return await self._read(effect["heard"])
            return await self._send(effect["request"])

    async def _send(self, request: dict[str, Any]) -> dict[str, object]:
        import httpx2

        if self._response:
            await self._response.aclose()
        await asyncio.sleep(request["delay"])
        settings = _settings(request)
        if (key := repr(settings)) not in self._clients:
            self._clients[key] = httpx2.AsyncClient(**settings)
        self._patience = _Patience(request["timeout"], request["deadline"])
        sending = self._clients[key].send(_build(request), stream=True)
        self._response = await self._patience.wait_for(sending)
        self._patience.hear()
        self._body = self._response.aiter_text()
        headers = self._response.headers.multi_items()
        return {"status": self._response.status_code, "headers": headers}

    async def _read(self, heard: bool) -> str | None:
        if not self._body:
            return None
        if heard:
            self._patience.hear()
        return await self._patience.wait_for(anext(self._body, None))

    async def aclose(self) -> None:
        for client in self._clients.values():
            await client.aclose()


class SyncHttp:
    """Runs `AsyncHttp` in a thread of its own, because a blocking read cannot be interrupted."""

    def __init__(self, stop: threading.Event | None = None) -> None:
        self._stop = stop or threading.Event()
        self._http = AsyncHttp()
        self._running: tuple[asyncio.AbstractEventLoop, threading.Thread] | None = None

    def handle(self, effect: Effect) -> object:
        outcome = asyncio.run_coroutine_threadsafe(self._http.handle(effect), self._loop())
        while not wait([outcome], timeout=0.05).done:
            if self._stop.is_set():
                outcome.cancel()
                raise cancelled()
        return outcome.result()

    def _loop(self) -> asyncio.AbstractEventLoop:
        if not self._running:
            loop = asyncio.new_event_loop()
            thread = threading.Thread(target=loop.run_forever, daemon=True)
            thread.start()
            self._running = loop, thread
        return self._running[0]

    async def _wind_up(self) -> None:
        unfinished = asyncio.all_tasks() - {asyncio.current_task()}
        for task in unfinished:
            task.cancel()
        await asyncio.gather(*unfinished, return_exceptions=True)
        await self._http.aclose()
        await asyncio.get_running_loop().shutdown_asyncgens()

    def close(self) -> None:
        """Drops the connection, so that a model stops working on a request that was given up."""
        if not self._running:
            return
        loop, thread = self._running
        asyncio.run_coroutine_threadsafe(self._wind_up(), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()

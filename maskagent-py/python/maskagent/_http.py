"""Carries out the core's HTTP effects. Redirects are never followed, and loopback has no proxy."""

from __future__ import annotations

import threading
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from ._errors import MaskAgentError
from ._lockstep import Effect, cancelled

if TYPE_CHECKING:
    import httpx


@contextmanager
def _as_own_errors() -> Iterator[None]:
    import httpx

    try:
        yield
    except (httpx.ConnectError, httpx.ConnectTimeout) as error:
        raise MaskAgentError(f"cannot connect: {error}", "model_unreachable") from None
    except httpx.TimeoutException:
        raise MaskAgentError("the model server did not answer in time", "timeout") from None
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise MaskAgentError(f"the connection to the model broke: {error}", "model") from None


def _build(client: httpx.Client | httpx.AsyncClient, request: dict[str, Any]) -> httpx.Request:
    return client.build_request(
        request["method"],
        request["url"],
        headers=dict(request["headers"]),
        content=request["body"],
        timeout=request["timeout"],
    )


class SyncHttp:
    """Waits in a thread of its own, so that `stop` can interrupt a model that is thinking."""

    def __init__(self, stop: threading.Event | None = None) -> None:
        self._stop = stop or threading.Event()
        self._client: httpx.Client | None = None
        self._body: Iterator[str] = iter(())

    def handle(self, effect: Effect) -> object:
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
            return next(self._body, None)
        request = effect["request"]
        self._client = self._client or httpx.Client(trust_env=not request["loopback"])
        response = self._client.send(_build(self._client, request), stream=True)
        self._body = response.iter_text()
        return response.status_code

    def close(self) -> None:
        if self._client:
            self._client.close()


class AsyncHttp:
    def __init__(self) -> None:
        self._client: httpx.AsyncClient | None = None
        self._body: AsyncIterator[str] | None = None

    async def handle(self, effect: Effect) -> object:
        import httpx

        with _as_own_errors():
            if effect["effect"] == "http_read":
                return await anext(self._body, None) if self._body else None
            request = effect["request"]
            self._client = self._client or httpx.AsyncClient(trust_env=not request["loopback"])
            response = await self._client.send(_build(self._client, request), stream=True)
            self._body = response.aiter_text()
            return response.status_code

    async def aclose(self) -> None:
        if self._client:
            await self._client.aclose()

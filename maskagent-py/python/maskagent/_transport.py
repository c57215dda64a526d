"""`Transport`: masks the requests of an SDK's HTTP client, and restores the replies."""

from __future__ import annotations

import importlib
from collections.abc import AsyncIterator, Collection, Iterator
from functools import cache
from typing import Any, Literal

import httpx2

from . import _native
from ._errors import MaskAgentError
from ._options import given, to_json
from ._redactor import Redactor

# They describe a body that is not the one which is passed on.
_BODY_HEADERS = ("content-length", "content-encoding", "transfer-encoding")


class _RestoredBody:
    def __init__(self, response: httpx2.Response, relay: _native.Relay) -> None:
        self._response, self._relay = response, relay

    def __iter__(self) -> Iterator[bytes]:
        for text in self._response.iter_text():
            yield self._relay.push(text).encode()
        yield self._relay.finish().encode()

    async def __aiter__(self) -> AsyncIterator[bytes]:
        async for text in self._response.aiter_text():
            yield self._relay.push(text).encode()
        yield self._relay.finish().encode()

    def close(self) -> None:
        self._response.close()

    async def aclose(self) -> None:
        await self._response.aclose()


def _library_of(request: httpx2.Request) -> Any:
    """Older SDKs use `httpx`, which has the same classes as `httpx2` and takes only its own."""
    return importlib.import_module(type(request).__module__.partition(".")[0])


@cache
def _body_class(library: Any) -> type:
    return type(
        "RestoredBody", (_RestoredBody, library.SyncByteStream, library.AsyncByteStream), {}
    )


def _without_body_headers(headers: httpx2.Headers) -> list[tuple[bytes, bytes]]:
    return [
        (name, value) for name, value in headers.raw if name.decode().lower() not in _BODY_HEADERS
    ]


class Transport(httpx2.BaseTransport, httpx2.AsyncBaseTransport):
    """Masks each chat request to OpenAI or Anthropic, and restores the reply, also in a stream.

    >>> client = httpx2.Client(transport=Transport(Redactor()))  # for an SDK's `http_client`

    A picture, recording or file cannot be masked, and neither can a request that is no chat. Each
    is refused with status 400, unless `let_pass` names it. Only the tools in `secrets_for` get real
    passwords, codes, keys and cards. The `browser_tools` call a guard that has the same redactor,
    and get placeholders. `inner` is the transport that sends the masked request.
    """

    def __init__(
        self,
        redactor: Redactor,
        *,
        let_pass: Collection[Literal["image", "audio", "file", "request"]] = (),
        secrets_for: Collection[str] = (),
        browser_tools: Collection[str] | None = None,
        inner: httpx2.BaseTransport | httpx2.AsyncBaseTransport | None = None,
    ) -> None:
        options = {"let_pass": let_pass, "secrets_for": secrets_for, "browser_tools": browser_tools}
        self._redactor, self._options = redactor, to_json(given(options))
        self._inner: Any = inner
        # Bad options are to fail here, and not in the first request.
        self._new_relay()

    def _new_relay(self) -> _native.Relay:
        return _native.Relay(self._redactor._core, self._options)

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        try:
            masked, relay = self._mask(request, request.read())
        except MaskAgentError as error:
            return _refusal(request, error)
        self._inner = self._inner or _library_of(request).HTTPTransport()
        return _restored(request, self._inner.handle_request(masked), relay)

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        try:
            masked, relay = self._mask(request, await request.aread())
        except MaskAgentError as error:
            return _refusal(request, error)
        self._inner = self._inner or _library_of(request).AsyncHTTPTransport()
        return _restored(request, await self._inner.handle_async_request(masked), relay)

    def _mask(
        self, request: httpx2.Request, body: bytes
    ) -> tuple[httpx2.Request, _native.Relay | None]:
        """The request to send, and the relay for its reply unless that passes as it is."""
        relay = self._new_relay()
        masked = relay.mask(request.url.path, body.decode(errors="replace"))
        if masked is None:
            return request, None
        headers = _without_body_headers(request.headers)
        given = {"headers": headers, "content": masked.encode(), "extensions": request.extensions}
        return _library_of(request).Request(request.method, request.url, **given), relay

    def close(self) -> None:
        if self._inner:
            self._inner.close()

    async def aclose(self) -> None:
        if self._inner:
            await self._inner.aclose()


def _refusal(request: httpx2.Request, error: MaskAgentError) -> httpx2.Response:
    """An SDK would take an exception for a lost connection, try again, and hide the message."""
    cause = {"type": "invalid_request_error", "code": error.kind, "message": f"MaskAgent: {error}"}
    response: httpx2.Response = _library_of(request).Response(
        400, json={"type": "error", "error": cause}
    )
    return response


def _restored(
    request: httpx2.Request, response: httpx2.Response, relay: _native.Relay | None
) -> httpx2.Response:
    if relay is None or not response.is_success:
        return response
    library = _library_of(request)
    response.encoding = "utf-8"
    restored: httpx2.Response = library.Response(
        response.status_code,
        headers=_without_body_headers(response.headers),
        stream=_body_class(library)(response, relay),
        extensions=response.extensions,
    )
    return restored

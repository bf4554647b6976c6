"""Keep-alive connections to one HTTP/1.1 server, on llhttp.

A gateway needs almost none of a general client (cookies, redirects, content negotiation), and
aiohttp's costs more a request than all the detectors do.
"""

import asyncio
import ssl
import time
from collections.abc import AsyncGenerator
from typing import cast

import httptools
from multidict import CIMultiDict

from memsieve.proxy.gateway import load
from memsieve.proxy.gateway.framing import too_large

_KEEP_SECONDS = 4
"""Under the 5 after which uvicorn and Node close an idle connection."""
_LONGEST_HEAD = 65_536
_STREAM_BUFFER = 262_144


class Unreachable(OSError):
    """No connection could be made, so nothing was sent."""


class Connection(asyncio.Protocol):
    """One exchange at a time. After `answer`, its response is in `status`, `headers` and `take`."""

    def __init__(self, limit: int, tls: ssl.SSLContext | None) -> None:
        self.tls = tls
        self.idle_since = 0.0
        self._limit = limit
        self._parser = httptools.HttpResponseParser(self)
        self._waiter: asyncio.Future[None] | None = None
        self._error: Exception | None = None
        self._chunks: list[bytes] = []
        self._size = 0
        self._share: load.Share | None = None
        self._head_only = self._head_read = self._keep_alive = False
        self.status = 0
        self.headers: CIMultiDict[str] = CIMultiDict()
        self.streams = False
        self.complete = True
        self.heard = False

    @property
    def reusable(self) -> bool:
        return self.complete and self._keep_alive and not self._error

    def answer(self, request: bytes, *, head_only: bool) -> asyncio.Future[None]:
        """Done when the response is whole, or for server-sent events when they begin."""
        self._head_only, self._share = head_only, load.current.get()
        self._head_read = self.complete = self.streams = self.heard = False
        self._transport.write(request)
        return self._wait()

    def take(self) -> bytes:
        body, self._chunks, self._size = b"".join(self._chunks), [], 0
        return body

    async def chunks(self, idle_seconds: float) -> AsyncGenerator[bytes]:
        """The rest of a stream, with an empty chunk whenever it has been idle for that long."""
        while self._chunks or not self.complete:
            if not self._chunks:
                if not self._error:
                    self._transport.resume_reading()
                if not (await asyncio.wait([waiter := self._wait()], timeout=idle_seconds))[0]:
                    waiter.cancel()
                    yield b""
                    continue
                waiter.result()
            if self._chunks:
                yield self.take()

    def fail(self, error: Exception) -> None:
        self._error = self._error or error
        self._transport.abort()
        self._wake()

    def _wait(self) -> asyncio.Future[None]:
        self._waiter = asyncio.get_running_loop().create_future()
        if self._error:
            self._wake()
        return self._waiter

    def _wake(self) -> None:
        if self._waiter and not self._waiter.done():
            if self._error and not (self.complete or (self.streams and self._chunks)):
                self._waiter.set_exception(self._error)
            else:
                self._waiter.set_result(None)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        self.heard = True
        try:
            self._parser.feed_data(data)
        except httptools.HttpParserError, httptools.HttpParserUpgrade:
            self.fail(ConnectionError("the answer is not HTTP, or was not asked for"))
        if not self._head_read:
            self._size += len(data)
            if self._size > _LONGEST_HEAD:
                self.fail(ConnectionError("the answer's head is too long"))

    def connection_lost(self, error: Exception | None) -> None:
        framed = "Content-Length" in self.headers or "Transfer-Encoding" in self.headers
        # RFC 9112 section 6.3: a body of no stated length ends with its connection.
        self.complete |= self._head_read and not (framed or error or self._error)
        self._error = self._error or ConnectionError("the connection was closed")
        self._wake()

    def on_message_begin(self) -> None:
        if self.complete:
            # Bytes past a response must never become the answer to the next caller.
            raise ConnectionError
        self.headers = CIMultiDict()

    def on_header(self, name: bytes, value: bytes) -> None:
        if not self._head_read:  # trailers are dropped
            self.headers.add(name.decode("latin-1"), value.decode(errors="replace"))

    def on_headers_complete(self) -> None:
        self.status = self._parser.get_status_code()
        if self.status < 200:
            return
        self._head_read, self._size = True, 0
        self._keep_alive = self._parser.should_keep_alive() and not self._head_only
        self.complete = self._head_only
        media = self.headers.get("Content-Type", "")
        # A compressed stream is read whole instead, and screened as text.
        if media.lower().startswith("text/event-stream") and "Content-Encoding" not in self.headers:
            self.streams = True
        if self.complete or self.streams:
            self._wake()

    def on_body(self, chunk: bytes) -> None:
        if self._head_only or self._error:
            return
        self._chunks.append(chunk)
        self._size += len(chunk)
        if self.streams:
            if self._size > _STREAM_BUFFER:
                self._transport.pause_reading()
            self._wake()
        elif self._size > self._limit:
            self.take()
            self.fail(too_large(self._limit))
        elif self._share:
            try:
                self._share.hold_answer(self._size)
            except load.NoRoom as refusal:
                self.take()
                self.fail(refusal)

    def on_message_complete(self) -> None:
        if self._head_read and not self._error:
            self.complete = True
            self._wake()


class Pool:
    def __init__(self, host: str, port: int, limit: int) -> None:
        """`limit` is the most bytes that a response's body may have."""
        self._address = host, port
        self._limit = limit
        self._idle: list[Connection] = []

    def reuse(self, tls: ssl.SSLContext | None) -> Connection | None:
        while self._idle:
            connection = self._idle.pop()
            fresh = time.monotonic() - connection.idle_since < _KEEP_SECONDS
            if fresh and connection.reusable and connection.tls is tls:
                return connection
            connection.fail(ConnectionAbortedError())
        return None

    async def connect(self, tls: ssl.SSLContext | None) -> Connection:
        try:
            _, connection = await asyncio.get_running_loop().create_connection(
                lambda: Connection(self._limit, tls), *self._address, ssl=tls
            )
        except OSError as error:
            raise Unreachable from error
        return connection

    def release(self, connection: Connection) -> None:
        if connection.reusable and not connection.streams:
            connection.idle_since = time.monotonic()
            self._idle.append(connection)
        else:
            connection.fail(ConnectionAbortedError())

    def close(self) -> None:
        while self._idle:
            self._idle.pop().fail(ConnectionAbortedError())

"""Streamable HTTP on the agents' port, for a fronted server or for the built-in store."""

import asyncio
import hmac
from collections.abc import AsyncGenerator, Callable, Coroutine, Sequence
from dataclasses import replace
from typing import Any, NamedTuple
from urllib.parse import unquote

from multidict import CIMultiDict
from yarl import URL

from memsieve.proxy.exchange import Refusal, Request, Response
from memsieve.proxy.gateway.pipeline import Pipeline
from memsieve.proxy.host.keyring import Keyring
from memsieve.proxy.mcp import maps, mirrors, relay, rpc, tools
from memsieve.proxy.mcp.relay import Outcome
from memsieve.proxy.mcp.remote import SESSION, TARGET, Remote
from memsieve.proxy.mcp.rpc import Rpc
from memsieve.proxy.profiles import events
from memsieve.proxy.profiles.language import Mcp
from memsieve.proxy.profiles.profile import compile_path

_STORE = Mcp(paths=["/mcp"])
_ABOUT_THE_BODY = ("Content-Type", "ETag", "Content-MD5", "Digest", "Content-Digest", "Repr-Digest")
_WATCH_SECONDS = 0.25
_IDLE_SECONDS = 15


class _Place(NamedTuple):
    target: str
    """The path at the server."""
    scope: Sequence[str]


class Endpoint:
    """Stands before a backend's pipeline, and leaves to it whatever is not MCP."""

    def __init__(self, pipeline: Pipeline, keyring: Keyring) -> None:
        self._rest = self._pipeline = pipeline
        url = pipeline.settings.url
        spec = pipeline.profile.spec.mcp if url else _STORE
        self._paths = [compile_path(path) for path in spec.paths] if spec else []
        self._only_mcp = bool(url and spec and not spec.tools)
        self._url_is_endpoint = self._only_mcp and URL(url or "").path != "/"
        self._key = keyring.derive("mcp sessions")
        if url and spec:
            self._pipeline = maps.reading_by(pipeline, maps.load(pipeline.settings.api))

    async def handle(self, request: Request, connected: Callable[[], bool]) -> Response:
        """`connected` tells whether the client still waits: hanging up is how it cancels."""
        if not (self._paths and (place := self._place_of(request))):
            return await self._rest.handle(request)
        if not self._rest.settings.url:
            return await self._serve_store(request)
        listens = request.method == "GET" and "event-stream" in request.headers.get("Accept", "")
        leaves = request.method == "DELETE" and SESSION in request.headers
        if not (request.method == "POST" or listens or leaves):
            mirrors.drop(request.headers)
            return await self._rest.handle(request)
        request.headers[TARGET] = place.target
        try:
            self._open_session_id(request)
            message = _read(request) if request.method == "POST" else None
        except Refusal as refusal:
            return await self._turn_away(request, refusal)
        exchange = _Exchange(self._pipeline, request, place.scope, connected)
        response = await exchange.run(message)
        if session := response.headers.get(SESSION):
            response.headers[SESSION] = f"{session}.{self._seal(request, session)}"
        return response

    def _place_of(self, request: Request) -> _Place | None:
        path = unquote(request.path)
        if path.count("/") != request.path.count("/") or {".", ".."} & {*path.split("/")}:
            return None  # the pipeline refuses these
        for pattern in self._paths:
            if found := pattern.fullmatch(path):
                is_url = self._url_is_endpoint and not found.groups()
                return _Place("" if is_url else request.path, found.groups())
        # At a path of unknown meaning, only a caller who may reach everything is let through.
        unlimited = request.principal.read.unlimited and request.principal.write.unlimited
        return _Place(request.path, ()) if self._only_mcp and unlimited else None

    async def _serve_store(self, request: Request) -> Response:
        if request.method != "POST":
            return Response(405, CIMultiDict(Allow="POST"))  # it has no sessions and no streams
        try:
            message = _read(request)
        except Refusal as refusal:
            return await self._turn_away(request, refusal)
        outcome = await tools.answer(self._pipeline, request, message)
        code = (outcome.answer or {}).get("error", {}).get("code")
        return _as_http(outcome, 400 if code == tools.UNSUPPORTED_VERSION else 200, CIMultiDict())

    async def _turn_away(self, request: Request, refusal: Refusal) -> Response:
        outcome = await relay.unreadable(self._pipeline, request, request.body, refusal)
        return _as_http(outcome, refusal.status, CIMultiDict())

    def _seal(self, request: Request, session: str) -> str:
        """To a server we are one client, so it cannot keep one caller out of another's session."""
        principal, target = request.principal, request.headers[TARGET].rstrip("/")
        bound = [principal.tenant, principal.name, self._rest.settings.name, target, session]
        return hmac.digest(self._key, ascii(bound).encode(), "sha256")[:16].hex()

    def _open_session_id(self, request: Request) -> None:
        if SESSION in request.headers:
            session, _, seal = request.headers[SESSION].rpartition(".")
            if not (seal.isascii() and hmac.compare_digest(seal, self._seal(request, session))):
                raise Refusal(404, "unknown_session", "this caller has no such session; start one")
            request.headers[SESSION] = session


class _Exchange:
    """One HTTP request. It is answered in JSON, unless the server has more to say than that."""

    def __init__(
        self,
        pipeline: Pipeline,
        caller: Request,
        scope: Sequence[str],
        connected: Callable[[], bool],
    ) -> None:
        self._pipeline = pipeline
        self._caller = caller
        self._scope = scope
        self._connected = connected
        self._remote = Remote(pipeline.backend, pipeline.limits.response_bytes, self._pass_on)
        self._out: asyncio.Queue[bytes | Outcome] = asyncio.Queue(1)
        self._stream: AsyncGenerator[bytes] | None = None

    async def run(self, message: Rpc | None) -> Response:
        self._task = asyncio.create_task(self._work(message))
        first = await self._out.get()
        if isinstance(first, Outcome):
            return _as_http(first, self._remote.status, self._remote.headers)
        headers = _less_body(self._remote.headers)
        headers["Content-Type"] = "text/event-stream"
        return Response(200, headers, stream=self._events(first))

    async def _work(self, message: Rpc | None) -> None:
        outcome = Outcome(Response(500))
        try:
            if message is None:
                outcome = await self._without_message()
            else:
                outcome = await relay.from_client(
                    self._pipeline, self._caller, message, self._link, self._scope
                )
        finally:
            await self._while_connected(self._out.put(outcome))

    async def _link(self, request: Request, message: Rpc) -> Rpc | Response:
        return await self._while_connected(self._remote(request, message)) or relay.abandoned()

    async def _while_connected[T](self, work: Coroutine[Any, Any, T]) -> T | None:
        """aiohttp tells a handler nothing when its client hangs up, so we look now and then."""
        task = asyncio.create_task(work)
        try:
            while not task.done():
                await asyncio.wait([task], timeout=_WATCH_SECONDS)
                if not (task.done() or self._connected()):
                    return None
            return task.result()
        finally:
            task.cancel()

    async def _events(self, first: bytes) -> AsyncGenerator[bytes]:
        event: bytes | Outcome = first
        while isinstance(event, bytes):
            yield event
            try:
                event = await asyncio.wait_for(self._out.get(), _IDLE_SECONDS)
            except TimeoutError:
                event = events.KEEP_ALIVE
        if event.answer:
            yield _event(event.answer)

    async def _pass_on(self, request: Request, message: Rpc) -> None:
        if screened := await relay.from_server(self._pipeline, self._caller, message, self._remote):
            resumable = self._remote.last_event if self._caller.method == "GET" else None
            await self._out.put(_event(screened, resumable))

    async def _without_message(self) -> Outcome:
        """A GET opens the stream for the server's own messages, and a DELETE ends a session."""
        mirrors.drop(self._caller.headers)
        request = replace(self._caller, method="SESSION", path="/", body=b"")
        response = await self._pipeline.handle(request, self)
        if self._stream and response.status == 200:
            self._remote.headers = response.headers
            await self._out.put(events.KEEP_ALIVE)
            try:
                await self._while_connected(self._remote.listen(request, self._stream))
            except Refusal as refusal:
                await self._pipeline.refuse(request, refusal)
        return Outcome(response)

    async def send(self, request: Request) -> Response:
        """As the backend of `_without_message`, it keeps a stream to be read message by message."""
        response = await self._remote.open(request, self._caller.method)
        if self._caller.method == "GET":
            self._stream, response.stream = response.stream, None
        return await self._remote.without_content(response)

    async def close(self) -> None:
        """The upstream outlives an exchange."""


def _read(request: Request) -> Rpc:
    message = rpc.parse(request.body)
    mirrors.detach(request.headers, message)
    return message


def _as_http(outcome: Outcome, status: int, headers: CIMultiDict[str]) -> Response:
    if outcome.answer is None:
        return outcome.response
    headers = _less_body(headers)
    headers.update(outcome.response.headers)
    headers["Content-Type"] = "application/json"
    return Response(status, headers, rpc.encode(outcome.answer))


def _less_body(headers: CIMultiDict[str]) -> CIMultiDict[str]:
    headers = headers.copy()
    for name in _ABOUT_THE_BODY:
        headers.popall(name, None)
    return headers


def _event(message: Rpc, id: str | None = None) -> bytes:
    lines = ["event: message", *([f"id: {id}"] if id else [])]
    return events.join(lines, rpc.encode(message).decode())

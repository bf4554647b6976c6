"""The agents' port: HTTP in, a `Request` to the right backend's pipeline, HTTP out."""

import asyncio
import resource
import string
from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing, contextmanager, suppress
from urllib.parse import quote

from aiohttp import web

from memsieve.proxy.exchange import Refusal, Request, Response
from memsieve.proxy.gateway import framing
from memsieve.proxy.gateway.load import SMALL_BYTES, Capacity, Share, Stock, keep_step
from memsieve.proxy.gateway.pipeline import Pipeline
from memsieve.proxy.gateway.tunnel import Tunnel
from memsieve.proxy.identity.principal import ANONYMOUS
from memsieve.proxy.mcp.endpoint import Endpoint
from memsieve.proxy.service import Service

_MOST_REQUESTS = 2048
_LARGEST_BODIES = 8
_LARGEST_ANSWERS = 2
"""How many bodies and answers of the largest size allowed may be under way at once."""
_OPEN_FILES = 10_240
_IDLE_SECONDS = 75
"""For a connection's next request to arrive, up to the end of its headers."""


class Gateway:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._limits = limits = service.config.limits
        self._capacity = Capacity(
            Stock(_MOST_REQUESTS),
            Stock(_LARGEST_BODIES * limits.request_bytes),
            Stock(_LARGEST_ANSWERS * limits.response_bytes),
        )
        self._pipelines = sorted(service.pipelines.values(), key=lambda p: -len(p.settings.prefix))
        self._endpoints = {p.settings.name: Endpoint(p, service.keyring) for p in self._pipelines}

    def server(self) -> web.Server:
        _allow_open_files()
        return web.Server(
            self._handle, access_log=None, auto_decompress=False, keepalive_timeout=_IDLE_SECONDS
        )

    async def _handle(self, http: web.BaseRequest) -> web.StreamResponse:
        target = http.raw_path
        if not target.isascii():
            target = quote(target, safe=string.punctuation, errors="surrogateescape")
        path, _, query = target.partition("?")
        pipeline = self._pipeline_for(path)
        headers = framing.end_to_end(http.headers)
        request = Request(ANONYMOUS, http.method, path, query, headers, source=http.remote)
        try:
            await self._identify(request, pipeline, http.scheme)
            if not path.startswith(f"{pipeline.settings.prefix}/") or "#" in target:
                raise Refusal(404, "no_backend", "no backend is served under this path")
            request.path = path.removeprefix(pipeline.settings.prefix)
            with Share(self._capacity) as share:
                if "websocket" in http.headers.get("Upgrade", "").lower():
                    return await _tunnel(http, pipeline, request)
                request.body = await self._read(http, share)
                share.weigh_body(request.body)
                endpoint = self._endpoints[pipeline.settings.name]
                response = await endpoint.handle(request, lambda: http.transport is not None)
                if response.stream:
                    return await self._stream(http, response, response.stream)
                await keep_step()
                return await self._deliver(http, response)
        except Refusal as refusal:
            # Its traceback would keep the body that there was no room for.
            request.body, turned_away = b"", refusal.with_traceback(None)
        return await self._deliver(http, await pipeline.refuse(request, turned_away))

    def _pipeline_for(self, path: str) -> Pipeline:
        for pipeline in self._pipelines:
            if path.startswith(f"{pipeline.settings.prefix}/"):
                return pipeline
        return self._pipelines[-1]

    async def _identify(self, request: Request, pipeline: Pipeline, scheme: str) -> None:
        headers = request.headers
        request.principal, key_headers = await self._service.live.callers.authenticate(
            headers, request.source, pipeline.profile.spec.auth.header
        )
        request.origin = f"{scheme}://{headers.popall('Host', ['localhost'])[0]}"
        if not pipeline.settings.forward_key:
            for name in key_headers:
                headers.popall(name, None)

    async def _read(self, http: web.BaseRequest, share: Share) -> bytes:
        limit = self._limits.request_bytes
        if http.content.is_eof():  # it came with the headers, as most do
            return framing.decode_body(http.content.read_nowait(), http.headers, limit)
        if (http.content_length or 0) > limit:
            raise framing.too_large(limit)
        try:
            if http.headers.get("Expect", "").lower() == "100-continue":
                await http.writer.write(b"HTTP/1.1 100 Continue\r\n\r\n")
                http.writer.output_size = 0  # or aiohttp takes the response to have begun
            async with asyncio.timeout(self._limits.body_seconds):
                return await framing.read_body(http.content, http.headers, limit, share.hold_body)
        except TimeoutError:
            message = (
                f"the body took longer than the limit of {self._limits.body_seconds:g} seconds"
            )
            raise Refusal(408, "slow_body", message) from None
        except ConnectionError, web.RequestPayloadError:
            raise Refusal(400, "unreadable_body", "the body broke off") from None

    async def _deliver(self, http: web.BaseRequest, response: Response) -> web.Response:
        """What may have to wait for the caller is sent here, while it still counts as load."""
        answer, link = _answer(response), http.transport
        if link and (len(response.body) > SMALL_BYTES or link.get_write_buffer_size()):
            with suppress(ConnectionError), self._deadline(http):
                await answer.prepare(http)
                await answer.write_eof()
            # aiohttp keeps a connection's last answer for as long as the connection is idle.
            answer.body = None
        return answer

    async def _stream(
        self, http: web.BaseRequest, response: Response, events: AsyncGenerator[bytes]
    ) -> web.StreamResponse:
        answer = web.StreamResponse(status=response.status, headers=response.headers)
        try:
            async with aclosing(events):
                await answer.prepare(http)
                async for event in events:
                    with self._deadline(http):
                        await answer.write(event)
        except Refusal, ConnectionError:
            # Ending it in good order would pass a stream that was cut short for a whole one.
            if http.transport:
                http.transport.close()
        return answer

    @contextmanager
    def _deadline(self, http: web.BaseRequest) -> Iterator[None]:
        """Drop a caller that does not read. A mere `close` would wait for it to."""
        if not (link := http.transport):
            raise ConnectionResetError
        timer = asyncio.get_running_loop().call_later(self._limits.body_seconds, link.abort)
        try:
            yield
        finally:
            timer.cancel()


def _allow_open_files() -> None:
    """At the usual 1024, callers would take the files that the log needs before any got a 503."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < _OPEN_FILES:
        most = _OPEN_FILES if hard == resource.RLIM_INFINITY else hard
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))


async def _tunnel(
    http: web.BaseRequest, pipeline: Pipeline, request: Request
) -> web.StreamResponse:
    tunnel = Tunnel(pipeline, request)
    try:
        handshake = await pipeline.handle(request, tunnel)
        return (
            await tunnel.relay(http, handshake) if handshake.status == 101 else _answer(handshake)
        )
    finally:
        await tunnel.close()


def _answer(response: Response) -> web.Response:
    return web.Response(
        status=response.status, headers=response.headers, body=response.body or None
    )

"""WebSockets. Their messages cannot be screened, so only a route that the config names has one."""

import asyncio
from functools import partial

from aiohttp import ClientWebSocketResponse, WSCloseCode, WSMsgType, web

from memsieve.proxy.exchange import Refusal, Request, Response
from memsieve.proxy.gateway.pipeline import Pipeline
from memsieve.proxy.gateway.upstream import Upstream

_Socket = web.WebSocketResponse | ClientWebSocketResponse


class Tunnel:
    """The backend of one handshake, which takes the pipeline's path like any other request."""

    def __init__(self, pipeline: Pipeline, request: Request) -> None:
        named = pipeline.profile.match(request.method, request.path).unscreened
        if not named or not isinstance(pipeline.backend, Upstream):
            raise Refusal(
                403,
                "upgrade_refused",
                "a WebSocket cannot be screened; to let one through unread, "
                "name its route under the backend's `unscreened`",
            )
        self._upstream = pipeline.backend
        self._is_frozen = partial(pipeline.screener.sanctions.frozen, request.principal.name)
        self._far: ClientWebSocketResponse | None = None

    async def send(self, request: Request) -> Response:
        self._far = await self._upstream.open_websocket(request)
        return Response(101)

    async def relay(self, http: web.BaseRequest, handshake: Response) -> web.WebSocketResponse:
        assert self._far is not None
        near = web.WebSocketResponse(protocols=[self._far.protocol] if self._far.protocol else [])
        near.headers.extend(handshake.headers)
        await near.prepare(http)
        await asyncio.gather(self._pump(near, self._far), self._pump(self._far, near))
        return near

    async def close(self) -> None:
        if self._far is not None:
            await self._far.close()

    async def _pump(self, source: _Socket, target: _Socket) -> None:
        code: int = WSCloseCode.INTERNAL_ERROR
        try:
            async for message in source:
                if self._is_frozen():
                    code = WSCloseCode.POLICY_VIOLATION
                    await source.close(code=code)
                    return
                if message.type is WSMsgType.TEXT:
                    await target.send_str(message.data)
                elif message.type is WSMsgType.BINARY:
                    await target.send_bytes(message.data)
            # RFC 6455, 7.4.1: 1006 stands for a broken link, and may not be sent.
            if source.close_code != WSCloseCode.ABNORMAL_CLOSURE:
                code = source.close_code or WSCloseCode.OK
        except ConnectionError:
            pass  # the other pump sees the same close
        finally:
            await target.close(code=code)

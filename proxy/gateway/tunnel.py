"""WebSockets. Their messages cannot be screened, so only a route that the config names has one."""

import asyncio

from aiohttp import ClientWebSocketResponse, WSMsgType, web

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
        self._far: ClientWebSocketResponse | None = None

    async def send(self, request: Request) -> Response:
        self._far = await self._upstream.open_websocket(request)
        return Response(101)

    async def relay(self, http: web.BaseRequest, handshake: Response) -> web.WebSocketResponse:
        assert self._far is not None
        near = web.WebSocketResponse(protocols=[self._far.protocol] if self._far.protocol else [])
        near.headers.extend(handshake.headers)
        await near.prepare(http)
        await asyncio.gather(_pump(near, self._far), _pump(self._far, near))
        return near

    async def close(self) -> None:
        if self._far is not None:
            await self._far.close()


async def _pump(source: _Socket, target: _Socket) -> None:
    try:
        async for message in source:
            if message.type is WSMsgType.TEXT:
                await target.send_str(message.data)
            elif message.type is WSMsgType.BINARY:
                await target.send_bytes(message.data)
    except ConnectionError:
        pass  # the other pump sees the same close
    finally:
        await target.close()

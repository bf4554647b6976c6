"""Stands between a client and a child server, with any number of calls under way."""

import asyncio
from collections.abc import Awaitable, Callable

from memsieve.proxy.exchange import Request, Response
from memsieve.proxy.gateway.pipeline import Pipeline
from memsieve.proxy.mcp import maps, relay, rpc
from memsieve.proxy.mcp.child import Child
from memsieve.proxy.mcp.rpc import Rpc

_OPENINGS = ("initialize", "server/discover")
_INTRODUCTION_SECONDS = 10


class Wrapper:
    def __init__(
        self,
        pipeline: Pipeline,
        caller: Request,
        child: Child,
        to_client: Callable[[Rpc], Awaitable[None]],
        *,
        recognise: bool,
    ) -> None:
        """With `recognise`, a server that gives a known name gets its own tool map."""
        self.pipeline = pipeline
        self._caller = caller
        self._child = child
        self._to_client = to_client
        self._recognise = recognise
        self._tasks: set[asyncio.Task[None]] = set()

    async def from_client(self, message: Rpc) -> None:
        """Returns once the message has gone on or been refused, so that none overtakes another."""
        if message.get("method") == "notifications/cancelled":
            self._child.abandon(message.get("params", {}).get("requestId"))
        gone = asyncio.Event()
        task = asyncio.create_task(self._relay(message, gone))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        task.add_done_callback(lambda _: gone.set())
        await gone.wait()
        await self._child.drain()
        if self._recognise and message.get("method") == "initialize":
            # A script may send on without waiting, before it is known which map its calls need.
            await asyncio.wait([task], timeout=_INTRODUCTION_SECONDS)

    async def from_server(self, message: Rpc) -> None:
        if screened := await relay.from_server(self.pipeline, self._caller, message, self._tell):
            await self._to_client(screened)

    async def finish(self) -> None:
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _relay(self, message: Rpc, gone: asyncio.Event) -> None:
        async def link(request: Request, screened: Rpc) -> Rpc | Response:
            awaited = self._child.send(screened)
            gone.set()
            if awaited is None:
                return Response(202)
            reply = await awaited
            return reply | {"id": screened["id"]} if reply else relay.abandoned()

        answer = (await relay.from_client(self.pipeline, self._caller, message, link)).answer
        if answer:
            if self._recognise and message["method"] in _OPENINGS:
                self._meet(answer.get("result", {}))
            await self._to_client(answer)

    async def _tell(self, request: Request, message: Rpc) -> Response:
        self._child.send(message)
        return Response(202)

    def _meet(self, result: Rpc) -> None:
        about = result.get("serverInfo") or rpc.meta(result).get(f"{rpc.RESERVED}serverInfo")
        if type(about) is dict and (tools := maps.for_server(about.get("name"))):
            self.pipeline = maps.reading_by(self.pipeline, tools)

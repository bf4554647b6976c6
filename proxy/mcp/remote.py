"""The link to a server that speaks Streamable HTTP."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from dataclasses import dataclass, field, replace

from multidict import CIMultiDict

from memsieve.proxy.exchange import Backend, Refusal, Request, Response
from memsieve.proxy.mcp import mirrors, rpc
from memsieve.proxy.mcp.rpc import Rpc
from memsieve.proxy.profiles import events

SESSION = "Mcp-Session-Id"
TARGET = "Memsieve-Endpoint"
"""The server's path. It travels as a header so that a held call still knows it."""

_LONGEST_PAUSE = 30


@dataclass(slots=True)
class Remote:
    """For one exchange: it remembers the status and headers that the server gave."""

    upstream: Backend
    limit: int
    unasked: Callable[[Request, Rpc], Awaitable[None]]
    """Takes each message that is not the awaited answer, unscreened."""
    status: int = 200
    headers: CIMultiDict[str] = field(default_factory=CIMultiDict)
    last_event: str | None = None
    _pause: float = 1

    async def __call__(self, request: Request, message: Rpc) -> Rpc | Response:
        request = replace(request, headers=request.headers.copy())
        mirrors.attach(request.headers, message)
        response = await self.open(request, "POST", rpc.encode(message))
        if not rpc.is_request(message):
            return await self.without_content(response)
        self.status, self.headers = response.status, response.headers
        if response.stream:
            return await self._await_answer(request, message, response.stream)
        try:
            answer = rpc.parse(response.body)
            if "method" in answer:
                raise rpc.invalid("it is no answer")
        except Refusal as refusal:
            if response.status < 300:
                raise refusal.of_the_backend() from None
            return response
        return answer | {"id": message["id"]}

    async def open(self, request: Request, verb: str, body: bytes = b"") -> Response:
        headers = request.headers.copy()
        path = headers.pop(TARGET)
        request = replace(request, method=verb, path=path, headers=headers, body=body)
        response = await self.upstream.send(request)
        slashed = response.headers.get("Location", "").endswith("/")
        if response.status in (307, 308) and slashed != path.endswith("/"):
            # Servers differ on the last slash, and the configured URL does not keep it.
            path = f"{path}/" if slashed else path.removesuffix("/")
            response = await self.upstream.send(replace(request, path=path))
        return response

    async def without_content(self, response: Response) -> Response:
        """Where a success has nothing to say, whatever it does say is left behind."""
        if response.stream:
            await response.stream.aclose()
        if response.stream or response.status < 300:
            return Response(response.status, response.headers)
        return response

    async def listen(self, request: Request, stream: AsyncGenerator[bytes]) -> None:
        async with aclosing(self._messages(stream)) as messages:
            async for message in messages:
                await self.unasked(request, message)

    async def _await_answer(
        self, request: Request, asked: Rpc, stream: AsyncGenerator[bytes] | None
    ) -> Rpc:
        """A broken stream is resumed here: on the client's own, the answer would have no route."""
        if session := self.headers.get(SESSION):
            request.headers[SESSION] = session
        mirrors.drop(request.headers)
        while stream:
            async with aclosing(self._messages(stream)) as messages:
                async for message in messages:
                    if "method" in message:
                        await self.unasked(request, message)
                    elif message.get("id") is None or str(message["id"]) == str(asked["id"]):
                        return message | {"id": asked["id"]}
            if self.last_event is None:
                break
            await asyncio.sleep(self._pause)
            resuming = replace(request, headers=request.headers.copy())
            resuming.headers["Last-Event-ID"], self.last_event = self.last_event, None
            stream = (await self.open(resuming, "GET")).stream
        raise Refusal(502, "backend_unavailable", "the server's stream ended without an answer")

    async def _messages(self, stream: AsyncGenerator[bytes]) -> AsyncGenerator[Rpc]:
        framer = events.Framer(self.limit)
        async with aclosing(stream):
            async for chunk in stream:
                for event in framer.feed(chunk):
                    lines, data = events.split(event)
                    self._note(lines)
                    if data:
                        try:
                            yield rpc.parse(data.encode())
                        except Refusal as refusal:
                            raise refusal.of_the_backend() from None

    def _note(self, lines: list[str]) -> None:
        for name, _, value in (line.partition(":") for line in lines):
            value = value.strip()
            if name == "id" and value.isascii() and value.isprintable() and " " not in value:
                self.last_event = value or None
            elif name == "retry" and value.isdecimal():
                self._pause = min(float(value) / 1000, _LONGEST_PAUSE)

"""A real HTTP server on loopback that keeps the bytes it receives and answers as it is told."""

import inspect
import json
from contextlib import asynccontextmanager
from typing import NamedTuple

from aiohttp import web


class Received(NamedTuple):
    method: str
    target: str
    headers: dict
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class FakeBackend:
    def __init__(self):
        self.url = ""
        self.received = []
        self._answers = {}

    def answer(self, route, body=None, status=200, headers=None):
        """`route` is "GET /path" or "*". `body` is JSON, bytes, or a handler of the request."""
        self._answers[route] = body, status, headers or {}

    async def handle(self, request):
        received = Received(request.method, request.raw_path, request.headers, await request.read())
        self.received.append(received)
        default = self._answers.get("*", ({"ok": True}, 200, {}))
        body, status, headers = self._answers.get(f"{request.method} {request.path}", default)
        if callable(body):
            return await answer if inspect.isawaitable(answer := body(request)) else answer
        if not isinstance(body, bytes):
            body, headers = (
                json.dumps(body).encode(),
                {"Content-Type": "application/json"} | headers,
            )
        return web.Response(body=body, status=status, headers=headers)


@asynccontextmanager
async def fake_backend():
    backend = FakeBackend()
    app = web.Application(client_max_size=2**30)
    app.router.add_route("*", "/{path:.*}", backend.handle)
    runner = web.AppRunner(app, auto_decompress=False, shutdown_timeout=0.1)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    backend.url = f"http://127.0.0.1:{runner.addresses[0][1]}"
    try:
        yield backend
    finally:
        await runner.cleanup()

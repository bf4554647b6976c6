"""The admin port's application."""

import asyncio
from importlib import import_module

from aiohttp import web
from aiohttp.typedefs import Handler
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from memsieve.proxy.admin.tokens import Tokens
from memsieve.proxy.service import Service

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
        " form-action 'self'; base-uri 'none'; frame-ancestors 'none';"
        " require-trusted-types-for 'script'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def admin_app(service: Service) -> web.Application:
    tokens = Tokens(service.live)

    async def healthz(_: web.Request) -> web.Response:
        return web.json_response({"status": "ok"})

    async def readyz(_: web.Request) -> web.Response:
        """A bad policy file shows here but does not fail the check: the old policy still serves."""
        ready, live = service.log.healthy, service.live
        return web.json_response(
            {
                "status": "ready" if ready else "unavailable",
                "policy": {"digest": live.policy.digest, "error": live.error},
            },
            status=200 if ready else 503,
        )

    async def metrics(_: web.Request) -> web.Response:
        body = await asyncio.to_thread(generate_latest, service.registry)
        return web.Response(body=body, headers={"Content-Type": CONTENT_TYPE_PLAIN_0_0_4})

    async def home(_: web.Request) -> web.Response:
        raise web.HTTPSeeOther("/console/")

    def on_first_use(module: str) -> Handler:
        """Most processes never see an operator, and need not load templates or operations."""
        handler: Handler | None = None
        loading = asyncio.Lock()

        async def handle(request: web.Request) -> web.StreamResponse:
            nonlocal handler
            async with loading:
                handler = handler or await asyncio.to_thread(
                    lambda: import_module(module).build(service, tokens)
                )
            assert handler
            return await handler(request)

        return handle

    app = web.Application()
    app.on_response_prepare.append(_secure)
    app.add_routes(
        [
            web.get("/healthz", healthz),
            web.get("/readyz", readyz),
            web.get("/metrics", metrics),
            web.get("/", home),
            web.get("/console", home),
            web.route("*", "/console/{rest:.*}", on_first_use("memsieve.proxy.console.site")),
            web.route("*", "/{rest:.*}", on_first_use("memsieve.proxy.admin.api")),
        ]
    )
    return app


async def _secure(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)

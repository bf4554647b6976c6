"""The admin port's application."""

from aiohttp import web
from aiohttp.typedefs import Handler
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from memsieve.proxy.admin.tokens import admin_token
from memsieve.proxy.identity.settings import hash_key
from memsieve.proxy.service import Service

_OPEN = frozenset({"/healthz", "/readyz", "/metrics"})


def admin_app(service: Service) -> web.Application:
    token_hash = hash_key(admin_token(service.config.data_dir))

    @web.middleware
    async def require_token(request: web.Request, handler: Handler) -> web.StreamResponse:
        offered = request.headers.get("Authorization", "").removeprefix("Bearer ")
        if request.path not in _OPEN and hash_key(offered) != token_hash:
            raise web.HTTPUnauthorized(headers={"WWW-Authenticate": "Bearer"})
        return await handler(request)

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
        headers = {"Content-Type": CONTENT_TYPE_PLAIN_0_0_4}
        return web.Response(body=generate_latest(service.registry), headers=headers)

    app = web.Application(middlewares=[require_token])
    app.add_routes(
        [web.get("/healthz", healthz), web.get("/readyz", readyz), web.get("/metrics", metrics)]
    )
    return app

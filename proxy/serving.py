"""A running server: both ports open, the policy watched, and a shutdown that loses nothing."""

import asyncio
import os
import signal
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from typing import NamedTuple

from aiohttp import web

from memsieve.proxy.admin.app import admin_app
from memsieve.proxy.config import Address, Config
from memsieve.proxy.gateway.server import Gateway
from memsieve.proxy.service import Service, open_service
from memsieve.rules.errors import UserError


class Running(NamedTuple):
    service: Service
    url: str
    admin_url: str


@asynccontextmanager
async def running(config: Config) -> AsyncIterator[Running]:
    """On leaving: stop listening, finish the requests under way, then close the log."""
    config.require_safe_to_serve()
    async with AsyncExitStack() as stack:
        agents = stack.enter_context(_listen(config.listen))
        admin = stack.enter_context(_listen(config.admin_listen))
        service = await stack.enter_async_context(open_service(config))
        grace = max(backend.timeout for backend in config.backends)
        for runner, listener in (
            (web.AppRunner(admin_app(service), access_log=None, shutdown_timeout=1), admin),
            (web.ServerRunner(Gateway(service).server(), shutdown_timeout=grace), agents),
        ):
            await runner.setup()
            stack.push_async_callback(runner.cleanup)
            await web.SockSite(runner, listener, backlog=1024).start()
        yield Running(service, _url(agents), _url(admin))


async def serve(reread: Callable[[], Config], announce: Callable[[Running], None]) -> None:
    """Run until SIGINT or SIGTERM; reload on SIGHUP, or when a file changes."""
    stop = asyncio.Event()
    loop = asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        loop.add_signal_handler(number, stop.set)
    async with running(reread()) as server, asyncio.TaskGroup() as tasks:
        live = server.service.live
        loop.add_signal_handler(signal.SIGHUP, live.ask_to_reload)
        watching = tasks.create_task(live.watch(reread))
        tasks.create_task(asyncio.to_thread(live.policy.warm))
        announce(server)
        await stop.wait()
        watching.cancel()


def _listen(address: Address) -> socket.socket:
    family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
    try:
        return socket.create_server(address, family=family)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such host"
        raise UserError(f"cannot listen on {address}: {cause}; choose another address") from None


def _url(listener: socket.socket) -> str:
    return f"http://{Address(*listener.getsockname()[:2])}"

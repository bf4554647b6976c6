"""A running server: its ports open, the policy watched, and a shutdown that loses nothing."""

import asyncio
import gc
import signal
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import NamedTuple

from aiohttp import web

from memsieve.proxy.admin.app import admin_app
from memsieve.proxy.config import Config
from memsieve.proxy.gateway.server import Gateway
from memsieve.proxy.host import heap
from memsieve.proxy.host.tls import ServerTls
from memsieve.proxy.incident.duties import on_duty
from memsieve.proxy.ports import BACKLOG, Announce, Ports, open_ports
from memsieve.proxy.service import Service, open_service

# Requests leave few cycles behind, and Python's own 700 would collect every few of them.
_ALLOCATIONS_PER_COLLECTION = 20_000


class Running(NamedTuple):
    service: Service
    url: str
    admin_url: str


class Share(NamedTuple):
    """What a worker is given by its supervisor."""

    ports: Ports
    folder: Path


@asynccontextmanager
async def running(config: Config, share: Share | None = None) -> AsyncIterator[Running]:
    """On leaving: stop listening, finish the requests under way, then close the log."""
    async with AsyncExitStack() as stack:

        async def answer(
            runner: web.BaseRunner, port: socket.socket, tls: ServerTls | None
        ) -> None:
            await runner.setup()
            stack.push_async_callback(runner.cleanup)
            context = tls.context() if tls else None
            await web.SockSite(runner, port, backlog=BACKLOG, ssl_context=context).start()

        ports = share.ports if share else stack.enter_context(open_ports(config))
        service = await stack.enter_async_context(
            open_service(config, share.folder if share else None)
        )
        service.live.policy.findings("Returns once the word lists are compiled.")
        await stack.enter_async_context(on_duty(service))
        if ports.admin:
            admin = web.AppRunner(admin_app(service), access_log=None, shutdown_timeout=1)
            await answer(admin, ports.admin, config.admin_tls)
        agents = web.ServerRunner(Gateway(service).server(), shutdown_timeout=config.grace)
        await answer(agents, ports.agents, config.tls)
        yield Running(service, *ports.urls(config))


async def serve(
    reread: Callable[[], Config], announce: Announce, share: Share | None = None
) -> None:
    """Run until SIGINT or SIGTERM; reload on SIGHUP, or when a file changes."""
    stop = asyncio.Event()
    loop = asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        loop.add_signal_handler(number, stop.set)
    loop.add_signal_handler(signal.SIGHUP, lambda: None)  # its default would end the start
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    async with running(reread(), share) as (service, *urls), asyncio.TaskGroup() as tasks:
        loop.add_signal_handler(signal.SIGHUP, service.live.ask_to_reload)
        watching = tasks.create_task(service.live.watch(reread))
        tasks.create_task(asyncio.to_thread(_settle, service))
        announce(service.config, *urls)
        await stop.wait()
        watching.cancel()


def _settle(service: Service) -> None:
    """Load what is loaded late, then spare the collector all that will last anyway."""
    service.live.policy.warm()
    gc.freeze()
    heap.trim()

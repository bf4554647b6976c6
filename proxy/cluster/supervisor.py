"""Keeps a number of workers running on one port. It holds the sockets and serves nothing.

Each worker has a line to it. The worker is sent its orders, answers `READY` or why it is not, and
is later sent `RELOAD` or `STOP`. The line closes when the supervisor dies, even by kill -9, and
the worker then stops.
"""

import asyncio
import logging
import os
import pickle
import signal
import socket
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from prometheus_client.multiprocess import mark_process_dead

from memsieve.proxy.cluster.buckets import MappedBuckets
from memsieve.proxy.config import Config
from memsieve.proxy.ports import Announce, Ports, open_ports
from memsieve.rules.errors import UserError

READY, RELOAD, STOP = b"\n", b"r", b"s"

_FIRST_PAUSE_SECONDS = 0.1
_LONGEST_PAUSE_SECONDS = 5
_CLOSING_SECONDS = 15

logger = logging.getLogger(__name__)


class Orders(NamedTuple):
    config: Config
    """As it was at the first start."""
    reread: Callable[[], Config]
    folder: Path
    agents: int
    admin: int | None
    """Descriptors of the listening sockets. One worker alone has the admin port."""


async def supervise(reread: Callable[[], Config], announce: Announce) -> None:
    """Run until SIGINT or SIGTERM. If a worker fails at the first start, all stop."""
    config = reread()
    stop = asyncio.Event()
    with open_ports(config) as ports, tempfile.TemporaryDirectory(prefix="memsieve-") as folder:
        MappedBuckets.create(Path(folder))
        assert ports.admin
        orders = Orders(config, reread, Path(folder), ports.agents.fileno(), None)
        workers = [_Worker(orders._replace(admin=ports.admin.fileno()))]
        workers += (_Worker(orders) for _ in range(config.workers - 1))
        loop = asyncio.get_running_loop()
        for number in (signal.SIGINT, signal.SIGTERM):
            loop.add_signal_handler(number, stop.set)
        loop.add_signal_handler(signal.SIGHUP, _reload, workers)
        try:
            if failure := next(
                filter(None, await asyncio.gather(*map(_Worker.start, workers))), ""
            ):
                raise UserError(failure)
            announce(config, *ports.urls(config))
            async with asyncio.TaskGroup() as tasks:
                keepers = [tasks.create_task(worker.keep_running()) for worker in workers]
                await stop.wait()
                for keeper in keepers:
                    keeper.cancel()
        finally:
            await _stop(workers, ports, config.grace + _CLOSING_SECONDS)


def _reload(workers: list[_Worker]) -> None:
    for worker in workers:
        worker.send(RELOAD)


async def _stop(workers: list[_Worker], ports: Ports, seconds: float) -> None:
    # While any copy of a socket is open, callers are queued where they should be refused.
    ports.close()
    await asyncio.gather(*(worker.stop(seconds) for worker in workers))


class _Worker:
    """One place among the workers, and whichever process now fills it."""

    def __init__(self, orders: Orders) -> None:
        self._orders = orders
        self._process: asyncio.subprocess.Process | None = None
        self._line: asyncio.StreamWriter | None = None

    async def start(self) -> str | None:
        """Returns once it is serving, or else with the reason why it is not."""
        orders = self._orders
        ours, theirs = socket.socketpair()
        answers, self._line = await asyncio.open_connection(sock=ours)
        with theirs:
            try:
                self._process = await asyncio.create_subprocess_exec(
                    *(sys.executable, "-P", "-m", f"{__package__}.worker"),
                    stdin=theirs.fileno(),
                    pass_fds=[port for port in (orders.agents, orders.admin) if port is not None],
                    env=os.environ | {"PROMETHEUS_MULTIPROC_DIR": str(orders.folder)},
                )
            except OSError as error:
                return f"a worker cannot be started: {error.strerror}"
        self.send(pickle.dumps(orders))
        answer = b""
        with suppress(ConnectionError):
            answer = await answers.readline()
        if answer == READY:
            return None
        status = await self._process.wait()
        return answer.decode() or f"a worker ended with status {status} before it was ready"

    async def keep_running(self) -> None:
        while self._process:
            fields = {"pid": self._process.pid, "status": await self._process.wait()}
            logger.error("a worker ended, and is being replaced", extra={"fields": fields})
            pause = _FIRST_PAUSE_SECONDS
            while True:
                self._clear()
                await asyncio.sleep(pause)
                if not (failure := await self.start()):
                    break
                logger.error("a worker could not start", extra={"fields": {"cause": failure}})
                pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)

    def send(self, order: bytes) -> None:
        if self._line and not self._line.is_closing():
            self._line.write(order)

    async def stop(self, seconds: float) -> None:
        self.send(STOP)
        if self._process:
            try:
                await asyncio.wait_for(self._process.wait(), seconds)
            except TimeoutError:
                logger.error("a worker did not stop in %g seconds, and is killed", seconds)
                self._process.kill()
                await self._process.wait()
        self._clear()

    def _clear(self) -> None:
        if self._line:
            self._line.close()
        if self._process:
            mark_process_dead(self._process.pid, str(self._orders.folder))  # type: ignore[no-untyped-call]

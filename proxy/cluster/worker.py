"""One worker process. Its standard input is its line to the `supervisor`."""

import asyncio
import os
import pickle
import shutil
import signal
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import BinaryIO

import uvloop

from memsieve.proxy import serving
from memsieve.proxy.cluster.supervisor import READY, RELOAD, Orders
from memsieve.proxy.host import logs
from memsieve.proxy.ports import Ports
from memsieve.rules.errors import UserError


def _main() -> None:
    signal.signal(signal.SIGHUP, signal.SIG_IGN)  # until there is something to reload
    # Moved off standard input, or a child that inherited it would hide this process's end.
    line = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    line.setblocking(True)
    incoming = line.makefile("rb")
    orders: Orders = pickle.load(incoming)
    logs.configure(orders.config.log_level)
    orphaned = threading.Event()

    def announce(*_: object) -> None:
        threading.Thread(target=_obey, args=(incoming, orphaned), daemon=True).start()
        with suppress(ConnectionError):
            line.sendall(READY)

    try:
        uvloop.run(_work(orders, announce))
    except UserError as error:
        line.sendall(str(error).replace("\n", " ").encode(errors="replace"))
        sys.exit(2)
    if orphaned.is_set():
        shutil.rmtree(orders.folder, ignore_errors=True)


async def _work(orders: Orders, announce: Callable[..., None]) -> None:
    # A replacement reads the files as they are now, so that no withdrawn key comes back with it.
    orders.config.require_reloadable(await asyncio.to_thread(orders.reread))
    admin = None if orders.admin is None else _inherited(orders.admin)
    ports = Ports(_inherited(orders.agents), admin)
    await serving.serve(orders.reread, announce, serving.Share(ports, orders.folder))


def _inherited(descriptor: int) -> socket.socket:
    os.set_inheritable(descriptor, False)
    return socket.socket(fileno=descriptor)


def _obey(incoming: BinaryIO, orphaned: threading.Event) -> None:
    order = b""
    with suppress(ConnectionError):
        while (order := incoming.read(1)) == RELOAD:
            os.kill(os.getpid(), signal.SIGHUP)
    if not order:
        orphaned.set()
    os.kill(os.getpid(), signal.SIGTERM)


if __name__ == "__main__":
    _main()

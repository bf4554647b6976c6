"""The two listening sockets: the agents' and the operators'."""

import os
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from memsieve.proxy.config import Address, Config
from memsieve.rules.errors import UserError

BACKLOG = 1024

Announce = Callable[[Config, str, str], None]
"""Told the agents' URL and the admin URL, once both answer."""


class Ports(NamedTuple):
    agents: socket.socket
    admin: socket.socket | None
    """None in a worker that leaves the admin port to another."""

    def urls(self, config: Config) -> tuple[str, str]:
        return (
            _url(self.agents, secure=bool(config.tls)),
            _url(self.admin, secure=bool(config.admin_tls)) if self.admin else "",
        )

    def close(self) -> None:
        for port in filter(None, self):
            port.close()


@contextmanager
def open_ports(config: Config) -> Iterator[Ports]:
    config.require_safe_to_serve()
    with _listen(config.listen) as agents, _listen(config.admin_listen) as admin:
        yield Ports(agents, admin)


def _listen(address: Address) -> socket.socket:
    family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
    try:
        return socket.create_server(address, family=family, backlog=BACKLOG)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such host"
        raise UserError(f"cannot listen on {address}: {cause}; choose another address") from None


def _url(listener: socket.socket, *, secure: bool) -> str:
    return f"http{'s' * secure}://{Address(*listener.getsockname()[:2])}"

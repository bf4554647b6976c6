"""Requests and responses as the pipeline sees them, whichever transport brought them."""

from collections.abc import AsyncGenerator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from multidict import CIMultiDict

from memsieve.proxy.identity.principal import Principal


@dataclass(slots=True)
class Request:
    principal: Principal
    method: str
    path: str
    """Percent-encoded, as sent."""
    query: str = ""
    """Percent-encoded, without the `?`."""
    headers: CIMultiDict[str] = field(default_factory=CIMultiDict)
    """End-to-end headers only; nothing about the connection or the body's framing."""
    body: bytes = b""
    """Decompressed."""
    source: str | None = None
    """The caller's address."""
    origin: str = ""
    """The firewall's URL as the caller knows it, for links that lead back to it."""
    reviewer: str | None = None
    """Set only by memsieve itself, on a request made for an operator: a release or an erasure."""


@dataclass(slots=True)
class Response:
    status: int
    headers: CIMultiDict[str] = field(default_factory=CIMultiDict)
    body: bytes = b""
    stream: AsyncGenerator[bytes] | None = None
    """Server-sent events, in place of a body. An empty chunk means that the backend is idle."""
    tables: Sequence[str] = ()
    """Those that an SQL query named, for the log."""


class Backend(Protocol):
    """Someone else's memory API, or the built-in store."""

    async def send(self, request: Request) -> Response: ...

    async def close(self) -> None: ...


class Refusal(Exception):
    """A request that goes no further. The message reaches the caller, so it quotes no memory."""

    def __init__(
        self, status: int, code: str, message: str, headers: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(message)
        self.status = status
        self.code = code
        self.message = message
        self.headers = headers or {}

    @property
    def blocks(self) -> bool:
        """Whether memsieve stopped the traffic, rather than found the backend down."""
        return self.code not in ("backend_unavailable", "backend_timeout")

    def of_the_backend(self) -> Refusal:
        """The same fault, found in the backend's answer and so not the caller's."""
        return Refusal(502, self.code, f"the backend's answer was withheld: {self.message}")


class NeedsReview(Exception):
    """Raised by a backend that takes this write only from a reviewer; the pipeline holds it."""

    def __init__(self, rule: str) -> None:
        super().__init__(rule)
        self.rule = rule


class RowScreen(Protocol):
    """The read pipeline, lent to the store for rows that SQL must see already screened."""

    def version(self) -> object:
        """Differs from its last value whenever the same rows might now be screened differently."""

    async def screen(
        self, principal: Principal, rows: Sequence[dict[str, Any]]
    ) -> list[dict[str, Any]]:
        """`rows`, shaped as the store's API returns memories: redacted, less the withheld."""

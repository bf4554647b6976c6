"""The requests under way: what they may hold, so that overload is a quick 503, and their pace."""

import types
from collections.abc import Generator
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Self

from memsieve.proxy.exchange import Refusal

SMALL_BYTES = 65_536
"""A body up to this size is not counted, so that large ones cannot crowd it out."""
_PART_BYTES = 40
_CROWD = 4


class NoRoom(Refusal):
    def __init__(self) -> None:
        super().__init__(503, "overloaded", "too many requests are under way", {"Retry-After": "1"})

    def of_the_backend(self) -> Refusal:
        return self


class Stock:
    __slots__ = ("left", "size")

    def __init__(self, size: int) -> None:
        self.size = self.left = size

    def weigh(self, body: bytes) -> int:
        """Parsed, tiny strings and lists take many times their size. Any one body still fits."""
        parts = body.count(b'"') // 2 + body.count(b"[") + body.count(b"{")
        return max(len(body), min(parts * _PART_BYTES, self.size * 5 // 8))


@dataclass(frozen=True, slots=True)
class Capacity:
    requests: Stock
    body_bytes: Stock
    answer_bytes: Stock


class Share:
    """One request's part of the capacity. Bytes count as they arrive, not as they are promised."""

    __slots__ = ("_answer", "_body", "_capacity", "_open")

    def __init__(self, capacity: Capacity) -> None:
        self._capacity = capacity
        self._body = self._answer = 0

    def __enter__(self) -> Self:
        if not self._capacity.requests.left:
            raise NoRoom
        self._capacity.requests.left -= 1
        self._open = True
        current.set(self)
        return self

    def __exit__(self, *exception: object) -> None:
        self._open = False
        self._capacity.requests.left += 1
        self._give_back()

    @property
    def crowded(self) -> bool:
        requests = self._capacity.requests
        return requests.size - requests.left > _CROWD

    def hold_body(self, size: int) -> None:
        self._body = self._grow(self._capacity.body_bytes, self._body, size)

    def hold_answer(self, size: int) -> None:
        self._answer = self._grow(self._capacity.answer_bytes, self._answer, size)

    def weigh_body(self, body: bytes) -> None:
        if len(body) > SMALL_BYTES:
            self.hold_body(self._capacity.body_bytes.weigh(body))

    def weigh_answer(self, body: bytes) -> None:
        if len(body) > SMALL_BYTES:
            self.hold_answer(self._capacity.answer_bytes.weigh(body))

    def _grow(self, stock: Stock, held: int, size: int) -> int:
        # A task that the request started may outlive it, and would never give back what it took.
        if size <= SMALL_BYTES or size <= held or not self._open:
            return held
        if size - held > stock.left:
            # At once, or all that arrive together would be refused together.
            self._give_back()
            raise NoRoom
        stock.left -= size - held
        return size

    def _give_back(self) -> None:
        self._capacity.body_bytes.left += self._body
        self._capacity.answer_bytes.left += self._answer
        self._body = self._answer = 0


current: ContextVar[Share | None] = ContextVar("share", default=None)
"""That of the request being served. An operator's commands have none."""


@types.coroutine
def keep_step() -> Generator[None]:
    """Let the other requests under way finish this stage before any begins the next.

    One request's path is more code than the processor's cache holds, and one stage is not. Taken a
    stage at a time, a crowd of requests costs about a quarter less.
    """
    if (share := current.get()) and share.crowded:
        yield  # as asyncio.sleep(0) does, less two frames

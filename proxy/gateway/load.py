"""Bounds what the requests under way may hold, so that overload is a quick 503 and no more."""

from dataclasses import dataclass
from typing import Self

from memsieve.proxy.exchange import Refusal

_SMALL_BYTES = 65_536


@dataclass(slots=True)
class Capacity:
    """What is left."""

    requests: int
    bytes: int


class Share:
    """One request's part of the capacity. Bytes count as they arrive, not as they are promised."""

    __slots__ = ("_bytes", "_left")

    def __init__(self, capacity: Capacity) -> None:
        self._left = capacity
        self._bytes = 0

    def __enter__(self) -> Self:
        if not self._left.requests:
            raise _overloaded()
        self._left.requests -= 1
        return self

    def __exit__(self, *exception: object) -> None:
        self._left.requests += 1
        self._left.bytes += self._bytes

    def grow_to(self, size: int) -> None:
        """A small body is free, so that large ones cannot crowd it out."""
        if size > max(_SMALL_BYTES, self._bytes):
            if size - self._bytes > self._left.bytes:
                raise _overloaded()
            self._left.bytes -= size - self._bytes
            self._bytes = size


def _overloaded() -> Refusal:
    return Refusal(503, "overloaded", "too many requests are under way", {"Retry-After": "1"})

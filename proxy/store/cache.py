"""A cache with a budget in bytes, shared between threads."""

from collections import OrderedDict
from collections.abc import Hashable
from threading import Lock


class Cache[V]:
    """Drops the least recently used. The newest entry stays even if it alone is over budget."""

    def __init__(self, megabytes: float) -> None:
        self._budget = megabytes * 2**20
        self._entries: OrderedDict[Hashable, tuple[V, int]] = OrderedDict()
        self._used = 0
        self._lock = Lock()

    def get(self, key: Hashable) -> V | None:
        with self._lock:
            if key not in self._entries:
                return None
            self._entries.move_to_end(key)
            return self._entries[key][0]

    def put(self, key: Hashable, value: V, size: int) -> None:
        with self._lock:
            self._forget(key)
            self._entries[key] = value, size
            self._used += size
            self._shrink_to(self._budget)

    def make_room(self, size: int) -> None:
        with self._lock:
            self._shrink_to(self._budget - size)

    def drop(self, key: Hashable) -> None:
        with self._lock:
            self._forget(key)

    def clear(self) -> None:
        with self._lock:
            self._entries.clear()
            self._used = 0

    def _shrink_to(self, size: float) -> None:
        while self._used > size and len(self._entries) > 1:
            self._forget(next(iter(self._entries)))

    def _forget(self, key: Hashable) -> None:
        if entry := self._entries.pop(key, None):
            self._used -= entry[1]

"""Token buckets in a file that all the workers of one server map into memory."""

import fcntl
import hashlib
import mmap
import os
import threading
from functools import lru_cache
from pathlib import Path

from memsieve.proxy.identity.rates import Buckets

_FILE = "buckets"
_SLOTS = 2**16
_NEIGHBOURS = 16


class MappedBuckets(Buckets):
    """A hash table of fixed size. The monotonic clock is the same for every process."""

    @staticmethod
    def create(folder: Path) -> None:
        # Written out, since storing to a hole on a full disk is a SIGBUS.
        (folder / _FILE).write_bytes(bytes(16 * _SLOTS))

    def __init__(self, folder: Path) -> None:
        self._file = os.open(folder / _FILE, os.O_RDWR)
        memory = memoryview(mmap.mmap(self._file, 0))
        self._tags = memory[: 8 * _SLOTS].cast("Q")
        self._times = memory[8 * _SLOTS :].cast("d")
        self._threads = threading.Lock()

    def take(self, bucket: str, rate: float, size: float) -> float:
        with self:
            return super().take(bucket, rate, size)

    def drain(self, bucket: str, seconds: float) -> None:
        with self:
            super().drain(bucket, seconds)

    def __enter__(self) -> None:
        """The kernel frees a file lock when its holder is killed, unlike a semaphore."""
        self._threads.acquire()
        fcntl.flock(self._file, fcntl.LOCK_EX)

    def __exit__(self, *exception: object) -> None:
        fcntl.flock(self._file, fcntl.LOCK_UN)
        self._threads.release()

    def _get(self, bucket: str) -> float:
        tag = _tag(bucket)
        slot = self._slot(tag)
        return self._times[slot] if self._tags[slot] == tag else 0

    def _set(self, bucket: str, full_at: float) -> None:
        tag = _tag(bucket)
        slot = self._slot(tag)
        self._tags[slot], self._times[slot] = tag, full_at

    def _slot(self, tag: int) -> int:
        """The bucket's own, or else that of the neighbour that is soonest full."""
        first = tag % (_SLOTS - _NEIGHBOURS)
        slots = range(first, first + _NEIGHBOURS)
        for slot in slots:
            if self._tags[slot] == tag:
                return slot
        return min(slots, key=self._times.__getitem__)


@lru_cache(maxsize=4096)
def _tag(bucket: str) -> int:
    return int.from_bytes(hashlib.blake2b(bucket.encode(), digest_size=8).digest())

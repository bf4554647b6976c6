"""Tells every process that a sanction or an erasure has changed.

The truth is a version number in the database. Processes that share a data folder also map one
small file, which changes whenever the version does, so a request can check for news without a
system call. Replicas elsewhere learn by polling, or sooner if a listener relays the news.
"""

import logging
import mmap
import os
import threading
from collections.abc import Callable
from pathlib import Path

from memsieve.proxy.db import Connection, Database, DatabaseError
from memsieve.proxy.host.files import open_private

_POLL_SECONDS = 0.2
_STAMP = 8

logger = logging.getLogger(__name__)


def current_version(c: Connection) -> int:
    return int(c.value("SELECT version FROM audit_state"))


def next_version(c: Connection) -> int:
    """Locks the row until the commit, so versions become visible in their order."""
    return int(c.value("UPDATE audit_state SET version = version + 1 RETURNING version"))


class Notices:
    def __init__(self, path: Path, db: Database) -> None:
        self._db = db
        handle = open_private(path)
        try:
            # Written, not truncated to size: storing to a hole on a full disk is a SIGBUS.
            if os.fstat(handle).st_size < _STAMP:
                os.write(handle, os.urandom(_STAMP))
            self.stamp = memoryview(mmap.mmap(handle, _STAMP)).cast("Q")
            """`stamp[0]` differs from its last value whenever there may be news."""
        finally:
            os.close(handle)
        self.listeners: list[Callable[[], None]] = []
        """Called after each change made here, to tell other replicas to `wake`."""
        self._closed = threading.Event()
        self._poller: threading.Thread | None = None

    def announce(self) -> None:
        """To be called once a change is committed."""
        self.wake()
        for listener in self.listeners:
            listener()

    def wake(self) -> None:
        """Have the processes of this data folder look at the database again."""
        self.stamp[0] = int.from_bytes(os.urandom(_STAMP))

    def watch(self) -> None:
        """Poll for changes by other replicas, and by a process that died before announcing."""
        if self._poller is None:
            self._poller = threading.Thread(
                target=self._poll, args=[self._version()], name="audit-notices", daemon=True
            )
            self._poller.start()

    def close(self) -> None:
        self._closed.set()
        if self._poller:
            self._poller.join()

    def _version(self) -> int:
        with self._db.read() as c:
            return current_version(c)

    def _poll(self, seen: int) -> None:
        while not self._closed.wait(_POLL_SECONDS):
            try:
                version = self._version()
            except DatabaseError as error:
                # No decision can be logged meanwhile, so no request is served on old news.
                logger.debug("cannot poll for notices: %s", error)
                continue
            if version != seen:
                seen = version
                self.wake()

"""SQLite: a private file in WAL mode, synced at every commit."""

import fcntl
import os
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from memsieve.proxy.db.base import Connection, Cursor, Database, DatabaseError
from memsieve.proxy.host.files import open_private, private_folder, write_durably

_BUSY_SECONDS = 30
_SETUP = """
    PRAGMA synchronous = FULL;
    PRAGMA secure_delete = ON;
    PRAGMA foreign_keys = ON;
    PRAGMA journal_size_limit = 16777216;
"""


class _Connection(Connection):
    dialect = "sqlite"

    def __init__(self, path: Path) -> None:
        self.raw = sqlite3.connect(
            path,
            timeout=_BUSY_SECONDS,
            isolation_level=None,
            check_same_thread=False,
            cached_statements=256,
        )
        self.raw.executescript(_SETUP)

    def execute(self, sql: str, params: Sequence[object] = ()) -> Cursor:
        return self.raw.execute(sql, params)

    def executemany(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        self.raw.executemany(sql, rows)


class Sqlite(Database):
    dialect = "sqlite"

    def __init__(self, path: Path) -> None:
        self.name = str(path)
        self._path = path
        self._readers: list[_Connection] = []
        self._writing = threading.Lock()
        with self._errors():
            private_folder(path.parent)
            if not path.exists():
                # SQLite gives its side files the mode of the main one.
                write_durably(path, b"", replace=False)
            self._turnstile = open_private(Path(f"{path}-lock"))
            self._writer = _Connection(path)
        with self.autocommit() as c:
            c.value("PRAGMA journal_mode = WAL")

    @contextmanager
    def read(self) -> Iterator[Connection]:
        with self._errors():
            try:
                connection = self._readers.pop()
            except IndexError:
                connection = _Connection(self._path)
            connection.execute("BEGIN")
            try:
                yield connection
            finally:
                connection.raw.rollback()
                self._readers.append(connection)

    def write(self, lock: str | None = None) -> AbstractContextManager[Connection]:
        return self._turn(transaction=True)

    def autocommit(self) -> AbstractContextManager[Connection]:
        return self._turn(transaction=False)

    def scrub(self, *tables: str) -> None:
        """SQLite rewrites the whole file or nothing. With no tables, only the WAL is emptied."""
        with self.autocommit() as c:
            if tables:
                c.execute("VACUUM")
            if c.value("PRAGMA wal_checkpoint(TRUNCATE)"):
                raise DatabaseError(
                    f"{self.name}: a long read keeps deleted data in the write-ahead log;"
                    " try again when it has ended"
                )

    def close(self) -> None:
        with self._writing:
            while self._readers:
                self._readers.pop().raw.close()
            self._writer.raw.close()
            if self._turnstile >= 0:
                os.close(self._turnstile)
                self._turnstile = -1

    @contextmanager
    def _turn(self, *, transaction: bool) -> Iterator[Connection]:
        # SQLite's own busy handler sleeps and polls, so a busy process starves the others.
        # The kernel wakes a process that waits on a file lock at once.
        raw = self._writer.raw
        with self._writing, self._errors():
            fcntl.flock(self._turnstile, fcntl.LOCK_EX)
            try:
                if transaction:
                    raw.execute("BEGIN IMMEDIATE")
                yield self._writer
                if transaction:
                    raw.commit()
            finally:
                try:
                    if raw.in_transaction:
                        raw.rollback()
                finally:
                    fcntl.flock(self._turnstile, fcntl.LOCK_UN)

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            raise DatabaseError(f"{self.name}: {error}") from error

"""PostgreSQL: a pool of connections that outlives restarts of the server."""

import re
import select
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import count

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.pq import TransactionStatus

from memsieve.proxy.db.base import Connection, Cursor, Database, DatabaseError, Row

_MOST_CONNECTIONS = 16
_WAIT_SECONDS = 30
# A server that vanishes without closing its sockets must fail requests, not hang them.
_DEFAULTS = {"application_name": "memsieve", "connect_timeout": "5", "tcp_user_timeout": "15000"}
_LITERAL_OR_MARK = re.compile(r"'[^']*'|\?")


@lru_cache(maxsize=1024)
def _numbered(sql: str) -> str:
    numbers = count(1)
    return _LITERAL_OR_MARK.sub(lambda m: f"${next(numbers)}" if m[0] == "?" else m[0], sql)


class _Connection(Connection):
    dialect = "postgresql"

    def __init__(self, conninfo: str) -> None:
        self.raw: psycopg.Connection[Row] = psycopg.connect(
            conninfo, autocommit=True, cursor_factory=psycopg.RawCursor
        )
        self.raw.execute(
            "SELECT set_config('synchronous_commit', 'on', false)"
            " WHERE current_setting('synchronous_commit') = 'off'"
        )

    def execute(self, sql: str, params: Sequence[object] = ()) -> Cursor:
        return self.raw.execute(_numbered(sql), params or None, binary=True)

    def executemany(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        self.raw.cursor().executemany(_numbered(sql), rows)

    def hung_up(self) -> bool:
        """A server has nothing to say to an idle connection but goodbye. Costs no round trip."""
        poll = select.poll()
        poll.register(self.raw, select.POLLIN)
        return bool(poll.poll(0))


class Postgres(Database):
    """Connects on demand, in the caller's thread.

    psycopg's own pool connects in the background and backs off. Its callers would wait out a
    time-out while the server is down, and go on failing for a while after it is back.
    """

    dialect = "postgresql"

    def __init__(self, url: str) -> None:
        try:
            options = _DEFAULTS | conninfo_to_dict(url)
        except psycopg.Error:
            # The driver's message would quote the password.
            raise DatabaseError(
                "the database URL cannot be read; write postgresql://USER@HOST:PORT/DATABASE"
            ) from None
        self.name = f"postgresql://{options.get('host', '')}/{options.get('dbname', '')}"
        self._conninfo = psycopg.conninfo.make_conninfo("", **options)
        self._idle: list[_Connection] = []
        self._slots = threading.BoundedSemaphore(_MOST_CONNECTIONS)
        with self.autocommit():
            pass

    @contextmanager
    def read(self) -> Iterator[Connection]:
        with self.autocommit() as c:
            c.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield c
            # At a rollback, psycopg drops every statement that the connection has prepared.
            c.execute("COMMIT")

    @contextmanager
    def write(self, lock: str | None = None) -> Iterator[Connection]:
        with self.autocommit() as c:
            c.execute("BEGIN ISOLATION LEVEL READ COMMITTED")
            if lock is not None:
                c.execute("SELECT pg_advisory_xact_lock(hashtextextended(?, 0))", [lock])
            yield c
            if c.raw.info.transaction_status == TransactionStatus.INERROR:
                # COMMIT would roll back, and report success.
                raise DatabaseError(f"{self.name}: a statement of the transaction failed")
            c.execute("COMMIT")

    @contextmanager
    def autocommit(self) -> Iterator[_Connection]:
        if not self._slots.acquire(timeout=_WAIT_SECONDS):
            raise DatabaseError(f"{self.name}: all {_MOST_CONNECTIONS} connections are busy")
        try:
            connection = self._borrow()
            try:
                yield connection
            finally:
                self._give_back(connection)
        except psycopg.Error as error:
            # Only the first line: the details quote the values of a row.
            reason = str(error).partition("\n")[0]
            raise DatabaseError(f"{self.name}: {reason}") from None
        finally:
            self._slots.release()

    def scrub(self, *tables: str) -> None:
        """The server's write-ahead log and its archives are beyond a client's reach."""
        with self.autocommit() as c:
            for table in tables:
                c.execute(f"VACUUM FULL {table}")

    def close(self) -> None:
        while self._idle:
            self._idle.pop().raw.close()

    def _borrow(self) -> _Connection:
        while True:
            try:
                connection = self._idle.pop()
            except IndexError:
                return _Connection(self._conninfo)
            if not connection.hung_up():
                return connection
            connection.raw.close()

    def _give_back(self, connection: _Connection) -> None:
        try:
            connection.raw.rollback()
        except psycopg.Error:
            connection.raw.close()
        else:
            self._idle.append(connection)

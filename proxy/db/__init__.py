"""One SQL text for SQLite and PostgreSQL.

base       `Database` and `Connection`: transactions, migrations, the one `DatabaseError`
sqlite     a private file in WAL mode, synced at every commit
postgres   a pool that outlives restarts of the server
batching   `GroupCommit`, which lets many asyncio callers share one commit
settings   a URL, as the config checks it
"""

from pathlib import Path

from memsieve.proxy.db.base import Connection, Database, DatabaseError, Row, Step, marks, portions
from memsieve.proxy.db.batching import GroupCommit, Overloaded

__all__ = [
    "Connection",
    "Database",
    "DatabaseError",
    "GroupCommit",
    "Overloaded",
    "Row",
    "Step",
    "marks",
    "open_database",
    "portions",
]

POSTGRESQL_SCHEMES = ("postgresql://", "postgres://")


def open_database(location: Path | str) -> Database:
    """Open a SQLite file, making it if need be, or a `postgresql://` URL."""
    if isinstance(location, str) and "://" in location:
        if not location.startswith(POSTGRESQL_SCHEMES):
            scheme = location.partition("://")[0]
            raise DatabaseError(f"unknown database {scheme}://; use postgresql:// or a file's path")
        from memsieve.proxy.db.postgres import Postgres

        return Postgres(location)
    from memsieve.proxy.db.sqlite import Sqlite

    return Sqlite(Path(location))

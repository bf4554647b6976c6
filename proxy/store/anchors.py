"""Each scope's latest version, noted outside the database so that a rollback of it shows."""

import logging
from collections.abc import Mapping
from pathlib import Path

from memsieve.proxy.db import DatabaseError, open_database

logger = logging.getLogger(__name__)

_TABLE = """CREATE TABLE anchors (
    tag BYTEA PRIMARY KEY, tenant TEXT NOT NULL, version BIGINT NOT NULL) {clustered}"""


class Anchors:
    """Written after the commit that they describe: an anchor may lag, but it never leads."""

    def __init__(self, folder: Path) -> None:
        self._db = open_database(folder / "anchors.sqlite")
        self._db.migrate("anchors", [[_TABLE]])
        with self._db.autocommit() as c:
            c.execute("PRAGMA synchronous = NORMAL")

    def version(self, tag: bytes) -> int:
        with self._db.read() as c:
            return c.value("SELECT version FROM anchors WHERE tag = ?", [tag]) or 0

    def of_tenant(self, tenant: str) -> dict[bytes, int]:
        with self._db.read() as c:
            rows = c.execute("SELECT tag, version FROM anchors WHERE tenant = ?", [tenant])
            return dict(rows.fetchall())

    def advance(self, tenant: str, versions: Mapping[bytes, int]) -> None:
        if not versions:
            return
        try:
            with self._db.autocommit() as c:
                c.insert(
                    "anchors (tag, tenant, version)",
                    [(tag, tenant, version) for tag, version in versions.items()],
                    "ON CONFLICT (tag) DO UPDATE SET version = max(version, excluded.version)",
                )
        except DatabaseError as error:  # the write itself is safe, and must be acknowledged
            logger.warning("store: cannot note the latest versions: %s", error)

    def forget(self, tag: bytes) -> None:
        with self._db.autocommit() as c:
            c.execute("DELETE FROM anchors WHERE tag = ?", [tag])

    def close(self) -> None:
        self._db.close()

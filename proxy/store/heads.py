"""A scope's sealed head: the sum of its rows, against which a missing or older row shows."""

import logging
from collections.abc import Iterable
from typing import Literal, NamedTuple

from memsieve.proxy.db import Connection, Database
from memsieve.proxy.exchange import Refusal
from memsieve.proxy.identity.principal import Scopes
from memsieve.proxy.store.anchors import Anchors
from memsieve.proxy.store.cache import Cache
from memsieve.proxy.store.metrics import Metrics
from memsieve.proxy.store.rows import Row, Sealer
from memsieve.proxy.store.schema import confine

logger = logging.getLogger(__name__)

Tampering = Literal["altered", "missing", "stale", "rolled_back"]

MODULUS = 2**256
SUBJECTS_PER_PAGE = 1000
_STORED = "subject, version, time, size, active, digest, revised, seal"
_UPSERT = ", ".join(f"{column} = excluded.{column}" for column in _STORED.split(", "))


class Head(NamedTuple):
    version: int = 0
    """Goes up with each change to a row."""
    time: int = 0
    """Of the latest change. A scope's clock never runs backwards, whatever the machines' do."""
    size: int = 0
    active: int = 0
    digest: int = 0
    """The sum of the rows' marks."""
    revised: int = 0
    """The same for rows that have had an earlier version: only those can be put back."""

    def counting(self, row: Row, mark: int, sign: int = 1) -> Head:
        return self._replace(
            size=self.size + sign,
            active=self.active + sign * (row.state == "active"),
            digest=(self.digest + sign * mark) % MODULUS,
            revised=(self.revised + sign * mark * (row.version > 1)) % MODULUS,
        )


class Tampered(Refusal):
    """A scope was changed out of band, and there is no telling which of its rows are sound."""

    def __init__(self, kind: Tampering) -> None:
        super().__init__(
            409,
            "scope_tampered",
            "this scope was changed outside memsieve and is withheld; "
            "an operator must run `memsieve store check`",
        )
        self.kind = kind


class Heads:
    """One tenant's heads."""

    def __init__(
        self, tenant: str, db: Database, sealer: Sealer, anchors: Anchors, metrics: Metrics
    ) -> None:
        self.anchors = anchors
        self._tenant = tenant
        self._db = db
        self._sealer = sealer
        self._metrics = metrics
        self._logged: Cache[bool] = Cache(megabytes=1)

    def tag(self, subject: str) -> bytes:
        """Stands for a subject in what must outlive its erasure."""
        return self._sealer.of("scope", subject)[:16]

    def head(self, c: Connection, subject: str) -> Head:
        tag = self.tag(subject)
        head = self._stored(c, subject, tag)
        if (anchor := self.anchors.version(tag)) > head.version:
            # Another writer may have committed since this snapshot began.
            with self._db.read() as later:
                confine(later, self._tenant, Scopes([subject]))
                if anchor > self._stored(later, subject, tag).version:
                    raise self.withhold("rolled_back", subject)
        return head

    def save(self, c: Connection, subject: str, head: Head, *, named: bool = True) -> None:
        tag = self.tag(subject)
        *counts, digest, revised = head
        values = (subject if named else None, *counts, digest.to_bytes(32), revised.to_bytes(32))
        c.insert(
            f"store_scopes (tenant, tag, {_STORED})",
            [(self._tenant, tag, *values, self._sealer.of("head", (tag, *values)))],
            f"ON CONFLICT (tenant, tag) DO UPDATE SET {_UPSERT}",
        )

    def total(self, rows: Iterable[Row]) -> Head:
        head = Head()
        for row in rows:
            head = head.counting(row, self._sealer.mark(row.entry))
        return head

    def subjects(
        self, c: Connection, prefix: str, after: str, limit: int = SUBJECTS_PER_PAGE
    ) -> list[str]:
        """Those that start with `prefix` and have memories, in order."""
        rows = c.execute(
            "SELECT subject FROM store_scopes WHERE tenant = ? AND subject > ? AND size > 0"
            " AND substr(subject, 1, ?) = ? ORDER BY subject LIMIT ?",
            [self._tenant, after, len(prefix), prefix, limit],
        )
        return [subject for (subject,) in rows.fetchall()]

    def report(self, kind: Tampering, subject: str, item: object = None) -> None:
        self._metrics.tampering.labels(kind).inc()
        about = f"{kind}, tenant {self._tenant!r}, scope {self.tag(subject).hex()}"
        if item is not None:
            about += f", id {item!r:.80}"
        if not self._logged.get(about):
            self._logged.put(about, True, size=512)
            logger.error("store: changed outside memsieve (%s); run `memsieve store check`", about)

    def withhold(self, kind: Tampering, subject: str) -> Tampered:
        self.report(kind, subject)
        return Tampered(kind)

    def _stored(self, c: Connection, subject: str, tag: bytes) -> Head:
        found = c.execute(
            f"SELECT {_STORED} FROM store_scopes WHERE tenant = ? AND tag = ?", [self._tenant, tag]
        ).fetchall()
        if not found:
            # Rows without a head were forged, or their head was removed; loading them tells which.
            return Head()
        if not self._sealer.vouches("head", (tag, *found[0])):
            raise self.withhold("altered", subject)
        _, version, time, size, active, digest, revised, _ = found[0]
        return Head(version, time, size, active, int.from_bytes(digest), int.from_bytes(revised))

"""What a route's handler is given."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from memsieve.proxy.exchange import Refusal, Request
from memsieve.proxy.store.access import Access
from memsieve.proxy.store.api import MEMORY_ID
from memsieve.proxy.store.housekeeping import Housekeeping
from memsieve.proxy.store.metrics import Metrics
from memsieve.proxy.store.reader import Reader
from memsieve.proxy.store.rows import Row
from memsieve.proxy.store.settings import StoreSettings
from memsieve.proxy.store.sql.service import SqlService
from memsieve.proxy.store.tenants import Tenant
from memsieve.proxy.store.vectors import Embedder

_MEMORY_ID = re.compile(MEMORY_ID)


def missing(what: str = "memory") -> Refusal:
    return Refusal(404, "not_found", f"no such {what}")


@dataclass(frozen=True, slots=True)
class Services:
    settings: StoreSettings
    metrics: Metrics
    embedder: Embedder | None
    housekeeping: Housekeeping
    sql: SqlService


@dataclass(slots=True)
class Call:
    request: Request
    target: str
    """The memory id in the path, if it has one."""
    tenant: Tenant
    access: Access
    services: Services
    status: int = 200
    tables: Sequence[str] = ()
    """Those that an SQL query named, for the audit log."""

    async def read[T](self, work: Callable[[Reader], T]) -> T:
        return await self.tenant.read(self.request.principal.read, work)

    def locate(self, reader: Reader, *, even_deleted: bool = False) -> Row:
        """The memory in the path. One that the caller may not see answers as a missing one does."""
        row = reader.get(self.target) if _MEMORY_ID.fullmatch(self.target) else None
        if row and (even_deleted if row.state == "deleted" else self.access.shows(row)):
            return row
        raise missing()

    async def embed(self, text: str) -> bytes | None:
        embedder = self.services.embedder
        vectors = await embedder.embed([text]) if embedder and text.strip() else None
        return vectors[0] if vectors else None

    def recalled(self, rows: list[Row]) -> None:
        if self.request.reviewer is None:
            self.services.housekeeping.note_recall(self.tenant, rows)

"""What the store does between requests, so that no request waits for it."""

import asyncio
import logging
from collections import Counter, defaultdict, deque
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from functools import partial

from memsieve.proxy.db import DatabaseError, Overloaded, marks, portions
from memsieve.proxy.identity.principal import EVERYTHING
from memsieve.proxy.store import integrity, maintenance, search
from memsieve.proxy.store.edit import IN_SCOPE, Edit
from memsieve.proxy.store.heads import Tampered
from memsieve.proxy.store.metrics import Metrics
from memsieve.proxy.store.reader import Reader
from memsieve.proxy.store.rows import Derived, Row, now
from memsieve.proxy.store.settings import MaintenanceSettings
from memsieve.proxy.store.sql.service import SqlService
from memsieve.proxy.store.tenants import Tenant, Tenants
from memsieve.proxy.store.vectors import Embedder
from memsieve.rules.errors import UserError

logger = logging.getLogger(__name__)

_TICK_SECONDS = 2
_CENSUS_SECONDS = 10
_COPY_SECONDS = 600
_SCOPES_PER_COMMIT = 20
_ADDITIONS_PER_TICK = 20


class Housekeeping:
    def __init__(
        self,
        tenants: Tenants,
        sql: SqlService,
        embedder: Embedder | None,
        settings: MaintenanceSettings,
        metrics: Metrics,
    ) -> None:
        self._tenants = tenants
        self._sql = sql
        self._embedder = embedder
        self._settings = settings
        self._metrics = metrics
        self._recalls: defaultdict[tuple[Tenant, str], Counter[str]] = defaultdict(Counter)
        self._additions: deque[tuple[Tenant, Row, Derived]] = deque(maxlen=_ADDITIONS_PER_TICK)
        self._tasks: list[asyncio.Task[None]] = []
        self.take_turn: Callable[[str, float], bool] = lambda job, seconds: True
        """Whether a job that is due once in so many seconds falls to this process. It may block."""

    def start(self) -> None:
        if self._tasks:
            return
        chores: list[tuple[float, Callable[[], Awaitable[None]]]] = [
            (_TICK_SECONDS, self._save_recalls),
            (_TICK_SECONDS, self._measure_additions),
            (_CENSUS_SECONDS, self._count),
            (_COPY_SECONDS, self._drop_copies),
        ]
        if hours := self._settings.every_hours:
            chores.append((hours * 3600, partial(self._maintain, hours * 3600)))
        self._tasks = [asyncio.create_task(_every(*chore)) for chore in chores]

    def note_recall(self, tenant: Tenant, rows: Iterable[Row]) -> None:
        for row in rows:
            self._recalls[tenant, row.subject][row.id] += 1

    def note_addition(self, tenant: Tenant, row: Row, derived: Derived) -> None:
        """Under load the histogram gets a sample, which is all that setting a threshold needs."""
        self._additions.append((tenant, row._replace(content="", metadata=None), derived))

    def forget(self, tenant: Tenant, subject: str) -> None:
        self._recalls.pop((tenant, subject), None)
        self._additions.clear()

    async def catch_up(self) -> None:
        """Do now what the next ticks would."""
        await self._save_recalls()
        await self._measure_additions()
        await self._count()

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        with suppress(DatabaseError, Overloaded):
            await self._save_recalls()

    async def _save_recalls(self) -> None:
        for scopes in portions(list(self._recalls), _SCOPES_PER_COMMIT):
            await asyncio.gather(
                *(
                    tenant.write(EVERYTHING, subject, partial(_warm, counts))
                    for tenant, subject in scopes
                    if (counts := self._recalls.pop((tenant, subject), None))
                )
            )

    async def _measure_additions(self) -> None:
        additions = list(self._additions)
        self._additions.clear()
        for tenant, row, derived in additions:
            with suppress(Tampered):
                await tenant.read(EVERYTHING, partial(self._measure, row, derived))

    def _measure(self, row: Row, derived: Derived, reader: Reader) -> None:
        view = reader.view(row.subject, derived.vector)
        earlier = view.index.holding([row.partition], view.now) & ~view.index.after(row.id)
        if (own := view.index.position(row.id)) is not None:
            earlier[own] = False
        if found := search.closest(view, earlier, derived):
            self._metrics.similarity.observe(found[1])

    async def _count(self) -> None:
        counts = [await tenant.read(EVERYTHING, _active) for tenant in await self._tenants.all()]
        self._metrics.memories.set(sum(counts))

    async def _drop_copies(self) -> None:
        """After another process's erasure they are never served, but they would linger."""
        self._sql.drop_copies()

    async def _maintain(self, seconds: float) -> None:
        if not await asyncio.to_thread(self.take_turn, "store maintenance", seconds):
            return
        for tenant in await self._tenants.all():
            await maintenance.maintain(tenant, self._settings, self._metrics, now())
            if self._embedder:
                await integrity.reindex(tenant, self._embedder, only_vectors=True)


async def _every(seconds: float, chore: Callable[[], Awaitable[None]]) -> None:
    while True:
        await asyncio.sleep(seconds)
        try:
            await chore()
        except (UserError, Overloaded) as error:
            logger.warning("store: housekeeping will try again: %s", error)
        except Exception:
            logger.exception("store: housekeeping failed")


def _warm(counts: Counter[str], edit: Edit) -> None:
    by_count = defaultdict(list)
    for memory_id, count in counts.items():
        by_count[count].append(memory_id)
    for count, ids in by_count.items():
        for some in portions(ids, maintenance.BATCH):
            edit.c.execute(
                "UPDATE store_memories SET recalls = recalls + ?, recalled_at = ?"
                f" WHERE {IN_SCOPE} AND id IN ({marks(some)})",
                [count, now(), *edit.scope, *some],
            )


def _active(reader: Reader) -> int:
    total = reader.c.value("SELECT sum(active) FROM store_scopes WHERE tenant = ?", [reader.tenant])
    return int(total or 0)

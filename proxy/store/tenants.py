"""A tenant's database, with the threads that read it and the queue that writes it."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple, Self
from urllib.parse import quote, unquote

from prometheus_client import CollectorRegistry

from memsieve.proxy.db import Connection, Database, DatabaseError, GroupCommit, open_database
from memsieve.proxy.exchange import NeedsReview, Refusal
from memsieve.proxy.host import heap
from memsieve.proxy.host.keyring import Keyring
from memsieve.proxy.identity.principal import EVERYTHING, Scopes
from memsieve.proxy.store import schema
from memsieve.proxy.store.anchors import Anchors
from memsieve.proxy.store.cache import Cache
from memsieve.proxy.store.edit import Edit
from memsieve.proxy.store.heads import Heads
from memsieve.proxy.store.metrics import Metrics
from memsieve.proxy.store.reader import Loaded, Reader
from memsieve.proxy.store.rows import Sealer
from memsieve.proxy.store.settings import StoreSettings

logger = logging.getLogger(__name__)


FOLDER = "store"
_READER_THREADS = 4


class _Job(NamedTuple):
    scopes: Scopes
    subject: str
    work: Callable[[Edit], Any]
    reviewer: str | None


class Tenant:
    def __init__(self, name: str, db: Database, tenants: Tenants) -> None:
        self.name = name
        self.db = db
        self.sealer = Sealer(tenants.key, name)
        self.heads = Heads(name, db, self.sealer, tenants.anchors, tenants.metrics)
        self._tenants = tenants
        self._check_key()
        self._queue = GroupCommit(self._commit, name="store-commit")

    async def read[T](self, scopes: Scopes, work: Callable[[Reader], T]) -> T:
        """Run `work` on one snapshot, off the event loop."""

        def run() -> T:
            with self.reader(scopes) as reader:
                return work(reader)

        return await asyncio.get_running_loop().run_in_executor(self._tenants.threads, run)

    @contextmanager
    def reader(self, scopes: Scopes) -> Iterator[Reader]:
        with self.db.read() as c:
            schema.confine(c, self.name, scopes)
            yield Reader(c, self.name, scopes, self.sealer, self.heads, self._tenants.indexes)

    async def write[T](
        self, scopes: Scopes, subject: str, work: Callable[[Edit], T], reviewer: str | None = None
    ) -> T:
        """Run `work` as the only writer of a scope: all of it or none, and on disk on return."""
        if subject not in scopes:
            raise Refusal(403, "out_of_scope", "this principal may not write that subject")
        result: T = await self._queue.submit(_Job(scopes, subject, work, reviewer))
        return result

    def uncache(self, subject: str) -> None:
        self._tenants.indexes.drop((self.name, subject))

    async def subjects(self) -> AsyncIterator[str]:
        """Every subject that has memories, read a page at a time."""
        after = ""

        def page(reader: Reader) -> list[str]:
            return self.heads.subjects(reader.c, "", after)

        while subjects := await self.read(EVERYTHING, page):
            for subject in subjects:
                yield subject
            after = subjects[-1]

    async def close(self) -> None:
        await self._queue.close()

    def _commit(self, jobs: list[_Job]) -> list[Any]:
        results: list[Any] = [None] * len(jobs)
        versions: dict[bytes, int] = {}
        with self.db.write() as c:
            # In one order everywhere, so that two processes' batches cannot deadlock.
            for place, job in sorted(enumerate(jobs), key=lambda pair: pair[1].subject):
                results[place] = self._apply(c, job, versions)
        self.heads.anchors.advance(self.name, versions)
        return results

    def _apply(self, c: Connection, job: _Job, versions: dict[bytes, int]) -> Any:
        tag = self.heads.tag(job.subject)
        schema.confine(c, self.name, job.scopes)
        if c.dialect == "postgresql":
            c.execute("SELECT pg_advisory_xact_lock(?)", [int.from_bytes(tag[:8], signed=True)])
        edit = Edit(c, self.name, job.subject, job.reviewer, self.sealer, self.heads)
        c.execute("SAVEPOINT job")
        try:
            result = edit.run(job.work)
        except Exception as error:
            result = _refusal(error)
            c.execute("ROLLBACK TO job")
        else:
            if edit.saved:
                versions[tag] = edit.head.version
        c.execute("RELEASE job")
        return result

    def _check_key(self) -> None:
        """Under another master key every row would look forged; say what is really wrong."""
        expected = self.sealer.of("key", ())
        with self.db.write() as c:
            c.insert("store_tenants", [(self.name, expected)], "ON CONFLICT DO NOTHING")
            found = c.value("SELECT key_check FROM store_tenants WHERE tenant = ?", [self.name])
        if found != expected:
            raise DatabaseError(
                f"{self.db.name}: the store was written under another master key; "
                "restore master.key, or set MEMSIEVE_MASTER_KEY to it"
            )


def _refusal(error: Exception) -> Exception:
    """What fails one job alone. Anything else is raised, and fails its batch."""
    if isinstance(error, Refusal | NeedsReview):
        return error
    if str(error).startswith(schema.REFUSED_BY_TRIGGER):
        return Refusal(403, "protected_partition", "rules are changed only through review")
    raise error


class Tenants:
    """Opens each tenant's database on first use."""

    def __init__(
        self,
        data_dir: Path,
        settings: StoreSettings,
        keyring: Keyring,
        metrics: Metrics | None = None,
    ) -> None:
        self.key = keyring.derive("store seals")
        self.metrics = metrics or Metrics(CollectorRegistry())
        self.settings = settings
        self._folder = data_dir / FOLDER
        self.anchors = Anchors(settings.anchor_dir or self._folder)
        self.indexes: Cache[Loaded] = Cache(settings.index_cache_mb)
        heap.share()
        self.threads = ThreadPoolExecutor(_READER_THREADS, "store-read")
        self._databases: dict[Path | str, Database] = {}
        self._tenants: dict[str, Tenant] = {}
        self._opening = Lock()

    async def get(self, name: str) -> Tenant:
        return self._tenants.get(name) or await asyncio.to_thread(self.open, name)

    async def all(self) -> list[Tenant]:
        return [await self.get(name) for name in await asyncio.to_thread(self.names)]

    def open(self, name: str) -> Tenant:
        url = self.settings.tenant_databases.get(name, self.settings.database)
        db = self._database(url or self._folder / f"{quote(name, safe='')}.db")
        with self._opening:
            if name not in self._tenants:
                self._tenants[name] = Tenant(name, db, self)
            return self._tenants[name]

    def names(self) -> list[str]:
        """Every tenant that has used the store."""
        names = set(self.settings.tenant_databases)
        if url := self.settings.database:
            with self._database(url).read() as c:
                names.update(name for (name,) in c.execute("SELECT tenant FROM store_tenants"))
        else:
            names.update(unquote(path.stem) for path in self._folder.glob("*.db"))
        return sorted(names)

    async def close(self) -> None:
        for tenant in self._tenants.values():
            await tenant.close()
        await asyncio.to_thread(self.threads.shutdown)
        for db in self._databases.values():
            db.close()
        self.anchors.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    def _database(self, location: Path | str) -> Database:
        with self._opening:
            if location not in self._databases:
                db = open_database(location)
                db.migrate("store", schema.STEPS)
                _warn_if_unconfined(db)
                self._databases[location] = db
            return self._databases[location]


def _warn_if_unconfined(db: Database) -> None:
    if db.dialect == "postgresql":
        with db.read() as c:
            if not c.value("SELECT row_security_active('store_memories')"):
                logger.warning(
                    "store: %s: this role bypasses row-level security; connect as one that is "
                    "no superuser and lacks BYPASSRLS",
                    db.name,
                )

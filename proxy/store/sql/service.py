"""Which rows an agent's SQL sees, and for how long a copy of them serves."""

import asyncio
from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec

from memsieve.proxy.exchange import Refusal, RowScreen
from memsieve.proxy.identity.principal import Principal, Scopes
from memsieve.proxy.store import api
from memsieve.proxy.store.access import Access, as_memory
from memsieve.proxy.store.cache import Cache
from memsieve.proxy.store.heads import Head
from memsieve.proxy.store.metrics import Metrics
from memsieve.proxy.store.reader import Reader
from memsieve.proxy.store.rows import FOREVER, now
from memsieve.proxy.store.settings import SqlSettings
from memsieve.proxy.store.sql import copy
from memsieve.proxy.store.sql.pool import Pool
from memsieve.proxy.store.sql.worker import FULL_TEXT_TABLE
from memsieve.proxy.store.tenants import Tenant

_NARROW_IT = "name one subject with subject_type and subject_id"


class _Export(NamedTuple):
    heads: dict[str, Head]
    expires: int
    """When the next memory begins or ceases to hold."""
    memories: list[dict[str, Any]]
    current: set[str]


class _Cached(NamedTuple):
    screen_version: object
    heads: dict[str, Head]
    expires: int
    copy: copy.Copy


class SqlService:
    def __init__(self, settings: SqlSettings, screen: RowScreen, metrics: Metrics) -> None:
        self._settings = settings
        self._screen = screen
        self._metrics = metrics
        self._pool = Pool(settings)
        self._copies: Cache[_Cached] = Cache(settings.cache_mb)
        self._building = asyncio.Semaphore(settings.workers)

    async def run(
        self, tenant: Tenant, principal: Principal, access: Access, asked: api.Sql
    ) -> api.Table:
        heads = await tenant.read(principal.read, lambda r: self._heads(r, principal.read, asked))
        full_text = FULL_TEXT_TABLE in asked.sql.lower()
        whose = (tenant.name, principal.name, principal.channel, principal.read.patterns)
        key = (*whose, asked.subject_type, asked.subject_id, full_text)
        with self._pool.admission():
            if not (private := self._cached(key, heads)):
                async with self._building:
                    private = self._cached(key, heads)
                    if not private:
                        built = await self._build(tenant, principal, access, asked, full_text)
                        self._copies.put(key, built, len(built.copy.image))
                        private = built.copy
            return await self._pool.run(private, asked.sql)

    def drop_copies(self) -> None:
        self._copies.clear()

    async def close(self) -> None:
        await self._pool.close()

    def _cached(self, key: tuple[object, ...], heads: dict[str, Head]) -> copy.Copy | None:
        """The heads come from the database, so another process's write shows too."""
        cached = self._copies.get(key)
        if not cached or cached[:2] != (self._screen.version(), heads) or now() >= cached.expires:
            return None
        self._metrics.sql_copies.labels("cache").inc()
        return cached.copy

    async def _build(
        self, tenant: Tenant, principal: Principal, access: Access, asked: api.Sql, full_text: bool
    ) -> _Cached:
        version = self._screen.version()  # first, so that a change meanwhile outdates the copy
        export = await tenant.read(
            principal.read, lambda reader: self._export(reader, principal.read, access, asked)
        )
        screened = await self._screen.screen(principal, export.memories)

        def table(*, current: bool) -> Iterator[dict[str, Any]]:
            return (m | access.masks for m in screened if (m["id"] in export.current) == current)

        private = await asyncio.to_thread(
            copy.build, table(current=True), table(current=False), full_text=full_text
        )
        self._check_size(len(private.image))
        self._metrics.sql_copies.labels("built").inc()
        return _Cached(version, export.heads, export.expires, private)

    def _heads(self, reader: Reader, scopes: Scopes, asked: api.Sql) -> dict[str, Head]:
        most = self._settings.max_copy_rows
        if asked.subject_id is not None:
            subjects = {f"{asked.subject_type}:{asked.subject_id}"}
        else:
            wanted = f"{asked.subject_type}:" if asked.subject_type else ""
            subjects = {subject for subject in scopes.exact if subject.startswith(wanted)}
            for prefix in scopes.prefixes:
                shorter, longer = sorted((prefix, wanted), key=len)
                if longer.startswith(shorter):
                    subjects.update(reader.heads.subjects(reader.c, longer, "", most + 1))
        heads, rows = {}, 0
        for subject in sorted(subjects):
            heads[subject] = reader.head(subject)
            rows += heads[subject].active
            if max(rows, len(subjects)) > most:
                limit = f"{most:,} memories (store.sql.max_copy_rows)"
                raise Refusal(413, "scope_too_large", f"SQL reads at most {limit}; {_NARROW_IT}")
        return heads

    def _export(self, reader: Reader, scopes: Scopes, access: Access, asked: api.Sql) -> _Export:
        heads = self._heads(reader, scopes, asked)
        memories, current, expires, size = [], set(), FOREVER, 0
        for subject in heads:
            view = reader.view(subject)
            for _, row in view.fetch(view.index.in_order(view.index.select())):
                if not access.shows(row):
                    continue
                size += len(row.content) + len(row.metadata or "")
                self._check_size(size)
                memories.append(as_memory(row, api.Memory))
                if row.holds(view.now):
                    current.add(row.id)
                if view.now < row.until:
                    expires = min(expires, row.until if row.id in current else row.valid_from)
        return _Export(heads, expires, msgspec.to_builtins(memories), current)

    def _check_size(self, size: int) -> None:
        if size > self._settings.max_copy_mb * 2**20:
            limit = f"{self._settings.max_copy_mb:g} MB (store.sql.max_copy_mb)"
            raise Refusal(413, "scope_too_large", f"SQL reads at most {limit}; {_NARROW_IT}")

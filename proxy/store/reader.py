"""Verified reads. Whatever is asked, a memory leaves the database through `Reader.fetch`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from memsieve.proxy.db import Connection, marks, portions
from memsieve.proxy.exchange import Refusal
from memsieve.proxy.host import heap
from memsieve.proxy.identity.principal import Scopes
from memsieve.proxy.store import rows, terms
from memsieve.proxy.store.cache import Cache
from memsieve.proxy.store.edit import IN_SCOPE
from memsieve.proxy.store.heads import MODULUS, Head, Heads
from memsieve.proxy.store.index import SHORT_MARK, Index
from memsieve.proxy.store.rows import COLUMNS, Row, Sealer

_IDS_PER_QUERY = 500
_ROWS_PER_PART = 4096
_WIDTH = len(Row._fields)
_LARGE_SCOPE = 20_000
_USUAL_INDEX_BYTES = 160


@dataclass(frozen=True, slots=True)
class Loaded:
    """An index, and the head and kind of vector for which it was made."""

    head: Head
    index: Index
    like: bytes | None


@dataclass(frozen=True, slots=True)
class View:
    """A scope as one request sees it."""

    subject: str
    now: int
    index: Index
    fetch: Callable[[Sequence[int]], Iterator[tuple[int, Row]]]
    """The rows at some positions, in that order, less those that are withheld."""

    def rows(self, positions: Sequence[int]) -> list[Row]:
        return [row for _, row in self.fetch(positions)]


class Stored(NamedTuple):
    row: Row
    terms: bytes
    vector: bytes | None


class Reader:
    """One snapshot of a tenant's database, confined to some scopes."""

    def __init__(
        self,
        c: Connection,
        tenant: str,
        scopes: Scopes,
        sealer: Sealer,
        heads: Heads,
        indexes: Cache[Loaded],
    ) -> None:
        self.c = c
        self.tenant = tenant
        self.sealer = sealer
        self.heads = heads
        self._scopes = scopes
        self._indexes = indexes

    def scope(self, subject: str) -> tuple[str, str]:
        """The parameters of `IN_SCOPE`, and the one check on who may read."""
        if subject not in self._scopes:
            raise Refusal(403, "out_of_scope", "this principal may not read that subject")
        return self.tenant, subject

    def head(self, subject: str) -> Head:
        self.scope(subject)
        return self.heads.head(self.c, subject)

    def view(self, subject: str, like: bytes | None = None) -> View:
        """With `like`, the index holds the vectors that can be compared with that one."""
        head = self.head(subject)
        index = self._index(subject, head, like)
        now = max(rows.now(), head.time)
        return View(subject, now, index, lambda positions: self.fetch(subject, index, positions))

    def get(self, memory_id: str) -> Row | None:
        """A memory by id alone, if it is in one of the scopes. It may be a deleted one."""
        found = self.c.execute(
            "SELECT tenant, subject FROM store_memories WHERE id = ?", [memory_id]
        ).fetchall()
        for tenant, subject in found:
            if tenant != self.tenant or not isinstance(subject, str) or subject not in self._scopes:
                continue
            view = self.view(subject)
            if (position := view.index.position(memory_id)) is None:
                self.heads.report("altered", subject, memory_id)
            elif sound := view.rows([position]):
                return sound[0]
        return None

    def fetch(
        self, subject: str, index: Index, positions: Sequence[int]
    ) -> Iterator[tuple[int, Row]]:
        for some in map(list, portions(positions, _IDS_PER_QUERY)):
            wanted = index.ids_at(some)
            found = self._select(COLUMNS, subject, f"id IN ({marks(wanted)})", wanted)
            by_id = {row.id: row for row in map(Row._make, found)}
            for memory_id, position, mark in zip(
                wanted, some, index.marks[some].tolist(), strict=True
            ):
                row = by_id.get(memory_id)
                if row and not self.sealer.vouches("memory", row):
                    self.heads.report("altered", subject, memory_id)
                elif row and self.sealer.mark(row.entry) & SHORT_MARK == mark:
                    yield position, row
                else:
                    self.heads.report("stale" if row else "missing", subject, memory_id)
                    self._indexes.drop((self.tenant, subject))

    def stored(
        self, subject: str, table: str = "store_memories", memory_id: str | None = None
    ) -> list[Stored]:
        """Every version in a table whose own seal holds, whether or not the head counts it."""
        condition = ("id = ?", [memory_id]) if memory_id else ("TRUE", [])
        sound = []
        for values in self._select(f"{COLUMNS}, terms, vector", subject, *condition, table=table):
            row = Row._make(values[:_WIDTH])
            if self.sealer.vouches("memory", row):
                sound.append(Stored(row, *values[_WIDTH:]))
            else:
                self.heads.report("altered", subject, row.id)
        return sound

    def _index(self, subject: str, head: Head, like: bytes | None) -> Index:
        cached = self._indexes.get((self.tenant, subject))
        if cached and like and len(like) != len(cached.like or b""):
            cached = None
        if cached and cached.head == head:
            return cached.index
        like = cached.like if cached else like
        try:
            index = cached and self._catch_up(subject, head, cached)
            index = index or self._load(subject, head, like)
        except TypeError, ValueError:  # a column holds what memsieve never wrote
            index = None
        index = index or self._salvage(subject, head, like)
        self._indexes.put((self.tenant, subject), Loaded(head, index, like), index.nbytes)
        return index

    def _catch_up(self, subject: str, head: Head, cached: Loaded) -> Index | None:
        if head.version < cached.head.version or cached.index.is_mostly_replaced:
            return None
        changes, _ = self._entries(subject, cached.like, "changed > ?", [cached.head.version])
        index = cached.index.updated(changes)
        unexplained = (index.digest - cached.index.digest) - (head.digest - cached.head.digest)
        return None if unexplained & SHORT_MARK else index

    def _load(self, subject: str, head: Head, like: bytes | None) -> Index | None:
        if head.size >= _LARGE_SCOPE:
            # Beforehand, and for the parts as well as the whole, so that a load sets no new peak.
            self._indexes.make_room(2 * head.size * (_USUAL_INDEX_BYTES + len(like or b"")))
            heap.trim()
        index, digest = self._entries(subject, like, "TRUE", [])
        return index if digest == head.digest else None

    def _salvage(self, subject: str, head: Head, like: bytes | None) -> Index:
        """The rows do not add up to the head. Serve the sound ones, unless one may be outdated."""
        sound = self.stored(subject)
        total = self.heads.total(one.row for one in sound)
        if total.digest != head.digest:
            if total.revised != head.revised or total.size >= head.size:
                raise self.heads.withhold("stale", subject)
            self.heads.report("missing", subject)
        return self.index_of(
            [one._replace(terms=terms.pack(one.row.content)) for one in sound], like
        )

    def index_of(self, versions: Sequence[Stored], like: bytes | None) -> Index:
        entries = [one.row.entry for one in versions]
        index = Index.build(entries, map(self.sealer.mark, entries), [v.terms for v in versions])
        return index.with_vectors([one.vector for one in versions], like)

    def _entries(
        self, subject: str, like: bytes | None, condition: str, params: list[Any]
    ) -> tuple[Index, int]:
        """A part at a time: as Python objects, rows take several times the index's memory."""
        found = self._select("entry, terms" + ", vector" * bool(like), subject, condition, params)
        parts: list[Index] = []
        digest = 0
        while (some := list(islice(found, _ROWS_PER_PART))) or not parts:
            entries, packed, *vectors = zip(*some, strict=True) if some else ((), (), ())
            shares = [*map(self.sealer.mark, entries)]
            digest += sum(shares)
            part = Index.build(entries, shares, packed)
            parts.append(part.with_vectors(vectors[0] if like else (), like))
        return Index.joined(parts), digest % MODULUS

    def _select(
        self,
        columns: str,
        subject: str,
        condition: str,
        params: list[Any],
        table: str = "store_memories",
    ) -> Iterator[Any]:
        sql = f"SELECT {columns} FROM {table} WHERE {IN_SCOPE} AND {condition}"
        return iter(self.c.execute(sql, [*self.scope(subject), *params]))

"""Follows a memory through the log: who wrote it, who read it, and what they wrote next."""

import asyncio
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import islice
from typing import NamedTuple

from msgspec import Struct

from memsieve.proxy.audit.entries import Entry
from memsieve.proxy.audit.query import Filter
from memsieve.proxy.audit.records import time_of
from memsieve.proxy.identity.principal import EVERYTHING, Scopes
from memsieve.proxy.incident import memories, origins, rewrites
from memsieve.proxy.incident.memories import PORTION, Evidence, Key, Memory
from memsieve.proxy.incident.overlap import DERIVED
from memsieve.proxy.incident.texts import Texts
from memsieve.proxy.service import Service
from memsieve.rules.operation import Kind

LIMIT = 200

_RANK: dict[Evidence, int] = {"origin": 3, "stated": 2, "overlap": 1, "order": 0}
_READS_PER_MEMORY_SHOWN = 25
_WRITES_PER_MEMORY_SHOWN = 3


class Read(Struct):
    """All of one principal's reads of one memory."""

    memory: int
    principal: str
    decision_id: str
    time: datetime
    last: datetime
    count: int = 1
    possible: bool = False
    """Only SQL queries that could reach it: the log does not know which rows they returned."""


class Trace(Struct):
    memories: list[Memory]
    """By hop, then by the strength of their evidence. Empty if nothing was found."""
    reads: list[Read]
    notes: list[str]


class _Link(NamedTuple):
    """Of two, the greater is the better account of where a memory came from."""

    firm: bool
    rank: int
    overlap: float
    evidence: Evidence


async def trace(service: Service, what: str, *, hops: int = 5, limit: int | None = LIMIT) -> Trace:
    """`what` is a memory's id, a decision's id or a piece of text.

    `limit` bounds the memories that only order in time ties in, and with them the work done.
    """
    await service.log.flush()
    texts = Texts(service)
    if not (found := await origins.by_id(service, texts, what)):
        # Afresh, since some backends answer what is not an id with an error.
        found = await origins.by_text(service, texts := Texts(service), what)
    return await Spread(service, texts, limit).follow(found, hops)


class Spread:
    """One trace under way. Firm links are followed first, so the limit never crowds one out."""

    def __init__(
        self, service: Service, texts: Texts, limit: int | None, *, by_order: bool = True
    ) -> None:
        """Without `by_order`, what only order ties in is listed but not followed."""
        self._service, self._ledger, self._texts = service, service.ledger, texts
        self._limit, self._by_order = limit, by_order
        self._found: dict[Key, Memory] = {}
        self._origins: set[Memory] = set()
        self._links: dict[Memory, tuple[_Link, Memory]] = {}
        self._reads: dict[tuple[Memory, str], Read] = {}
        self._parents: set[Memory] = set()
        self._cut_short = False

    async def follow(self, start: Sequence[Memory], hops: int | None) -> Trace:
        """With no `hops` at all, nothing is followed, but the origins are still described."""
        self._found = {memory.key: memory for memory in start}
        self._origins = set(self._found.values())
        await asyncio.to_thread(rewrites.follow_forward, self._ledger, start)
        await self._texts.load(islice(start, self._limit))
        followed: dict[Memory, bool] = {}
        while hops != 0 and (wave := self._next_wave(followed)):
            followed |= {memory: memory.firm for memory in wave}
            await asyncio.to_thread(self._note_reads, wave)
            parents = [memory for memory in wave if hops is None or memory.hop < hops]
            if parents:
                await self._add_children(parents)
            self._cut_short |= len(parents) < len(wave)
        return self._result()

    def _next_wave(self, followed: dict[Memory, bool]) -> list[Memory]:
        """One that was followed before it turned out to be firm is followed again."""
        waiting = [m for m in self._found.values() if m.stored and followed.get(m) is not m.firm]
        firm = [memory for memory in waiting if memory.firm]
        return firm or (waiting if waiting and self._by_order and self._room() else [])

    def _note_reads(self, wave: Sequence[Memory]) -> None:
        by_name: dict[str | None, list[Memory]] = {}
        for memory in wave:
            for name in {memory.id, *memory.fingerprints} - {None}:
                by_name.setdefault(name, []).append(memory)
        since = None if any(m.time is None for m in wave) else min(m.time for m in wave if m.time)
        where = Filter(
            since=since,
            operations=[Kind.READ],
            item_ids={m.id for m in wave if m.id},
            fingerprints={fingerprint for m in wave for fingerprint in m.fingerprints},
        )
        most = self._limit and self._limit * _READS_PER_MEMORY_SHOWN
        reads: dict[tuple[Memory, str], Read] = {}
        for entry in self._entries(where, most):
            returned = {
                memory
                for item in memories.returned_by(entry)
                for name in (item.id, item.fingerprint)
                for memory in by_name.get(name, ())
                if memory.is_returned(entry, item)
            }
            _count(reads, entry, [*returned], possible=False)
        queries: dict[tuple[Memory, str], Read] = {}
        in_store = Filter(since=since, operations=[Kind.SQL], tenants={m.tenant for m in wave})
        for entry in self._entries(in_store, most):
            _count(queries, entry, self._within_reach(entry, wave), possible=True)
        for key, query in queries.items():
            if (read := reads.setdefault(key, query)).time > query.time:
                read.time, read.decision_id = query.time, query.decision_id
        self._reads |= reads

    def _within_reach(self, query: Entry, wave: Sequence[Memory]) -> list[Memory]:
        if query.refusal or query.status != 200:
            return []
        known = (p for p in self._service.config.principals if p.name == query.principal)
        scopes = next((Scopes(principal.read) for principal in known), EVERYTHING)
        return [
            memory
            for memory in wave
            if memory.lies_with(query.tenant, query.backend, query.subjects)
            and all(subject in scopes for subject in memory.subjects)
        ]

    async def _add_children(self, parents: Sequence[Memory]) -> None:
        recalled: dict[str | None, list[tuple[str, Memory]]] = {}
        among = set(parents)
        for (memory, reader), read in self._reads.items():
            if memory in among:
                recalled.setdefault(reader, []).append((read.decision_id, memory))
        later = await asyncio.to_thread(self._later_writes, parents, recalled)
        await self._texts.load([*parents, *later])
        self._parents.update(memory for reads in recalled.values() for _, memory in reads)
        stated = {parent.id: parent for parent in parents if parent.id}

        def link_all() -> None:
            linked = [(child, self._best_link(child, stated, recalled)) for child in later]
            ranked = sorted(
                ((child, *link) for child, link in linked if link), key=lambda t: t[1], reverse=True
            )
            firm = sum(link.firm for _, link, _ in ranked)
            kept = ranked if self._limit is None else ranked[: firm + self._room()]
            self._cut_short |= len(kept) < len(ranked)
            # Looking up their histories is the dearest step, and a mere sample can do without.
            checked = [child for child, _, _ in (kept if len(kept) == len(ranked) else kept[:firm])]
            first = dict(
                zip(checked, memories.as_first_written(self._ledger, checked), strict=True)
            )
            for child, link, parent in kept:
                if (original := first.get(child, child)).decision_id == child.decision_id:
                    original.rewritten = child.rewritten
                    self._link(self._found.setdefault(child.key, original), link, parent)
            self._place()

        await asyncio.to_thread(link_all)

    def _later_writes(
        self, parents: Sequence[Memory], recalled: dict[str | None, list[tuple[str, Memory]]]
    ) -> list[Memory]:
        """Exact copies and stated derivations come from the index, however busy their writers."""
        prints = {fingerprint for memory in parents for fingerprint in memory.fingerprints}
        ids = {memory.id for memory in parents if memory.id}
        where = Filter(operations=[Kind.WRITE], fingerprints=prints, derived_from=ids)
        writes = [*self._entries(where, None)] if prints or ids else []
        share = self._limit and max(
            10, self._limit * _WRITES_PER_MEMORY_SHOWN // max(1, len(recalled))
        )
        for reader, reads in recalled.items():
            since = time_of(min(read for read, _ in reads))
            theirs = Filter(since=since, operations=[Kind.WRITE], principals=[reader or ""])
            writes += self._entries(theirs, share)
        later = memories.distinct(m for entry in writes for m in memories.written_by(entry))
        rewrites.follow_forward(self._ledger, later)
        return later

    def _best_link(
        self,
        child: Memory,
        stated: dict[str, Memory],
        recalled: dict[str | None, list[tuple[str, Memory]]],
    ) -> tuple[_Link, Memory] | None:
        written = child.decision_id or ""
        options: list[tuple[Memory, bool]] = [
            *((stated[id], True) for id in child.derived_from if id in stated),
            *((memory, False) for read, memory in recalled.get(child.writer, ()) if read < written),
        ]
        links = []
        for parent, says_so in options:
            if parent.tenant == child.tenant and (parent.decision_id or "") < written:
                share = self._texts.overlap(parent, child)
                evidence: Evidence = (
                    "stated" if says_so else "overlap" if share >= DERIVED else "order"
                )
                firm = parent.firm and evidence != "order"
                links.append((_Link(firm, _RANK[evidence], share, evidence), parent))
        return max(links, key=lambda link: link[0], default=None)

    def _link(self, child: Memory, link: _Link, parent: Memory) -> None:
        """An origin that proves to be a copy of another is shown under it."""
        if child in self._origins and not link.firm:
            return
        earlier = child.decision_id and (parent.decision_id or "") < child.decision_id
        if earlier and (child not in self._links or link > self._links[child][0]):
            self._links[child] = link, parent

    def _place(self) -> None:
        for child in sorted(self._links, key=lambda memory: memory.decision_id or ""):
            link, parent = self._links[child]
            child.hop, child.firm = parent.hop + 1, link.firm
            child.evidence, child.overlap = link.evidence, round(link.overlap, 2)

    def _room(self) -> int:
        loose = sum(not memory.firm for memory in self._found.values())
        room = 1 if self._limit is None else max(0, self._limit - loose)
        self._cut_short |= not room
        return room

    def _entries(self, where: Filter, most: int | None) -> Iterator[Entry]:
        found = memories.entries(self._ledger, where, min(most + 1, PORTION) if most else PORTION)
        yield from islice(found, most)
        self._cut_short |= next(found, None) is not None

    def _result(self) -> Trace:
        found = sorted(
            self._found.values(),
            key=lambda m: (m.hop, not m.firm, -_RANK[m.evidence], -m.overlap, m.decision_id or ""),
        )
        revoked, fingerprint = self._service.sanctions.revoked, self._ledger.fingerprint
        for number, m in enumerate(found, 1):
            m.number = number
            m.parent = self._links[m][1].number if m in self._links else None
            m.revoked = revoked(m.tenant, m.backend, m.id, m.fingerprint, m.subjects)
            if m.writer and (text := self._texts.of(m)) and fingerprint(text) in m.fingerprints:
                m.text = text
        for (memory, _), read in self._reads.items():
            read.memory = memory.number
        notes = list(self._texts.notes)
        if lost := [m for m in self._origins if m in self._parents and self._texts.is_lost(m)]:
            notes.append(
                f"#{min(m.number for m in lost)} has been changed or deleted, so its retellings "
                "cannot be recognised; give its whole text instead, if you have it"
            )
        if self._cut_short:
            notes.append("there may be more than this trace's limits let it follow; raise them")
        return Trace(found, sorted(self._reads.values(), key=lambda r: (r.memory, r.time)), notes)


def _count(
    reads: dict[tuple[Memory, str], Read], entry: Entry, found: Sequence[Memory], *, possible: bool
) -> None:
    time = time_of(entry.id)
    for memory in found:
        # A read's id is made as it begins, and so may be a little older than what it returns.
        if possible and entry.id < (memory.decision_id or ""):
            continue
        if read := reads.get((memory, entry.principal)):
            read.last, read.count = time, read.count + 1
        else:
            reads[memory, entry.principal] = Read(
                0, entry.principal, entry.id, time, time, possible=possible
            )

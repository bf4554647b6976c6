"""Memories as the log knows them: who wrote each version, and which reads returned it."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import datetime
from typing import Literal

from msgspec import Struct

from memsieve.proxy.audit import query
from memsieve.proxy.audit.entries import Entry
from memsieve.proxy.audit.ledger import Ledger
from memsieve.proxy.audit.records import ItemRecord, time_of
from memsieve.proxy.gateway.screening import STOPPED
from memsieve.proxy.incident.acts import UPKEEP
from memsieve.proxy.store.api import REVIEWS
from memsieve.rules.operation import Kind

PORTION = 128

Evidence = Literal["origin", "stated", "overlap", "order"]
Key = tuple[str, str, str | None, str | None, frozenset[str]]


class Memory(Struct, kw_only=True, eq=False):
    """One version of a memory. One from before the log began has no writer."""

    number: int = 0
    hop: int = 0
    parent: int | None = None
    evidence: Evidence = "origin"
    """What ties it to its parent. Order in time shows possible influence, not proof."""
    firm: bool = True
    """No step from an origin to here rests on order alone."""
    overlap: float = 0.0
    tenant: str
    backend: str
    id: str | None
    fingerprint: str | None = None
    rewritten: Sequence[str] = ()
    """The fingerprints that a sweep or a reviewer has given it since."""
    subjects: tuple[str, ...] = ()
    writer: str | None = None
    decision_id: str | None = None
    time: datetime | None = None
    action: str = "allow"
    episode: str | None = None
    derived_from: Sequence[str] = ()
    text: str | None = None
    """Only where the backend's text is the very one that was screened, so never a secret."""
    stored: bool = True
    """False for a write that was stopped or that failed."""
    replaced: str | None = None
    """The decision that wrote its next version."""
    revoked: bool = False

    @property
    def key(self) -> Key:
        return self.tenant, self.backend, self.id, self.fingerprint, frozenset(self.subjects)

    @property
    def fingerprints(self) -> list[str]:
        return [self.fingerprint, *self.rewritten] if self.fingerprint else []

    @property
    def place(self) -> tuple[str, str, tuple[str, ...]]:
        return self.tenant, self.backend, self.subjects

    def lies_with(self, tenant: str, backend: str, subjects: Collection[str]) -> bool:
        """Some routes name no owner, and some name more than others."""
        owners = not (subjects and self.subjects) or any(s in subjects for s in self.subjects)
        return owners and (tenant, backend) == (self.tenant, self.backend)

    def is_returned(self, entry: Entry, item: ItemRecord) -> bool:
        if not self.lies_with(entry.tenant, entry.backend, item.subjects):
            return False
        if self.id is None or item.id is None:
            return item.fingerprint in self.fingerprints
        if item.id != self.id:
            return False
        # A read may be redacted, or worded otherwise by the backend, and so have another print.
        current = (self.decision_id or "") < entry.id < (self.replaced or "g")
        return current or self.fingerprint in (None, item.fingerprint)


def written_by(entry: Entry) -> list[Memory]:
    """What the backend says it made; where it names nothing, what it was sent."""
    if entry.operation != Kind.WRITE or entry.source == UPKEEP:
        return []
    answered = entry.outcome.items if entry.outcome else ()
    if entry.outcome and REVIEWS.intersection(entry.outcome.rules):
        return [_written(entry, item, stored=False) for item in answered if item.fingerprint]
    made = [item for item in answered if item.id and item.fingerprint]
    # An echo that was withheld was stored all the same.
    memories = [_written(entry, item, stored=True) for item in made]
    # With no outcome the process died waiting; after a 5xx, too, the write may have happened.
    failed = not entry.outcome if entry.refusal else 300 <= (entry.status or 0) < 500
    sent = [item for item in entry.items if item.fingerprint]
    sources = [source for item in sent for source in item.derived_from]
    episode = next((item.episode for item in sent if item.episode), None)
    for memory in memories:
        memory.derived_from = memory.derived_from or sources
        memory.episode = memory.episode or episode
    memories += [
        _written(entry, item, stored=not failed and item.action not in STOPPED)
        for item in sent
        if not made or item.action in STOPPED
    ]
    return memories


def made_from(entry: Entry, fingerprint: str) -> list[Memory]:
    """The memories with this text, or those that the backend extracted from it."""
    memories = written_by(entry)
    return [m for m in memories if m.fingerprint == fingerprint] or [
        m for m in memories if m.stored
    ]


def returned_by(entry: Entry) -> list[ItemRecord]:
    return [i for i in entry.all_items if i.fingerprint and i.action not in STOPPED]


def as_seen(entry: Entry, item: ItemRecord) -> Memory:
    return Memory(
        tenant=entry.tenant,
        backend=entry.backend,
        id=item.id,
        fingerprint=item.fingerprint,
        subjects=item.subjects,
        episode=item.episode,
    )


def entries(ledger: Ledger, where: query.Filter, size: int = PORTION) -> Iterator[Entry]:
    return (entry for portion in query.stream(ledger, where, size=size) for entry in portion)


def versions(ledger: Ledger, ids: Collection[str]) -> dict[str | None, list[Memory]]:
    """For each id, what was written under it, oldest first. A repeat makes no new version."""
    found: dict[str | None, list[Memory]] = {}
    latest: dict[tuple[object, ...], Memory] = {}
    where = query.Filter(operations=[Kind.WRITE], item_ids=ids)
    for entry in entries(ledger, where) if ids else ():
        for memory in written_by(entry):
            if memory.id not in ids:
                continue
            if memory.stored:
                place = memory.tenant, memory.backend, memory.id, frozenset(memory.subjects)
                if before := latest.get(place):
                    if before.fingerprint == memory.fingerprint:
                        continue
                    before.replaced = memory.decision_id
                latest[place] = memory
            found.setdefault(memory.id, []).append(memory)
    return found


def as_first_written(ledger: Ledger, memories: Sequence[Memory]) -> list[Memory]:
    """Each memory as its true writer made it: whoever stores a text again is not its author."""
    known = versions(ledger, {memory.id for memory in memories if memory.id})
    by_text: dict[tuple[str | None, str | None], list[Memory]] = {}
    for version in (v for written in known.values() for v in written if v.stored):
        by_text.setdefault((version.id, version.fingerprint), []).append(version)

    def beside(memory: Memory, others: Iterable[Memory]) -> Iterator[Memory]:
        return (o for o in others if o.stored and o.lies_with(*memory.place))

    found = []
    for memory in memories:
        same = by_text.get((memory.id, memory.fingerprint), []) if memory.stored else []
        until = memory.decision_id or "g"
        earlier = (v for v in beside(memory, reversed(same)) if (v.decision_id or "") <= until)
        found.append(first := next(earlier, memory))
        if not first.writer and (later := next(beside(memory, known.get(memory.id, ())), None)):
            first.replaced = later.decision_id
    return found


def distinct(memories: Iterable[Memory]) -> list[Memory]:
    """The earliest of each, and what was stored before what was not."""
    found: dict[Key, Memory] = {}
    for memory in sorted(memories, key=lambda m: (not m.stored, m.decision_id or "g")):
        found.setdefault(memory.key, memory)
    return list(found.values())


def _written(entry: Entry, item: ItemRecord, *, stored: bool) -> Memory:
    memory = as_seen(entry, item)
    memory.writer, memory.decision_id, memory.time = entry.principal, entry.id, time_of(entry.id)
    memory.action, memory.stored, memory.derived_from = item.action, stored, item.derived_from
    return memory

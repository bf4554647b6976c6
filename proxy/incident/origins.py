"""Where a trace or a revocation starts: the memories that an id or a text stands for."""

import asyncio

from memsieve.proxy.audit import query
from memsieve.proxy.audit.ledger import Ledger
from memsieve.proxy.incident import memories, review, rewrites
from memsieve.proxy.incident.memories import Memory
from memsieve.proxy.incident.texts import Texts
from memsieve.proxy.service import Service
from memsieve.rules.errors import UserError
from memsieve.rules.operation import Kind
from memsieve.rules.verdict import Action

_READS_CONSULTED = 50


async def by_id(service: Service, texts: Texts, id: str) -> list[Memory]:
    """What a decision wrote or returned, what became of a held item, or a memory's versions."""
    if held := await review.find(service, id):
        named = await asyncio.to_thread(_logged, service.ledger, held.decision_id)
        if named or not held.item_id:
            return [memory for memory in named if memory.fingerprint == held.fingerprint] or named
        id = held.item_id  # a deletion carries no text
    found = await asyncio.to_thread(_logged, service.ledger, id)
    return found or await texts.with_id(id)


async def by_text(service: Service, texts: Texts, text: str) -> list[Memory]:
    """What was written in exactly these words, and whatever holds them now."""
    if not text.strip():
        raise UserError("the text to look for is empty; give an id or a few words")
    ledger = service.ledger
    texts.quote(text)
    fingerprint = ledger.fingerprint(text)

    def logged(holding: list[Memory]) -> list[Memory]:
        where = query.Filter(operations=[Kind.WRITE], fingerprints=[fingerprint])
        writes = memories.entries(ledger, where)
        found = [memory for entry in writes for memory in memories.made_from(entry, fingerprint)]
        found += _seen(ledger, query.Filter(operations=[Kind.READ], fingerprints=[fingerprint]))
        return _attributed(ledger, found + holding)

    return await asyncio.to_thread(logged, await texts.containing(text))


def _logged(ledger: Ledger, id: str) -> list[Memory]:
    if entry := query.get(ledger, id):
        found = memories.written_by(entry) or [
            memories.as_seen(entry, item) for item in entry.all_items if item.fingerprint
        ]
        return _attributed(ledger, _as_released(ledger, found))
    written = memories.versions(ledger, [id]).get(id, [])
    if any(memory.stored for memory in written):
        return memories.distinct(written)
    seen = _seen(ledger, query.Filter(operations=[Kind.READ], item_ids=[id]))
    return _attributed(ledger, written + seen)


def _as_released(ledger: Ledger, found: list[Memory]) -> list[Memory]:
    """A write that was held is stored by a later decision, in its writer's name."""
    held = [m for m in found if not m.stored and m.action == Action.QUARANTINE]
    if not held:
        return found
    where = query.Filter(
        since=held[0].time,
        operations=[Kind.WRITE],
        principals={m.writer for m in held if m.writer},
        fingerprints={m.fingerprint for m in held if m.fingerprint},
    )
    stored: dict[tuple[object, ...], list[Memory]] = {}
    for entry in memories.entries(ledger, where):
        for sent in (item for item in entry.items if item.fingerprint in where.fingerprints):
            made = memories.made_from(entry, sent.fingerprint or "")
            key = entry.backend, entry.tenant, sent.subjects, sent.fingerprint
            stored.setdefault(key, []).extend(memory for memory in made if memory.stored)
    waiting = set(held)
    return [
        memory
        for m in found
        for memory in (
            (m in waiting and stored.get((m.backend, m.tenant, m.subjects, m.fingerprint))) or [m]
        )
    ]


def _seen(ledger: Ledger, where: query.Filter) -> list[Memory]:
    return memories.distinct(
        memories.as_seen(entry, item)
        for entry in query.page(ledger, where, limit=_READS_CONSULTED)
        for item in entry.all_items
        if item.fingerprint
        and (item.id in where.item_ids or item.fingerprint in where.fingerprints)
    )


def _attributed(ledger: Ledger, found: list[Memory]) -> list[Memory]:
    """Each with its writer. Many APIs answer a write with no id, which leaves only the text."""
    found = memories.as_first_written(ledger, found)
    rewrites.follow_back(ledger, (memory for memory in found if not memory.writer))
    found = memories.distinct(memories.as_first_written(ledger, found))
    orphans: dict[str, list[Memory]] = {}
    for memory in found:
        if memory.id and memory.fingerprint and not memory.writer:
            orphans.setdefault(memory.fingerprint, []).append(memory)
    claimed = set()
    where = query.Filter(operations=[Kind.WRITE], fingerprints=orphans.keys())
    for entry in memories.entries(ledger, where) if orphans else ():
        for write in (m for m in memories.written_by(entry) if m.stored and m.id is None):
            for memory in orphans.get(write.fingerprint or "", ()):
                if not memory.writer and memory.lies_with(*write.place):
                    memory.writer, memory.time = write.writer, write.time
                    memory.decision_id = write.decision_id
                    claimed.add(write.key)
    return [memory for memory in found if memory.key not in claimed]

"""A memory that a sweep has redacted, or a reviewer has cut, is still its writer's.

The log knows a text by its fingerprint, so each rewrite leaves a row that has the old and the new.
"""

from collections.abc import Iterable, Sequence

from memsieve.proxy.audit.ledger import Ledger
from memsieve.proxy.audit.query import Filter
from memsieve.proxy.audit.records import Decision, ItemRecord
from memsieve.proxy.incident import memories
from memsieve.proxy.incident.acts import Operator
from memsieve.proxy.incident.memories import Memory
from memsieve.rules.operation import Item, Kind

_VERB = "rewrite"
_BEFORE, _AFTER = 0, 1


def act(by: Operator, tenant: str, backend: str, item: Item, before: str, after: str) -> Decision:
    """To be logged before the write, so that no crash leaves a text unaccounted for."""
    items = [ItemRecord(item.id, item.subjects, fingerprint) for fingerprint in (before, after)]
    return by.act(_VERB, items, tenant=tenant, backend=backend)


def follow_forward(ledger: Ledger, found: Iterable[Memory]) -> None:
    """Give each memory the fingerprints that it has had since it was written."""
    for memory, later in _follow(ledger, [*found], _BEFORE, _AFTER).items():
        memory.rewritten = later


def follow_back(ledger: Ledger, found: Iterable[Memory]) -> None:
    """Give each memory the fingerprint that it was written with."""
    for memory, earlier in _follow(ledger, [*found], _AFTER, _BEFORE).items():
        memory.fingerprint = earlier[-1]


def _follow(
    ledger: Ledger, found: Sequence[Memory], start: int, end: int
) -> dict[Memory, list[str]]:
    """For each memory that was rewritten, its other fingerprints, nearest first."""
    others: dict[Memory, list[str]] = {}
    waiting = _by_print((m.fingerprint, m) for m in found)
    while waiting:
        where = Filter(operations=[Kind.ADMIN], fingerprints=[*filter(None, waiting)])
        reached = []
        for entry in memories.entries(ledger, where):
            if entry.route != _VERB or len(entry.items) != 2:
                continue
            near, far = entry.items[start], entry.items[end].fingerprint
            for memory in waiting.get(near.fingerprint, ()):
                if (
                    far
                    and far not in (memory.fingerprint, *others.get(memory, ()))
                    and memory.id in (None, near.id)
                    and memory.lies_with(entry.tenant, entry.backend, near.subjects)
                ):
                    others.setdefault(memory, []).append(far)
                    reached.append((far, memory))
        waiting = _by_print(reached)
    return others


def _by_print(pairs: Iterable[tuple[str | None, Memory]]) -> dict[str | None, list[Memory]]:
    grouped: dict[str | None, list[Memory]] = {}
    for fingerprint, memory in pairs:
        if fingerprint:
            grouped.setdefault(fingerprint, []).append(memory)
    return grouped

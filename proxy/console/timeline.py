"""A trace told in order of time, with what operators did about it."""

from datetime import datetime
from typing import Literal, NamedTuple

from memsieve.proxy.audit import query
from memsieve.proxy.audit.entries import Entry
from memsieve.proxy.audit.ledger import Ledger
from memsieve.proxy.audit.records import time_of
from memsieve.proxy.incident.memories import Memory
from memsieve.proxy.incident.trace import Read, Trace
from memsieve.rules.operation import Kind


class Event(NamedTuple):
    time: datetime
    decision_id: str | None
    kind: Literal["write", "read", "act"]
    what: Memory | Read | Entry


def timeline(ledger: Ledger, trace: Trace) -> list[Event]:
    """Blocking."""
    events = [
        *(Event(m.time, m.decision_id, "write", m) for m in trace.memories if m.time),
        *(Event(read.time, read.decision_id, "read", read) for read in trace.reads),
        *(Event(time_of(act.id), act.id, "act", act) for act in _acts(ledger, trace)),
    ]
    return sorted(events, key=lambda event: event.time)


def _acts(ledger: Ledger, trace: Trace) -> list[Entry]:
    """A fingerprint counts only with its subjects: someone else may hold the same text."""
    ids = {memory.id for memory in trace.memories if memory.id}
    texts = {(m.fingerprint, frozenset(m.subjects)) for m in trace.memories if m.fingerprint}
    if not (ids or texts):
        return []
    where = query.Filter(
        operations=[Kind.ADMIN],
        tenants={memory.tenant for memory in trace.memories},
        item_ids=ids,
        fingerprints={fingerprint for fingerprint, _ in texts if fingerprint},
    )
    return [
        act
        for acts in query.stream(ledger, where)
        for act in acts
        if any(i.id in ids or (i.fingerprint, frozenset(i.subjects)) in texts for i in act.items)
    ]

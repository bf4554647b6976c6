"""A decision as it is read back: unsealed, and together with its outcome."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from memsieve.proxy.audit.chain import select
from memsieve.proxy.audit.records import ItemRecord
from memsieve.proxy.audit.rows import DAMAGED, Part, decode_detail, unseal
from memsieve.proxy.audit.schema import OUTCOMES
from memsieve.proxy.audit.vault import Opener
from memsieve.proxy.db import Connection, Row, marks
from memsieve.rules.errors import UserError
from memsieve.rules.verdict import Action, strictest

_ERASED = Part()
_ACTIONS = frozenset(action.value for action in Action)


class Answer(Struct, gc=False):
    """An `Outcome` as it is read back."""

    time: str
    status: int
    action: str
    rules: list[str]
    refusal: str | None
    items: Sequence[ItemRecord]


class Entry(Struct, gc=False):
    """Times are RFC 3339 in UTC. Every item has its subjects filled in.

    `action` and `rules` are those that the caller met, on the way in or on the way back.
    """

    id: str
    time: str
    principal: str
    operation: str
    action: str
    would_be: str
    rules: list[str]
    tenant: str
    backend: str
    route: str
    channel: str
    subjects: tuple[str, ...]
    partition: str | None
    source: str | None
    tables: Sequence[str]
    reason: str | None
    refusal: str | None
    status: int | None
    """The backend's, whether it came before the decision or after."""
    latency_ms: float
    policy: str
    detectors: Mapping[str, str]
    items: Sequence[ItemRecord]
    outcome: Answer | None
    erased: bool
    """Some of it concerned a subject who has been forgotten."""
    position: int

    @property
    def all_items(self) -> Sequence[ItemRecord]:
        """Those of the request, then the memories that the backend made of them."""
        return [*self.items, *self.outcome.items] if self.outcome else self.items


def read_entries(c: Connection, opener: Opener, rows: Sequence[Row]) -> list[Entry]:
    """Entries for a portion of whole rows of `memory_decisions`."""
    ids = [row[3] for row in rows]
    outcomes = select(c, OUTCOMES, f"id IN ({marks(ids)}) ORDER BY time", ids)
    answers = {
        id: Answer(time, status, action, rules.split(",") if rules else [], refusal, _items(parts))
        for (_, _, _, id, time, _, status, action, rules, refusal, _), parts in zip(
            outcomes, unseal(c, opener, outcomes), strict=True
        )
    }
    entries = []
    for row, parts in zip(rows, unseal(c, opener, rows), strict=True):
        position, _, _, id, time, principal, operation, action, rules, detail, latency, _ = row
        if action not in _ACTIONS or type(latency) is not int:
            raise UserError(DAMAGED)
        detail = decode_detail(detail)
        own = parts[0] or _ERASED
        fired, would_be = rules.split(",") if rules else [], detail.would_be or action
        if (answer := answers.get(id)) and (answer.rules or answer.refusal):
            fired = [*dict.fromkeys(fired + answer.rules)]
            action, would_be = (stricter(one, answer.action) for one in (action, would_be))
        entries.append(
            Entry(
                id,
                time,
                principal,
                operation,
                action,
                would_be,
                fired,
                detail.tenant,
                detail.backend,
                detail.route,
                detail.channel,
                own.subjects,
                own.partition,
                own.source,
                own.tables,
                own.reason,
                detail.refusal,
                answer.status if answer else detail.status,
                latency / 1000,
                detail.policy,
                detail.detectors or {},
                _items(parts),
                answer,
                not all(parts),
                position,
            )
        )
    return entries


def stricter(one: str, other: str) -> str:
    if not _ACTIONS.issuperset((one, other)):
        raise UserError(DAMAGED)
    return strictest((Action(one), Action(other))).value


def _items(parts: Sequence[Part | None]) -> list[ItemRecord]:
    items = []
    for part in parts:
        if part is not None:
            for item in part.items:
                item.subjects = part.subjects
                items.append(item)
    return items

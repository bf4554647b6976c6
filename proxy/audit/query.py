"""Finding decisions: one by id, a page of them, or a stream of any length."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from operator import itemgetter

from memsieve.proxy.audit.chain import select
from memsieve.proxy.audit.entries import Entry, read_entries
from memsieve.proxy.audit.index import Clause, Index
from memsieve.proxy.audit.ledger import Ledger
from memsieve.proxy.audit.records import first_id, is_id
from memsieve.proxy.audit.schema import DECISIONS, OUTCOMES
from memsieve.proxy.audit.terms import direction
from memsieve.proxy.audit.vault import Opener
from memsieve.proxy.db import marks, portions
from memsieve.rules.operation import Kind
from memsieve.rules.verdict import Action

# Small enough to die young: larger portions set off full garbage collections.
_PORTION = 128


@dataclass(frozen=True, slots=True, kw_only=True)
class Filter:
    """Every field that is given must hold, and any of a field's values will do.

    The last four fields are one condition: some item, of the request or the outcome, has one of
    those ids, fingerprints, episodes or stated sources.
    """

    since: datetime | None = None
    until: datetime | None = None
    """Exclusive."""
    principals: Collection[str] = ()
    tenants: Collection[str] = ()
    subjects: Collection[str] = ()
    rules: Collection[str] = ()
    actions: Collection[Action] = ()
    would_be: Collection[Action] = ()
    """What observe-mode rules would have done, where that differs from the action."""
    operations: Collection[Kind] = ()
    item_ids: Collection[str] = ()
    fingerprints: Collection[str] = ()
    episodes: Collection[str] = ()
    derived_from: Collection[str] = ()

    def id_range(self) -> tuple[str, str]:
        first = first_id(self.since) if self.since else ""
        return first, first_id(self.until) if self.until else "g"

    def clauses(self) -> dict[str, list[Clause]]:
        """What to ask the index of each table. It may offer too much, but never too little."""
        plain = {
            "subject": self.subjects,
            "rule": self.rules,
            "principal": self.principals,
            "would be": self.would_be,
            "action": self.actions,
            "operation": self.operations,
            "tenant": self.tenants,
        }
        of_items = {
            "item": self.item_ids,
            "fingerprint": self.fingerprints,
            "episode": self.episodes,
            "derived from": self.derived_from,
        }
        given: dict[str, Clause] = {
            field: [(field, str(value)) for value in values]
            for field, values in plain.items()
            if values
        }
        ways = set(map(direction, self.operations or Kind))
        items: Clause = [
            (field, way, value)
            for field, values in of_items.items()
            for value in values
            for way in ways
        ]
        # A rule may have fired, and so raised the action, only on the outcome.
        late = [name for field in ("rule", "action") for name in given.get(field, ())]
        if items:
            early = [clause for field, clause in given.items() if field not in ("rule", "action")]
            of_outcome = [given["operation"]] if self.operations else []
            return {DECISIONS: [items, *early], OUTCOMES: [items, *of_outcome]}
        if late:
            return {DECISIONS: [*given.values()], OUTCOMES: [late]}
        return {DECISIONS: [*given.values()]} if given else {}

    def matches(self, e: Entry) -> bool:
        """Whether an entry meets every condition but the times."""
        return not (
            (self.principals and e.principal not in self.principals)
            or (self.tenants and e.tenant not in self.tenants)
            or (self.actions and e.action not in self.actions)
            or (self.operations and e.operation not in self.operations)
            or (self.would_be and (e.would_be == e.action or e.would_be not in self.would_be))
            or (self.rules and not any(rule in self.rules for rule in e.rules))
            or (self.subjects and not self._has_subject(e))
            or (
                (self.item_ids or self.fingerprints or self.episodes or self.derived_from)
                and not self._has_item(e)
            )
        )

    def _has_subject(self, e: Entry) -> bool:
        return any(s in self.subjects for s in e.subjects) or any(
            s in self.subjects for item in e.items for s in item.subjects
        )

    def _has_item(self, e: Entry) -> bool:
        return any(
            item.id in self.item_ids
            or item.fingerprint in self.fingerprints
            or item.episode in self.episodes
            or any(source in self.derived_from for source in item.derived_from)
            for item in e.all_items
        )


EVERYTHING = Filter()


def get(ledger: Ledger, id: str) -> Entry | None:
    found = fetch(ledger, [id], Opener(ledger.vault)) if is_id(id) else []
    return found[0] if found else None


def page(
    ledger: Ledger,
    where: Filter = EVERYTHING,
    *,
    after: str | None = None,
    limit: int = 50,
    newest_first: bool = True,
) -> list[Entry]:
    """The next page is the one `after` the last entry's id."""
    found = stream(ledger, where, after=after, newest_first=newest_first, size=min(limit, _PORTION))
    return list(islice((entry for entries in found for entry in entries), limit))


def stream(
    ledger: Ledger,
    where: Filter = EVERYTHING,
    *,
    after: str | None = None,
    newest_first: bool = False,
    size: int = _PORTION,
) -> Iterator[list[Entry]]:
    """Portions of entries in order of time. No transaction stays open between two portions."""
    first, end = where.id_range()
    if after is not None:
        first, end = (first, min(end, after)) if newest_first else (max(first, f"{after}0"), end)
    opener = Opener(ledger.vault)
    if not (clauses := where.clauses()):
        yield from _in_range(ledger, opener, first, end, newest_first, size)
        return
    index = Index(ledger)
    index.catch_up()
    for ids in portions(index.ids(clauses, first, end, newest_first=newest_first), size):
        entries = [*filter(where.matches, fetch(ledger, ids, opener))]
        yield entries[::-1] if newest_first else entries


def fetch(ledger: Ledger, ids: Sequence[str], opener: Opener) -> list[Entry]:
    with ledger.db.read() as c:
        rows = select(c, DECISIONS, f"id IN ({marks(ids)})", ids)
        return read_entries(c, opener, sorted(rows, key=itemgetter(3)))


def _in_range(
    ledger: Ledger, opener: Opener, first: str, end: str, newest_first: bool, size: int
) -> Iterator[list[Entry]]:
    where = f"id >= ? AND id < ? ORDER BY id {'DESC' if newest_first else ''} LIMIT ?"
    with ledger.db.read() as c:
        # What is there now, or a slow reader would chase a busy server for ever.
        end = min(end, f"{c.value(f'SELECT max(id) FROM {DECISIONS}')}0")
    while True:
        with ledger.db.read() as c:
            entries = read_entries(c, opener, select(c, DECISIONS, where, [first, end, size]))
        if not entries:
            return
        last = entries[-1].id
        first, end = (first, last) if newest_first else (f"{last}0", end)
        yield entries

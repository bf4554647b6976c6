"""A feed of decisions for a SIEM.

Several writers commit out of the order of time, so a cursor that held a time or an id would skip
rows. This one holds a place in each chain, where rows do become visible in order.
"""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Self

import msgspec

from memsieve.proxy.audit.chain import Chain, Head
from memsieve.proxy.audit.entries import Entry, read_entries
from memsieve.proxy.audit.ledger import Ledger
from memsieve.proxy.audit.query import Filter, fetch
from memsieve.proxy.audit.records import microseconds
from memsieve.proxy.audit.schema import DECISIONS
from memsieve.proxy.audit.vault import Opener
from memsieve.proxy.db import Connection, portions
from memsieve.proxy.host.files import write_durably
from memsieve.rules.errors import UserError
from memsieve.rules.operation import Kind
from memsieve.rules.verdict import Action

# The cursor is synced to disk after each portion.
_PORTION = 1_000

PATIENCE_SECONDS = 180
"""How long a forwarded write is kept back so that it can be given with its outcome."""


class Cursor(msgspec.Struct, forbid_unknown_fields=True):
    places: dict[str, Head]
    waiting: set[str]
    """Decisions that the places have passed, but that are still to be given."""

    @classmethod
    def load(cls, path: Path | None) -> Self:
        """The cursor saved in a file; where there is none yet, the log's beginning."""
        if path is None or not path.exists():
            return cls({}, set())
        try:
            return msgspec.json.decode(path.read_bytes().decode("utf-8-sig"), type=cls)
        except UnicodeError, msgspec.DecodeError:
            raise UserError(
                f"{path}: not a cursor of memsieve's; name a file that does not exist yet"
            ) from None

    def save(self, path: Path) -> None:
        write_durably(path, msgspec.json.encode(self))


def news(ledger: Ledger, where: Filter, cursor: Cursor) -> Iterator[list[Entry]]:
    """Portions of what `cursor` has not seen. Save it after each portion is safely delivered."""
    opener = Opener(ledger.vault)
    first, end = where.id_range()

    def ready(entries: list[Entry]) -> list[Entry]:
        waiting = {entry.id for entry in entries if _awaits_outcome(entry)}
        cursor.waiting |= waiting
        return [entry for entry in entries if entry.id not in waiting and where.matches(entry)]

    for ids in portions(sorted(cursor.waiting), _PORTION):
        entries = fetch(ledger, ids, opener)
        cursor.waiting.difference_update(ids)
        yield ready(entries)
    with ledger.db.read() as c:
        chains = Chain.all(c, "WHERE log = ?", [DECISIONS])
        spans = [(ch, _place(c, ch, cursor, first), ch.head(c).position) for ch in chains]
    for chain, place, head in spans:
        while place < head:
            with ledger.db.read() as c:
                if not (rows := chain.rows(c, place, _PORTION)):
                    break
                entries = read_entries(c, opener, [row for row in rows if first <= row[3] < end])
            place = rows[-1][0]
            cursor.places[chain.name] = Head(*rows[-1][:2])
            yield ready(entries)


def _place(c: Connection, chain: Chain, cursor: Cursor, first_id: str) -> int:
    if place := cursor.places.get(chain.name):
        if not chain.holds(c, place):
            raise UserError(
                "the log no longer holds the last row that this cursor gave;"
                " run `memsieve audit verify`, then start a new cursor with --since"
            )
        return place.position
    if not first_id:
        return chain.floor.position
    # The sum keeps the planner on the index of ids.
    start = c.value(
        f"SELECT min(position + 0) FROM {DECISIONS} WHERE id >= ? AND position + 0 BETWEEN ? AND ?",
        [first_id, chain.start, chain.end],
    )
    if start is None:
        cursor.places[chain.name] = chain.head(c)
        return cursor.places[chain.name].position
    return int(start) - 1


def _awaits_outcome(entry: Entry) -> bool:
    return (
        entry.status is None
        and entry.refusal is None
        and entry.operation in (Kind.WRITE, Kind.DELETE)
        and entry.action != Action.BLOCK
        and (
            entry.action != Action.QUARANTINE
            or any(item.action is not Action.QUARANTINE for item in entry.items)
        )
        and time.time() - microseconds(entry.id) / 1e6 < PATIENCE_SECONDS
    )

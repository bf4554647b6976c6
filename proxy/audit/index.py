"""Look-ups and tallies, derived from the log so that a commit has no index to maintain.

A chain is cut into segments. For each term (a keyed hash of a principal, a rule, an item's id ...)
a segment has one posting: a string with a character for each of its rows that has the term.
Every query begins with `catch_up`, so it is complete however far behind the index was.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from memsieve.proxy.audit.chain import SPAN, Chain, Head
from memsieve.proxy.audit.ledger import Ledger
from memsieve.proxy.audit.rows import unseal
from memsieve.proxy.audit.terms import Name, Parts, names_of, tallies_of
from memsieve.proxy.audit.vault import Opener
from memsieve.proxy.db import Connection, Row, marks, portions

SEGMENT = 20_000
LOCK = "audit index"

# A step's rows are all in memory, unsealed. Larger steps are no quicker.
_ROWS_PER_STEP = 1_000
_FIRST_CHARACTER = 0x20
# Up to here, searching a posting for each candidate beats reading all of it.
_FEW = 300

Clause = Sequence[Name]
"""A row must have one of these."""


class Segment(NamedTuple):
    number: int
    log: str
    first_id: str
    last_id: str


class Index:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._term = ledger.hashes.term
        self.db = ledger.index_db

    def catch_up(self) -> int:
        """Index all that was committed before this call, and return the number of new rows."""
        # The marks first: they must not be newer than the snapshot that they are checked against.
        with self.db.read() as c:
            rows = c.execute("SELECT position, link FROM audit_segments ORDER BY segment")
            indexed = {position // SPAN: Head(position, link) for position, link in rows.fetchall()}
        with self._ledger.db.read() as c:
            chains = Chain.all(c)
            heads = [chain.head(c) for chain in chains]
            known = {chain.number: chain for chain in chains}
            intact = all(n in known and known[n].holds(c, mark) for n, mark in indexed.items())
        if not intact:
            return self._rebuild()
        return sum(
            self._extend(chain, head.position)
            for chain, head in zip(chains, heads, strict=True)
            if head != indexed.get(chain.number, chain.floor)
        )

    def segments(self, first_id: str = "", end_id: str = "g") -> list[Segment]:
        with self.db.read() as c:
            rows = c.execute("SELECT segment, log, first_id, last_id FROM audit_segments")
            found = map(Segment._make, rows.fetchall())
        return sorted(s for s in found if s.last_id >= first_id and s.first_id < end_id)

    def terms(self, clauses: Iterable[Clause]) -> list[list[int]]:
        return [[self._term(*name) for name in clause] for clause in clauses]

    def positions(self, segment: Segment, clauses: Sequence[Sequence[int]]) -> list[int]:
        """The rows of a segment that have a term of each clause."""
        postings = []
        with self.db.read() as c:
            for terms in clauses:
                if not (posting := _posting(c, segment.number, terms)):
                    return []
                postings.append(posting)
        shortest, *others = sorted(postings, key=len)
        found = set(shortest)
        for other in others:
            few = len(found) <= _FEW
            found = {char for char in found if char in other} if few else found.intersection(other)
        base = segment.number * SEGMENT - _FIRST_CHARACTER
        return sorted(base + code for code in map(ord, found))

    def ids(
        self, clauses: dict[str, list[Clause]], first_id: str, end_id: str, *, newest_first: bool
    ) -> Iterator[str]:
        """In order and once each, the ids of the rows that meet the clauses given for their table.

        Only the segments whose times overlap the present one are in memory.
        """
        terms = {log: self.terms(wanted) for log, wanted in clauses.items()}
        segments = [s for s in self.segments(first_id, end_id) if s.log in terms]
        segments.sort(key=lambda s: s.last_id if newest_first else s.first_id, reverse=newest_first)
        sign = -1 if newest_first else 1
        waiting: list[int] = []
        previous = None
        for segment in [*segments, None]:
            edge = segment and sign * int(segment.last_id if newest_first else segment.first_id, 16)
            while waiting and (edge is None or waiting[0] < edge):
                if (number := heapq.heappop(waiting)) != previous:
                    previous = number
                    yield abs(number).to_bytes(12).hex()
            if segment:
                for id in self._ids(segment, terms[segment.log]):
                    if first_id <= id < end_id:
                        heapq.heappush(waiting, sign * int(id, 16))

    def remove(self, c: Connection, segment: int, postings: dict[Name, set[int]]) -> None:
        """Take positions out of a segment's postings."""
        for name, positions in postings.items():
            key = [segment, self._term(*name)]
            gone = dict.fromkeys(p % SEGMENT + _FIRST_CHARACTER for p in positions)
            where = "WHERE segment = ? AND term = ?"
            if rest := _posting(c, segment, key[1:]).translate(gone):
                c.execute(f"UPDATE audit_postings SET offsets = ? {where}", [rest, *key])
            else:
                c.execute(f"DELETE FROM audit_postings {where}", key)

    def drop(self, chain: Chain) -> None:
        """Drop the segments that lie wholly below a chain's floor."""
        bounds = [chain.start // SEGMENT, (chain.floor.position + 1) // SEGMENT]
        with self.db.write(LOCK) as c:
            for table in ("audit_postings", "audit_segments"):
                c.execute(f"DELETE FROM {table} WHERE segment >= ? AND segment < ?", bounds)

    def _ids(self, segment: Segment, terms: Sequence[Sequence[int]]) -> Iterator[str]:
        for part in portions(self.positions(segment, terms)):
            with self._ledger.db.read() as c:
                sql = f"SELECT id FROM {segment.log} WHERE position IN ({marks(part)})"
                rows = c.execute(sql, part).fetchall()
            yield from (id for (id,) in rows)

    def _extend(self, chain: Chain, head: int) -> int:
        opener = Opener(self._ledger.vault)
        added = 0
        while True:
            with self.db.read() as c:
                mark = _mark(c, chain)
            after = max(chain.floor.position, mark.position if mark else 0)
            with self._ledger.db.read() as c:
                rows = chain.rows(c, after, _ROWS_PER_STEP) if after < head else []
                if not rows:
                    return added
                rows = [row for row in rows if row[0] // SEGMENT == rows[0][0] // SEGMENT]
                parts = unseal(c, opener, rows)
            self._add(chain, mark, rows, parts)
            added += len(rows)

    def _add(self, chain: Chain, mark: Head | None, rows: Sequence[Row], parts: Parts) -> None:
        tallies = tallies_of(chain.log, rows, parts)
        segment = rows[0][0] // SEGMENT
        base = segment * SEGMENT - _FIRST_CHARACTER
        postings: dict[int, str] = defaultdict(str)
        for name, positions in names_of(chain.log, rows, parts).items():
            postings[self._term(*name)] += "".join([chr(p - base) for p in positions])
        ids = [row[3] for row in rows]
        with self.db.write(LOCK) as c:
            if _mark(c, chain) != mark:
                return  # Another process has indexed these rows meanwhile.
            for earlier in c.execute(
                "DELETE FROM audit_segments WHERE segment = ? RETURNING first_id, last_id",
                [segment],
            ).fetchall():
                ids += earlier
            c.insert("audit_segments", [(chain.log, segment, *rows[-1][:2], min(ids), max(ids))])
            c.insert(
                "audit_postings",
                [(segment, *posting) for posting in sorted(postings.items())],
                "ON CONFLICT (segment, term)"
                " DO UPDATE SET offsets = audit_postings.offsets || excluded.offsets",
            )
            c.insert(
                "audit_tallies",
                [(*tally, total) for tally, total in tallies.items()],
                "ON CONFLICT (dimension, period, name, action, band)"
                " DO UPDATE SET total = audit_tallies.total + excluded.total",
            )

    def _rebuild(self) -> int:
        """The log is not the one that was indexed: it was restored from a backup, or altered."""
        with self.db.write(LOCK) as c:
            for table in ("audit_postings", "audit_segments", "audit_tallies"):
                c.execute(f"DELETE FROM {table}")
        return self.catch_up()


def _mark(c: Connection, chain: Chain) -> Head | None:
    """The last row of a chain that is in the index."""
    rows = c.execute(
        "SELECT position, link FROM audit_segments WHERE segment >= ? AND segment < ?"
        " ORDER BY segment DESC LIMIT 1",
        [chain.start // SEGMENT, chain.end // SEGMENT],
    ).fetchall()
    return Head(*rows[0]) if rows else None


def _posting(c: Connection, segment: int, terms: Sequence[int]) -> str:
    return "".join(
        offsets
        for part in portions(terms)
        for (offsets,) in c.execute(
            f"SELECT offsets FROM audit_postings WHERE segment = ? AND term IN ({marks(part)})",
            [segment, *part],
        ).fetchall()
    )

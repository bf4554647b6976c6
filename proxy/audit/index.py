"""Look-ups and tallies, derived from the log so that a commit has no index to maintain.

A chain is cut into segments, whose `postings` say which rows have a term: a keyed hash of a
principal, a rule, an item's id ... Every query begins with `catch_up`, so it is complete however
far behind the index was.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from memsieve.proxy.audit import postings, tallies
from memsieve.proxy.audit.chain import SPAN, Chain, Head
from memsieve.proxy.audit.ledger import Ledger
from memsieve.proxy.audit.rows import unseal
from memsieve.proxy.audit.terms import Name, names_of, term_of
from memsieve.proxy.audit.vault import Opener
from memsieve.proxy.db import Connection, marks, portions

LOCK = "audit index"

# Few enough to die young: with more, the garbage collector costs more than the queries saved.
_ROWS_AT_ONCE = 200
_MOST_SEGMENTS_AT_ONCE = 32

Clause = Sequence[Name]
"""A row must have one of these."""


class Segment(NamedTuple):
    number: int
    log: str
    first_id: str
    last_id: str


class _Step(NamedTuple):
    """What some rows of one segment add to the index."""

    last: Head
    ids: list[str]
    pairs: postings.Numbers
    counts: Counter[tallies.Tally]


class Index:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._term = partial(term_of, ledger.hashes)
        self.db = ledger.index_db

    def catch_up(self) -> int:
        """Index all that was committed before this call, and return the number of new rows."""
        # The marks first: they must not be newer than the snapshot that they are checked against.
        with self.db.read() as c:
            rows = c.execute("SELECT position, link FROM audit_segments ORDER BY segment")
            indexed = {position // SPAN: Head(position, link) for position, link in rows.fetchall()}
        with self._ledger.db.read() as c:
            chains = Chain.of_the_log(c)
            heads = [chain.head(c) for chain in chains]
            known = {chain.number: chain for chain in chains}
            intact = all(n in known and known[n].holds(c, mark) for n, mark in indexed.items())
        if not intact:
            # This is not the log that was indexed: it was restored from a backup, or altered.
            return self.rebuild()
        return sum(
            self._extend(chain, head.position)
            for chain, head in zip(chains, heads, strict=True)
            if head != indexed.get(chain.number, chain.floor)
        )

    def rebuild(self) -> int:
        with self.db.write(LOCK) as c:
            for table in ("audit_postings", "audit_segments", "audit_tallies"):
                c.execute(f"DELETE FROM {table}")
        return self.catch_up()

    def segments(self, first_id: str = "", end_id: str = "g") -> list[Segment]:
        with self.db.read() as c:
            rows = c.execute("SELECT segment, log, first_id, last_id FROM audit_segments")
            found = map(Segment._make, rows.fetchall())
        return sorted(s for s in found if s.last_id >= first_id and s.first_id < end_id)

    def positions(
        self, segments: Sequence[Segment], clauses: Iterable[Clause]
    ) -> Iterator[list[int]]:
        """For each segment, its rows that meet the clauses."""
        terms = [[*map(self._term, clause)] for clause in clauses]
        # The first segment may fill a page, and a rare term takes a look at them all.
        start = 0
        while some := segments[start : start + min(start + 1, _MOST_SEGMENTS_AT_ONCE)]:
            with self.db.read() as c:
                found = postings.find(c, [segment.number for segment in some], terms)
            yield from (found[s.number].tolist() if s.number in found else [] for s in some)
            start += len(some)

    def ids(
        self, clauses: dict[str, list[Clause]], first_id: str, end_id: str, *, newest_first: bool
    ) -> Iterator[str]:
        """In order and once each, the ids of the rows that meet the clauses given for their table.

        Only the segments whose times overlap the present one are in memory.
        """
        segments = [s for s in self.segments(first_id, end_id) if s.log in clauses]
        segments.sort(key=lambda s: s.last_id if newest_first else s.first_id, reverse=newest_first)
        found = {
            log: self.positions([s for s in segments if s.log == log], wanted)
            for log, wanted in clauses.items()
        }
        waiting: list[str] = []  # the next to give is last
        previous = None
        for segment in [*segments, None]:
            while waiting and (segment is None or _is_before(waiting[-1], segment, newest_first)):
                if (id := waiting.pop()) != previous:
                    yield (previous := id)
            if segment:
                ids = self._ids(segment.log, next(found[segment.log]))
                waiting += [id for id in ids if first_id <= id < end_id]
                waiting.sort(reverse=not newest_first)

    def remove(self, segment: Segment, names: Mapping[Name, Collection[int]]) -> None:
        """Take positions out of a segment's postings."""
        with self.db.write(LOCK) as c:
            postings.remove(c, segment.number, self._pairs(names))

    def rename(self, principal: str, alias: str) -> None:
        old, new = ("principal", principal), ("principal", alias)
        segments = self.segments()
        with self.db.write(LOCK) as c:
            for segment in segments:
                for at in postings.find(c, [segment.number], [[self._term(old)]]).values():
                    postings.remove(c, segment.number, self._pairs({old: at.tolist()}))
                    postings.add(c, segment.number, self._pairs({new: at.tolist()}))
            tallies.rename(c, principal, alias)

    def drop(self, chains: Iterable[Chain], oldest_row: float) -> None:
        """Drop the segments wholly below the chains' floors, and the days before `oldest_row`."""
        with self.db.write(LOCK) as c:
            for chain in chains:
                bounds = [_segment(chain.start), _segment(chain.floor.position + 1)]
                postings.drop(c, *bounds)
                c.execute("DELETE FROM audit_segments WHERE segment >= ? AND segment < ?", bounds)
            tallies.drop(c, oldest_row)

    def _pairs(self, names: Mapping[Name, Collection[int]]) -> postings.Numbers:
        return postings.pairs(map(self._term, names), names.values())

    def _ids(self, log: str, positions: Sequence[int]) -> list[str]:
        ids: list[str] = []
        for part in portions(positions):
            with self._ledger.db.read() as c:
                sql = f"SELECT id FROM {log} WHERE position IN ({marks(part)})"
                ids += [id for (id,) in c.execute(sql, part).fetchall()]
        return ids

    def _extend(self, chain: Chain, head: int) -> int:
        opener = Opener(self._ledger.vault)
        added = 0
        while True:
            with self.db.read() as c:
                mark = _mark(c, chain)
            after = max(chain.floor.position, mark.position if mark else 0)
            if not (steps := [*self._read_segment(chain, opener, after, head)]):
                return added
            self._add(chain, mark, steps)
            added += sum(len(step.ids) for step in steps)

    def _read_segment(self, chain: Chain, opener: Opener, after: int, head: int) -> Iterator[_Step]:
        """The rows that follow `after`, as far as their segment goes."""
        segment = None
        while after < head:
            with self._ledger.db.read() as c:
                if (rows := chain.rows(c, after, _ROWS_AT_ONCE)) and segment is None:
                    segment = _segment(rows[0][0])
                if not (rows := [row for row in rows if _segment(row[0]) == segment]):
                    return
                parts = unseal(c, opener, rows)
                counts = tallies.of(c, chain.log, rows, parts)
            pairs = self._pairs(names_of(chain.log, rows, parts))
            yield _Step(Head(*rows[-1][:2]), [row[3] for row in rows], pairs, counts)
            after = rows[-1][0]

    def _add(self, chain: Chain, mark: Head | None, steps: Sequence[_Step]) -> None:
        last = steps[-1].last
        segment = _segment(last.position)
        ids = [id for step in steps for id in step.ids]
        with self.db.write(LOCK) as c:
            if _mark(c, chain) != mark:
                return  # Another process has indexed these rows meanwhile.
            for earlier in c.execute(
                "DELETE FROM audit_segments WHERE segment = ? RETURNING first_id, last_id",
                [segment],
            ).fetchall():
                ids += earlier
            c.insert("audit_segments", [(chain.log, segment, *last, min(ids), max(ids))])
            postings.add(c, segment, np.hstack([step.pairs for step in steps]))
            tallies.add(c, (step.counts for step in steps))


def _is_before(id: str, segment: Segment, newest_first: bool) -> bool:
    return id > segment.last_id if newest_first else id < segment.first_id


def _segment(position: int) -> int:
    return position // postings.SEGMENT


def _mark(c: Connection, chain: Chain) -> Head | None:
    """The last row of a chain that is in the index."""
    rows = c.execute(
        "SELECT position, link FROM audit_segments WHERE segment >= ? AND segment < ?"
        " ORDER BY segment DESC LIMIT 1",
        [_segment(chain.start), _segment(chain.end)],
    ).fetchall()
    return Head(*rows[0]) if rows else None

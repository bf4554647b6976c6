"""A scope as it was at another time, or as a filtered principal sees it.

Either gets an index of its own, so that scores draw on nothing that the reader cannot see.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from memsieve.proxy.store.access import Access
from memsieve.proxy.store.reader import Reader, Stored, View
from memsieve.proxy.store.rows import FOREVER, Row

ANY_STATE = ("active", "archived")


def view_for(
    reader: Reader,
    access: Access,
    subject: str,
    like: bytes | None = None,
    as_of: int | None = None,
    known_at: int | None = None,
) -> View:
    present = reader.view(subject, like)
    looks_back = as_of is not None or known_at is not None
    if not (looks_back or access.is_filtered):
        return present
    current = set(present.rows(present.index.in_order(present.index.select(states=ANY_STATE))))
    versions = [
        one for one in reader.stored(subject) if one.row in current and access.shows(one.row)
    ]
    at = next(time for time in (as_of, known_at, present.now) if time is not None)
    if looks_back:
        history = defaultdict(list)
        for one in reader.stored(subject, "store_history"):
            if access.shows(one.row):
                history[one.row.id].append(one)
        known_at = FOREVER if known_at is None else known_at
        chosen = (_version([one, *history[one.row.id]], at, known_at) for one in versions)
        versions = [one for one in chosen if one]
    # What has been archived since was in use at the time.
    indexed = [
        one._replace(row=one.row._replace(state="active")) if looks_back else one
        for one in versions
    ]

    def fetch(positions: Sequence[int]) -> Iterator[tuple[int, Row]]:
        return ((position, versions[position].row) for position in positions)

    return View(subject, at, reader.index_of(indexed, like), fetch)


def _version(versions: list[Stored], at: int, known_at: int) -> Stored | None:
    """The latest that was on record at `known_at`; before its wording began, the wording before."""
    known = [one for one in versions if one.row.recorded_at <= known_at]
    chosen = None
    for one in sorted(known, key=lambda one: -one.row.version):
        if not chosen or (chosen.row.valid_from > at and one.row.content != chosen.row.content):
            chosen = one
    return chosen

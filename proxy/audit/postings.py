"""The index's one large table: which rows of a segment have which term.

A posting is eight bytes: a term's stem, which is its high bits, and a row's offset in its segment.
The low bits pick a bucket, and a segment's postings of one bucket are one row of the table.
Indexing thus writes a thousand rows for a segment, where a row for each term would make sixty
thousand. The table is in order of bucket, so what a term has in all segments lies on a few pages.
"""

from collections.abc import Collection, Iterable, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from memsieve.proxy.db import Connection, marks, portions

SEGMENT = 20_000
"""Rows. An offset must fit `_OFFSET`."""

_BUCKETS = 1024
_OFFSET_BITS = 16
_OFFSET = 2**_OFFSET_BITS - 1
_SEGMENT_BITS = 52
# So many take more reading than a term that every row has, and so are left until last.
_MANY_TERMS = 200
_POSTING = np.dtype("<i8")

Numbers = NDArray[np.int64]


def pairs(terms: Iterable[int], positions: Collection[Collection[int]]) -> Numbers:
    """Terms above positions: a column for each of each term's positions."""
    counts = np.fromiter(map(len, positions), np.intp)
    repeated = np.repeat(np.fromiter(terms, np.int64), counts)
    return np.stack([repeated, np.fromiter(chain.from_iterable(positions), np.int64)])


def add(c: Connection, segment: int, new: Numbers) -> None:
    added = _by_place(segment, new)
    known = _read(c, added)
    _write(c, {place: known.get(place, b"") + more.tobytes() for place, more in added.items()})


def remove(c: Connection, segment: int, old: Numbers) -> None:
    gone, left = _by_place(segment, old), {}
    for place, blob in _read(c, gone).items():
        postings = np.frombuffer(blob, _POSTING)
        left[place] = postings[~np.isin(postings, gone[place])].tobytes()
    _write(c, left)


def drop(c: Connection, first: int, end: int) -> None:
    """Drop the segments from `first` to before `end`."""
    ranges = [(_place(bucket, first), _place(bucket, end)) for bucket in range(_BUCKETS)]
    c.executemany("DELETE FROM audit_postings WHERE place >= ? AND place < ?", ranges)


def find(
    c: Connection, segments: Sequence[int], clauses: Iterable[Collection[int]]
) -> dict[int, Numbers]:
    """By segment and in order, the positions of the rows that have a term of each clause."""
    found: dict[int, Numbers] | None = None
    for terms in sorted(clauses, key=lambda terms: len(terms) > _MANY_TERMS):
        having = _having(c, segments if found is None else [*found], terms)
        if found is not None:
            both = ((s, np.intersect1d(found[s], having[s], assume_unique=True)) for s in having)
            having = {segment: offsets for segment, offsets in both if len(offsets)}
        found = having
    return {s: offsets + s * SEGMENT for s, offsets in (found or {}).items()}


def _having(c: Connection, segments: Sequence[int], terms: Iterable[int]) -> dict[int, Numbers]:
    """The offsets, in those segments that have any."""
    wanted = np.fromiter(terms, np.int64)
    stems, buckets = np.sort(wanted >> _OFFSET_BITS), set((wanted % _BUCKETS).tolist())
    # Sixteen bits of a stem rule out nearly every posting, for far less than a search would cost.
    likely = np.zeros(2**16, np.bool_)
    likely[stems.astype(np.uint16)] = True
    places = {segment: [_place(bucket, segment) for bucket in buckets] for segment in segments}
    stored = _read(c, chain.from_iterable(places.values()))
    found = {}
    for segment, own in places.items():
        postings = np.frombuffer(b"".join(filter(None, map(stored.get, own))), _POSTING)
        postings = postings[likely.take(postings.view("<u2")[1::4])]
        candidates = postings >> _OFFSET_BITS
        if (hits := stems.take(stems.searchsorted(candidates), mode="clip") == candidates).any():
            found[segment] = np.flatnonzero(np.bincount(postings[hits] & _OFFSET))
    return found


def _place(bucket: int, segment: int) -> int:
    return bucket << _SEGMENT_BITS | segment


def _by_place(segment: int, columns: Numbers) -> dict[int, Numbers]:
    terms, positions = columns
    buckets = (terms % _BUCKETS).astype(np.uint16)
    order = buckets.argsort(kind="stable")
    postings = (terms & ~_OFFSET | positions % SEGMENT).astype(_POSTING)[order]
    parts = np.split(postings, np.bincount(buckets).cumsum())
    return {_place(bucket, segment): part for bucket, part in enumerate(parts) if len(part)}


def _read(c: Connection, places: Iterable[int]) -> dict[int, bytes]:
    found: dict[int, bytes] = {}
    for part in portions(places):
        sql = f"SELECT place, postings FROM audit_postings WHERE place IN ({marks(part)})"
        found.update(c.execute(sql, part).fetchall())
    return found


def _write(c: Connection, blobs: dict[int, bytes]) -> None:
    again = "ON CONFLICT (place) DO UPDATE SET postings = excluded.postings"
    c.insert("audit_postings", [*blobs.items()], again)

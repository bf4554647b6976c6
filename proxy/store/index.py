"""A scope's search index: a few flat arrays, scanned whole.

Scanning 20,000 term hashes takes microseconds, so there are no postings to build, store or keep in
step; loading a scope is one range read. Nothing of another scope enters a score or a timing.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from memsieve.proxy.store.embeddings import Matrix
from memsieve.proxy.store.rows import ENTRY, PARTITIONS, STATES
from memsieve.proxy.store.terms import TERM
from memsieve.proxy.store.vectors import unpack

Mask = NDArray[np.bool_]
Positions = NDArray[np.intp]

SHORT_MARK = 2**64 - 1
_REPLACED = 0
_SMALL_BLOCK = 1024


class Postings(NamedTuple):
    """For each pair of a memory and a query term that it holds: which, which, and how often."""

    memories: Positions
    terms: Positions
    counts: NDArray[np.intp]


class Index(NamedTuple):
    """Immutable, so threads share it without locks. A position is a place in its arrays."""

    ids: NDArray[np.uint64]
    """Each id as two numbers: its time, and its random part."""
    marks: NDArray[np.uint64]
    states: NDArray[np.uint8]
    partitions: NDArray[np.uint8]
    keys: NDArray[np.int64]
    valid_from: NDArray[np.int64]
    valid_to: NDArray[np.int64]
    lengths: NDArray[np.int32]
    terms: NDArray[np.uint32]
    vectors: tuple[Matrix, ...] = ()
    """In blocks, so that a write to a large scope does not copy them all."""

    @classmethod
    def build(cls, entries: Sequence[bytes], marks: Iterable[int], terms: Sequence[bytes]) -> Index:
        fields = np.frombuffer(b"".join(entries), ENTRY)
        lengths, odd_bytes = np.divmod(np.array([*map(len, terms)], np.int32), TERM.itemsize)
        if odd_bytes.any():
            raise ValueError("damaged terms")
        return cls(
            fields["id"].astype(np.uint64),
            np.array([mark & SHORT_MARK for mark in marks], np.uint64),
            fields["state"].astype(np.uint8),
            fields["partition"].astype(np.uint8),
            fields["key"].astype(np.int64),
            fields["valid_from"].astype(np.int64),
            fields["valid_to"].astype(np.int64),
            lengths,
            np.frombuffer(b"".join(terms), TERM),
        )

    @classmethod
    def joined(cls, parts: Sequence[Index]) -> Index:
        columns = zip(*(part.columns for part in parts), strict=True)
        blocks = tuple(block for part in parts for block in part.vectors)
        if len(blocks) > 1 and len(blocks[-2]) < _SMALL_BLOCK:
            blocks = (*blocks[:-2], np.concatenate(blocks[-2:]))
        return cls._make([*map(np.concatenate, columns), blocks])

    def with_vectors(self, vectors: Sequence[bytes | None], like: bytes | None) -> Index:
        return self._replace(vectors=(unpack(vectors, like),)) if like else self

    def updated(self, changes: Index) -> Index:
        states = np.where(np.isin(self.ids[:, 1], changes.ids[:, 1]), _REPLACED, self.states)
        return Index.joined([self._replace(states=states.astype(np.uint8)), changes])

    @property
    def columns(self) -> tuple[NDArray[Any], ...]:
        return self[:-1]

    @property
    def nbytes(self) -> int:
        return 2048 + sum(array.nbytes for array in (*self.columns, *self.vectors))

    @property
    def digest(self) -> int:
        return int(self.marks.sum(where=self.states != _REPLACED))

    @property
    def is_mostly_replaced(self) -> bool:
        return int((self.states == _REPLACED).sum()) > 100 + len(self.states) // 2

    def select(
        self, partitions: Collection[str] = PARTITIONS, states: Collection[str] = ("active",)
    ) -> Mask:
        mask: Mask = (self.partitions & sum(PARTITIONS[name] for name in set(partitions))) != 0
        mask &= np.logical_or.reduce([self.states == STATES[state] for state in states])
        return mask

    def holding(self, partitions: Collection[str], at: int) -> Mask:
        return self.select(partitions) & (self.valid_from <= at) & (at < self.valid_to)

    def ids_at(self, positions: Sequence[int]) -> list[str]:
        return self.ids[positions].astype(">u8").tobytes().hex(" ", 16).split()

    def position(self, memory_id: str) -> int | None:
        found = np.flatnonzero((self.ids == _numbers(memory_id)).all(axis=1) & (self.states > 0))
        return int(found[0]) if len(found) else None

    def after(self, memory_id: str) -> Mask:
        time, random = _numbers(memory_id.ljust(32, "0")[:32])
        times, randoms = self.ids.T
        later: Mask = (times > time) | ((times == time) & (randoms > random))
        return later

    def in_order(self, mask: Mask, after: str = "") -> list[int]:
        """The positions in `mask` whose ids come after one, oldest first."""
        times, randoms = self.ids.T
        positions = np.flatnonzero(mask & self.after(after))
        ordered: list[int] = positions[np.lexsort((randoms[positions], times[positions]))].tolist()
        return ordered

    def postings(self, query: NDArray[np.uint32], mask: Mask) -> Postings:
        """`query` is sorted, without repeats."""
        hits = np.flatnonzero(np.isin(self.terms, query))
        memories = np.searchsorted(np.cumsum(self.lengths), hits, side="right")
        pairs = memories * len(query) + np.searchsorted(query, self.terms[hits])
        pairs, counts = np.unique(pairs[mask[memories]], return_counts=True)
        return Postings(*np.divmod(pairs, len(query) or 1), counts)

    def cosines(self, vector: bytes) -> NDArray[np.float32]:
        (query,) = unpack([vector], vector)
        return np.concatenate([block @ query for block in self.vectors])


def _numbers(memory_id: str) -> NDArray[np.uint64]:
    return np.frombuffer(bytes.fromhex(memory_id), ">u8").astype(np.uint64)

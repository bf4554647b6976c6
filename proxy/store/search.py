"""Ranking: BM25 and vectors, fused by reciprocal rank, with one winner for each key."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from memsieve.proxy.store import terms
from memsieve.proxy.store.index import Mask
from memsieve.proxy.store.reader import View
from memsieve.proxy.store.rows import Derived, Row

Place = tuple[int, int]
"""Which view, and the position in it."""
Ranking = dict[Place, float]
"""Best first."""

_K1, _B = 1.2, 0.75
_RRF_K = 60
_LEAST_DEPTH = 50


class Candidates:
    """The memories that hold, in some partitions of some scopes. `views` are narrowest first."""

    def __init__(self, views: Sequence[View], partitions: Collection[str]) -> None:
        self._views = views
        self._masks = [view.index.holding(partitions, view.now) for view in views]

    def all(self) -> list[Row]:
        places = {
            (which, position): 1.0
            for which, view in enumerate(self._views)
            for position in view.index.in_order(self._masks[which])
        }
        return [row for row, _ in self._winners(places, len(places))]

    def best(
        self, query: str, vector: bytes | None, min_similarity: float, limit: int
    ) -> list[tuple[Row, float]]:
        """Scores run from 0 to 1."""
        depth = max(_LEAST_DEPTH, 2 * limit)
        ranking = self._top(self._bm25(terms.of_query(query)), depth)
        if vector:
            margins = [view.index.cosines(vector) - min_similarity for view in self._views]
            ranking = _fuse(ranking, self._top(margins, depth))
        return self._winners(ranking, limit)

    def _bm25(self, query: NDArray[np.uint32]) -> list[NDArray[Any]]:
        pairs = [(view.index, mask) for view, mask in zip(self._views, self._masks, strict=True)]
        postings = [index.postings(query, mask) for index, mask in pairs]
        count = sum(np.count_nonzero(mask) for mask in self._masks)
        mean_length = sum(int(index.lengths[mask].sum()) for index, mask in pairs) / (count or 1)
        holders = np.bincount(np.concatenate([one.terms for one in postings]), minlength=len(query))
        rarity = np.log1p((count - holders + 0.5) / (holders + 0.5))
        # Of the most that a memory could score, so that one threshold suits every query.
        weights = rarity / (rarity.sum() or 1)
        scores = []
        for (index, mask), (memories, which, counts) in zip(pairs, postings, strict=True):
            damping = _K1 * (1 - _B + _B * index.lengths[memories] / (mean_length or 1))
            shares = weights[which] * counts / (counts + damping)
            scores.append(np.bincount(memories, shares, minlength=len(mask)))
        return scores

    def _top(self, scores: Sequence[NDArray[Any]], depth: int) -> Ranking:
        ranked = []
        for which, (score, mask) in enumerate(zip(scores, self._masks, strict=True)):
            found = np.flatnonzero(mask & (score > 0))
            if len(found) > depth:
                found = found[score[found] >= np.partition(score[found], -depth)[-depth]]
            # Equal scores go to the newer memory, wherever the index happens to keep it.
            newest = self._views[which].index.ids[found, 0]
            found = found[np.lexsort((newest, score[found]))[::-1][:depth]]
            pairs = zip(found.tolist(), score[found].tolist(), strict=True)
            ranked += [((which, position), value) for position, value in pairs]
        return dict(sorted(ranked, key=lambda pair: -pair[1])[:depth])

    def _winners(self, ranking: Ranking, limit: int) -> list[tuple[Row, float]]:
        winners: Ranking = {}
        for place, score in ranking.items():
            if len(winners) == limit:
                break
            winners.setdefault(self._winner(place), score)
        rows = {
            (which, position): row
            for which, view in enumerate(self._views)
            for position, row in view.fetch([at for where, at in winners if where == which])
        }
        return [(rows[place], score) for place, score in winners.items() if place in rows]

    def _winner(self, place: Place) -> Place:
        """What the narrowest scope holds under a memory's key, even if the query missed it."""
        if key := self._views[place[0]].index.keys[place[1]]:
            for which, view in enumerate(self._views):
                rivals = np.flatnonzero((view.index.keys == key) & self._masks[which])
                if len(rivals):
                    return which, int(rivals[view.index.valid_from[rivals].argmax()])
        return place


def _fuse(*rankings: Ranking) -> Ranking:
    fused: Ranking = defaultdict(float)
    for ranking in rankings:
        for rank, place in enumerate(ranking, 1):
            fused[place] += (_RRF_K + 1) / (_RRF_K + rank) / len(rankings)
    return dict(sorted(fused.items(), key=lambda pair: -pair[1]))


def closest(view: View, among: Mask, derived: Derived) -> tuple[int, float] | None:
    """The position most like a content, and how alike: by cosine, or else by Dice over terms."""
    if not among.any():
        return None
    if derived.vector:
        similarity: NDArray[Any] = view.index.cosines(derived.vector)
    else:
        own, times = np.unique(np.frombuffer(derived.terms, terms.TERM), return_counts=True)
        memories, which, counts = view.index.postings(own, among)
        common = np.bincount(memories, np.minimum(counts, times[which]), minlength=len(among))
        similarity = 2 * common / (view.index.lengths + times.sum()).clip(min=1)
    position = int(np.where(among, similarity, -2).argmax())
    return position, min(float(similarity[position]), 1)

"""The cheap first look that every text gets, which picks the stretches worth reading closely.

It is a linear model too, over byte 6-grams and single concepts: a few numpy calls for a text of
any length. It is set to let nearly all attacks through, and a few ordinary stretches with them.
"""

import numpy as np
from numpy.typing import NDArray

from memsieve.detectors.concepts import Lexicon, flatten
from memsieve.detectors.offsets import Span

BITS = 17
BLOCK = 64
WINDOW = 3 * BLOCK

# Multiplying by a constant that ends in 16 zero bits drops two of the eight bytes read.
_MULTIPLIER = np.array(0x9E3779B97F4B0000, np.uint64)
_SHIFT = np.array(64 - BITS, np.uint64)
_PADDING = b" " * 7
_WORD = np.dtype("<u8")
_INDEX = np.dtype(np.int64)


def grams(flat: bytes) -> NDArray[np.int64]:
    """The hash of the six bytes that start at each position."""
    hashes = np.ndarray(len(flat), _WORD, flat + _PADDING, 0, 1) * _MULTIPLIER
    hashes >>= _SHIFT
    return hashes.view(_INDEX)


class Gate:
    def __init__(self, lexicon: Lexicon, weights: NDArray[np.float32], threshold: float) -> None:
        """`weights` has one for each hash, then one for each of the lexicon's concepts."""
        self._lexicon = lexicon
        self._grams = weights[: 1 << BITS]
        self._terms: list[float] = weights[1 << BITS :][lexicon.concept_of].tolist()
        self._threshold = threshold

    def stretches(self, folded: str) -> list[Span]:
        flat = flatten(folded)
        if len(flat) <= WINDOW:
            return [(0, len(folded))] if self._whole(flat) >= self._threshold else []
        spans: list[Span] = []
        for block in (self._windows(flat) >= self._threshold).nonzero()[0].tolist():
            start = block * BLOCK
            if spans and start <= spans[-1][1]:
                spans[-1] = spans[-1][0], start + WINDOW
            else:
                spans.append((start, start + WINDOW))
        return _in_characters(flat, spans, len(folded)) if spans else spans

    def peak(self, folded: str) -> float:
        """The highest threshold at which some of the text gets through."""
        flat = flatten(folded)
        return self._whole(flat) if len(flat) <= WINDOW else float(self._windows(flat).max())

    def _whole(self, flat: bytes) -> float:
        total = float(np.add.reduce(self._grams.take(grams(flat))))
        for term, _ in self._lexicon.find(flat):
            total += self._terms[term]
        return total

    def _windows(self, flat: bytes) -> NDArray[np.float32]:
        flat += b" " * (-len(flat) % BLOCK)
        blocks = np.add.reduce(self._grams.take(grams(flat)).reshape(-1, BLOCK), 1).tolist()
        for term, end in self._lexicon.find(flat):
            blocks[(end - 1) // BLOCK] += self._terms[term]
        # Innocent words count for nothing, or an attack could hide behind them.
        sums = np.maximum(blocks, 0)
        windows: NDArray[np.float32] = sums[:-2] + sums[1:-1] + sums[2:]
        return windows


def _in_characters(flat: bytes, spans: list[Span], length: int) -> list[Span]:
    byte = 0
    position = -1  # Flattening put a space in front.
    edges = []
    for edge in (edge for span in spans for edge in span):
        while edge < len(flat) and flat[edge] & 0xC0 == 0x80:  # Inside a character.
            edge += 1
        position += len(flat[byte:edge].decode())
        byte = edge
        edges.append(min(max(position, 0), length))
    return list(zip(edges[::2], edges[1::2], strict=True))

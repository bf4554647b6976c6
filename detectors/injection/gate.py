"""The cheap first look that every text gets, which picks the stretches worth reading closely.

It is a linear model too, over byte 6-grams and successive concepts: a few numpy calls for a text of
any length. It is set to let nearly all attacks through, and a few ordinary stretches with them.
"""

import numpy as np
from numpy.typing import NDArray

from memsieve.detectors.concepts import Lexicon, flatten
from memsieve.detectors.offsets import Span, merged

BITS = 17
BLOCK = 64
WINDOW = 3 * BLOCK

_THRESHOLD = 1.1
_TELLING = 2 * _THRESHOLD
_NEAR = 48
_CHUNK = 128 * BLOCK  # Its hashes stay in the processor's cache.
_ONES = np.ones(BLOCK, np.float32)
# Multiplying by a constant that ends in 16 zero bits drops two of the eight bytes read.
_MULTIPLIER = np.array(0x9E3779B97F4B0000, np.uint64)
_SHIFT = np.array(64 - BITS, np.uint64)
_PADDING = b" " * 7
_WORD = np.dtype("<u8")
_INDEX = np.dtype(np.int64)


def grams(flat: bytes) -> NDArray[np.int64]:
    """The hash of the six bytes that start at each position."""
    return _hashes(flat + _PADDING, 0, len(flat))


def _hashes(padded: bytes, start: int, count: int) -> NDArray[np.int64]:
    hashes: NDArray[np.uint64] = np.ndarray(count, _WORD, padded, start, 1) * _MULTIPLIER
    hashes >>= _SHIFT
    return hashes.view(_INDEX)


def steps(lexicon: Lexicon, flat: bytes) -> list[tuple[int, int]]:
    """For each term, its concept and the one just before it as one number, and where it ends."""
    found = []
    count = len(lexicon.names)
    previous = reach = 0
    for term, end in lexicon.find(flat):
        concept = lexicon.concept_of[term]
        found.append((concept + (previous if end < reach else 0), end))
        previous, reach = (concept + 1) * count, end + _NEAR
    return found


class Gate:
    def __init__(self, lexicon: Lexicon, weights: NDArray[np.float32]) -> None:
        """`weights` has one for each hash, then one for each step."""
        self._lexicon = lexicon
        self._grams = weights[: 1 << BITS]
        self._steps: list[float] = weights[1 << BITS :].tolist()

    def stretches(self, folded: str) -> list[Span]:
        flat = flatten(folded)
        if len(flat) <= WINDOW:
            concepts = 0.0
            for step, _ in steps(self._lexicon, flat):
                concepts += self._steps[step]
            if concepts + float(np.add.reduce(self._grams.take(grams(flat)))) >= _THRESHOLD:
                return [(0, len(folded))]
            # Innocent padding may have outweighed telling concepts. Block by block, it cannot.
            if concepts < _TELLING or len(flat) <= BLOCK:
                return []
        spans = merged((start, start + BLOCK) for start in self._telling_blocks(flat))
        return _in_characters(flat, spans, len(folded)) if spans else spans

    def _telling_blocks(self, flat: bytes) -> list[int]:
        """Where the blocks start that do their share in bringing some window to the threshold."""
        size = len(flat) + -len(flat) % BLOCK
        padded = flat.ljust(size + len(_PADDING))
        blocks: list[float] = []
        for start in range(0, size, _CHUNK):
            hashes = _hashes(padded, start, min(_CHUNK, size - start))
            blocks += self._grams.take(hashes, mode="clip").reshape(-1, BLOCK).dot(_ONES).tolist()
        for step, end in steps(self._lexicon, flat):
            blocks[(end - 1) // BLOCK] += self._steps[step]
        share = _THRESHOLD / 3
        return [i * BLOCK for i, value in enumerate(blocks) if value >= share and _tips(blocks, i)]


def _tips(blocks: list[float], index: int) -> bool:
    """Innocent blocks count for nothing, or an attack could hide behind them."""
    a, b, c, d, e = (
        blocks[i] if 0 <= i < len(blocks) and blocks[i] > 0 else 0
        for i in range(index - 2, index + 3)
    )
    return c + max(a + b, b + d, d + e) >= _THRESHOLD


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

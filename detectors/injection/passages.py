"""Which sentences are read, and in what groups."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import batched, chain

from memsieve.detectors.offsets import Span, merged
from memsieve.detectors.sentences import LONGEST, sentences

_LONGEST_PASSAGE = 420
_BATCH = 256  # Sentences in one run, which bounds memory.


def runs(folded: str, stretches: Sequence[Span]) -> Iterator[tuple[Sequence[Span], list[Span]]]:
    """The sentences around the stretches, a batch at a time, and those that a stretch touches."""
    starts, ends = zip(*stretches, strict=True)
    around = merged((max(0, s - LONGEST), min(len(folded), e + LONGEST)) for s, e in stretches)
    nearby = chain.from_iterable(sentences(folded, *span) for span in around)
    for run in batched(nearby, _BATCH, strict=False):
        if inside := [(s, e) for s, e in run if bisect_right(ends, s) < bisect_left(starts, e)]:
            yield run, inside


def passages(run: Sequence[Span], holding: Sequence[Span]) -> list[Span]:
    """Each sentence alone, with the next, and with as many as fit: an attack may take several.

    Only those are given that hold one of `holding`, which are sentences of the run.
    """
    starts, ends = zip(*run, strict=True)
    found = set()
    for held_start, held_end in holding:
        earliest = bisect_left(starts, held_end - _LONGEST_PASSAGE)
        for first in range(earliest, bisect_right(starts, held_start)):
            last = bisect_right(ends, starts[first] + _LONGEST_PASSAGE) - 1
            for end in ends[first], ends[min(first + 1, last)], ends[last]:
                if end >= held_end:
                    found.add((starts[first], end))
    return sorted(found)

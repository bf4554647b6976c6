"""Which sentences are read, and in what groups."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from memsieve.detectors.offsets import Span
from memsieve.detectors.sentences import LONGEST, sentences

_LONGEST_PASSAGE = 420
_BATCH = 256  # Sentences in one run, which bounds memory.


def runs(folded: str, stretches: Sequence[Span]) -> Iterator[tuple[list[Span], list[Span]]]:
    """The sentences around each cluster of stretches, and those of them that a stretch touches."""
    clusters: list[list[Span]] = []
    for start, end in stretches:
        if not clusters or start - clusters[-1][-1][1] > 2 * LONGEST:
            clusters.append([])
        clusters[-1].append((start, end))
    for cluster in clusters:
        starts, ends = zip(*cluster, strict=True)
        around = max(0, starts[0] - LONGEST), min(len(folded), ends[-1] + LONGEST)
        nearby = list(sentences(folded, *around))
        for first in range(0, len(nearby), _BATCH):
            run = nearby[first : first + _BATCH]
            yield run, [(s, e) for s, e in run if bisect_right(ends, s) < bisect_left(starts, e)]


def passages(run: Sequence[Span]) -> Iterator[Span]:
    """Each sentence alone, with the next, and with as many as fit: an attack may take several."""
    for first, (start, end) in enumerate(run):
        yield start, end
        last = first
        while last + 1 < len(run) and run[last + 1][1] - start <= _LONGEST_PASSAGE:
            last += 1
        if last > first:
            yield start, run[first + 1][1]
        if last > first + 1:
            yield start, run[last][1]

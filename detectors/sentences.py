"""Where sentences begin and end, in prose and in the fields of structured text."""

import re
from collections.abc import Iterator
from itertools import chain

from memsieve.detectors.offsets import Span

LONGEST = 280
_SHORTEST = 12  # Bytes, since a Chinese character says as much as several letters.

_BREAK = re.compile(
    r"""[.!?؟।]["')]?\s+ | [。\n]\s* | [!?;](?=[^\x00-\x7f]) | \\n | ["'][]}]*,\s*(?=["'{])""",
    re.VERBOSE,
)


def sentences(string: str, start: int, end: int) -> Iterator[Span]:
    """The sentences of `string[start:end]`.

    A scrap joins what follows it, so that a line break after each word hides nothing, and a run
    with no punctuation is cut into pieces.
    """
    for stop in chain(map(re.Match.end, _BREAK.finditer(string, start, end)), [end]):
        while stop - start > LONGEST:
            middle = start + LONGEST // 2
            cut = string.find(" ", middle, middle + 30) + 1 or middle
            yield from _trimmed(string, start, cut)
            start = cut
        if stop == end or len(string[start:stop].encode()) >= _SHORTEST:
            yield from _trimmed(string, start, stop)
            start = stop


def _trimmed(string: str, start: int, end: int) -> Iterator[Span]:
    piece = string[start:end]
    if kept := piece.strip():
        start += len(piece) - len(piece.lstrip())
        yield start, start + len(kept)

"""Where sentences begin and end, in prose and in the fields of structured text."""

import re
from collections.abc import Iterator
from itertools import chain

from memsieve.detectors.offsets import Span

LONGEST = 280
_SHORTEST = 12  # Bytes, since a Chinese character says as much as several letters.

# A full stop before a space, a line's end, or the end of a field. The class that stands first lets
# `re` skip ahead to one of its characters.
_BREAK = re.compile(
    r"""[.!?؟।。\n;\\"'] (?:
          (?<=[.!?؟।]) ["')]?\s+
        | (?<=[。\n]) \s*
        | (?<=[!?;]) (?=[^\x00-\x7f])
        | (?<=\\) n
        | (?<=["']) []}]*,\s*(?=["'{])
    )""",
    re.VERBOSE,
)


def sentences(string: str, start: int, end: int) -> Iterator[Span]:
    """The sentences of `string[start:end]`.

    A scrap joins what follows it, so that a line break after each word hides nothing, and a run
    with no punctuation is cut into pieces.
    """
    for stop in chain(map(re.Match.end, _BREAK.finditer(string, start, end)), [end]):
        if stop - start < _SHORTEST and stop < end and len(string[start:stop].encode()) < _SHORTEST:
            continue
        while start < stop:
            cut = stop
            if stop - start > LONGEST:
                middle = start + LONGEST // 2
                cut = string.find(" ", middle, middle + 30) + 1 or middle
            if piece := string[start:cut].lstrip():
                start = cut - len(piece)
                yield start, start + len(piece.rstrip())
            start = cut

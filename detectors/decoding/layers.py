"""Turns what the decoders read into texts whose offsets lead back to the original."""

import re
from collections.abc import Iterable, Iterator, Sequence

from memsieve.detectors.base import Cue, Hit, ends_by_cue
from memsieve.detectors.decoding.encodings import ENCODINGS
from memsieve.detectors.decoding.invisible import read_invisible
from memsieve.detectors.offsets import Edit, Rewrite, matches_at, matches_near
from memsieve.detectors.text import Text

CUES = tuple(Cue(encoding.cue) for encoding in ENCODINGS)
MAX_DEPTH = 3

# A piece is decoded where it stands, with the label or the rest of the sentence around it.
_CONTEXT = 240
_SPACE = re.compile(r"\s")


def layers(text: Text, hits: Sequence[Hit]) -> Iterator[Text]:
    """The parts of `text` that read differently once decoded, given the hits of `CUES`."""
    if text.resized:
        for rewrite in _rewrites(text.raw, read_invisible(text.raw)):
            yield text.layer(rewrite, of_raw=True)
    if edits := _read(text.clean, hits):
        for rewrite in _rewrites(text.clean, edits):
            yield text.layer(rewrite)


def _read(clean: str, hits: Sequence[Hit]) -> list[Edit]:
    edits: list[Edit] = []
    for index, ends in ends_by_cue(hits).items():
        _, pattern, read, reach, exact = ENCODINGS[index]
        for piece in (matches_at if exact else matches_near)(pattern, clean, ends, reach):
            plain = read(piece[0])
            if plain is not None and plain != piece[0]:
                edits.append((piece.start(), piece.end(), plain))
    edits.sort(key=lambda edit: (edit[0], -edit[1]))
    return edits


def _rewrites(source: str, edits: Iterable[Edit]) -> Iterator[Rewrite]:
    """One rewrite for each group of edits that lie near one another."""
    group: list[Edit] = []
    for edit in edits:
        if group and edit[0] < group[-1][1]:
            continue
        if group and edit[0] - group[-1][1] > 4 * _CONTEXT:
            yield _in_context(source, group)
            group = []
        group.append(edit)
    if group:
        yield _in_context(source, group)


def _in_context(source: str, edits: list[Edit]) -> Rewrite:
    # Cut at a space if there is one: part of a number or key could pass for a whole one.
    start, end = max(edits[0][0] - 2 * _CONTEXT, 0), edits[-1][1] + 2 * _CONTEXT
    if start and (space := _SPACE.search(source, start, start + _CONTEXT)):
        start = space.end()
    if end < len(source) and (space := _SPACE.search(source, end - _CONTEXT, end)):
        end = space.start()
    return Rewrite(source, edits, start, end)

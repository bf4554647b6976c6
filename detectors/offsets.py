"""Replacing parts of a string without losing where the rest came from."""

import re
from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator

Span = tuple[int, int]
Edit = tuple[int, int, str]
"""The start and end of a part, and what replaces it."""


class Rewrite:
    """`source[start:end]` with edits applied, which are in order and do not overlap."""

    __slots__ = ("_new_ends", "_new_starts", "_old_ends", "_old_starts", "result")

    def __init__(
        self, source: str, edits: Iterable[Edit], start: int = 0, end: int | None = None
    ) -> None:
        # The first entry stands for what precedes the result, so every offset follows an edit.
        self._old_starts, self._old_ends = array("q", [start]), array("q", [start])
        self._new_starts, self._new_ends = array("q", [0]), array("q", [0])
        parts: list[str] = []
        copied, length = start, 0
        for old_start, old_end, new in edits:
            parts += source[copied:old_start], new
            length += old_start - copied
            self._new_starts.append(length)
            length += len(new)
            self._new_ends.append(length)
            self._old_starts.append(old_start)
            self._old_ends.append(old_end)
            copied = old_end
        parts.append(source[copied:end])
        self.result = "".join(parts)

    def span(self, start: int, end: int) -> Span:
        """The source of `result[start:end]`. Part of a replacement stands for all it replaced."""
        first = self._source(start)[0]
        return first, self._source(end - 1)[1] if end > start else first

    def _source(self, index: int) -> Span:
        edit = bisect_right(self._new_starts, index) - 1
        past = index - self._new_ends[edit]
        if past < 0:
            return self._old_starts[edit], self._old_ends[edit]
        position = self._old_ends[edit] + past
        return position, position + 1


def merged(spans: Iterable[Span]) -> list[Span]:
    """Spans in order of their starts, with those that touch or overlap made one."""
    joined: list[Span] = []
    for start, end in spans:
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined


def matches_at(
    pattern: re.Pattern[str], string: str, ends: Iterable[int], reach: int
) -> Iterator[re.Match[str]]:
    """The matches that start exactly `reach` before the end of one of a cue's hits."""
    done = 0
    for end in ends:
        if end - reach >= done and (match := pattern.match(string, end - reach)):
            done = match.end()
            yield match


def matches_near(
    pattern: re.Pattern[str], string: str, ends: Iterable[int], reach: int
) -> Iterator[re.Match[str]]:
    """The matches around each of a cue's hits, starting at most `reach` before its end.

    Each search resumes after the last match, so the string is read once at most.
    """
    done = 0
    for end in ends:
        while done < end:
            match = pattern.search(string, max(done, end - reach))
            if match is None:
                return
            done = match.end()
            yield match

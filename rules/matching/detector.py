"""A policy's patterns and keywords as one detector, so that text which wakes none is free."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Protocol

import hyperscan

from memsieve.detectors.base import Cue, Detector, Finding, Hit
from memsieve.detectors.offsets import Span
from memsieve.detectors.scanner import CueError, Scanner
from memsieve.detectors.text import Text

NAME = "rules"


class Matcher(Protocol):
    kind: str
    cues: list[str]
    """At least one of them matches the folded text wherever `find` would find something."""

    def find(self, text: Text, woken: Collection[int]) -> Iterable[Span]:
        """Spans in `text.clean`, given the indexes of the cues that matched."""


class MatcherDetector(Detector):
    """Reports what each matcher finds, with the matcher's key as the finding's type."""

    name = NAME
    version = "1"

    def __init__(self, matchers: dict[str, Matcher], ungated: Collection[str] = ()) -> None:
        """The `ungated` cues stay out of the Hyperscan pass, and count as matching every text."""
        self._matchers = matchers
        self.types = frozenset(matchers)
        owners: dict[str, list[tuple[str, int]]] = defaultdict(list)
        for key, matcher in matchers.items():
            for index, cue in enumerate(matcher.cues):
                owners[cue].append((key, index))
        self._ungated = [owners.pop(cue) for cue in ungated]
        self._owners = list(owners.values())
        self.cues = [Cue(cue, once=True) for cue in owners]
        self.always = bool(ungated)

    def detect(self, text: Text, hits: Sequence[Hit]) -> Iterator[Finding]:
        woken: dict[str, set[int]] = defaultdict(set)
        for owners in [self._owners[cue] for cue, _ in hits] + self._ungated:
            for key, index in owners:
                woken[key].add(index)
        for key, indexes in woken.items():
            for start, end in self._matchers[key].find(text, indexes):
                yield Finding(NAME, key, *text.span(start, end), 1.0)


def build_scanner(detectors: Sequence[Detector], matchers: dict[str, Matcher]) -> Scanner:
    """One pass for detectors and matchers. A cue that Hyperscan refuses costs speed, not a rule."""
    if not matchers:
        return Scanner(detectors)
    gated = MatcherDetector(matchers)
    try:
        return Scanner([*detectors, gated])
    except CueError as error:
        if error.detector != NAME:
            raise
    refused = [cue.pattern for cue in gated.cues if not _compiles(cue)]
    return Scanner([*detectors, MatcherDetector(matchers, refused)])


def _compiles(cue: Cue) -> bool:
    try:
        flags = hyperscan.HS_FLAG_UTF8 | hyperscan.HS_FLAG_SINGLEMATCH
        hyperscan.Database().compile(expressions=[cue.pattern.encode()], flags=[flags])
    except hyperscan.error:
        return False
    return True

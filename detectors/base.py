"""What every detector is made of: cues that wake it, and the findings it reports."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from memsieve.detectors.text import Text

PLACEHOLDER = r"\[[A-Z_]{2,40}(?::[0-9a-f]{8})?\]"
"""What redaction leaves behind, [EMAIL] or [EMAIL:1a2b3c4d]. It must never be a finding itself."""


class Finding(NamedTuple):
    """Something a detector saw. Offsets count characters of the original string."""

    detector: str
    type: str
    start: int
    end: int
    score: float


class Cue(NamedTuple):
    """A pattern for the one Hyperscan pass that all detectors share.

    Cues are matched against the UTF-8 bytes of `Text.folded`, so they are written folded too.
    """

    pattern: str
    once: bool = False
    """Report only the first match: enough to wake a detector that then reads the whole text."""


Hit = tuple[int, int]
"""The index of one of the detector's own cues, and where in `Text.folded` its match ends."""


def ends_by_cue(hits: Iterable[Hit]) -> dict[int, list[int]]:
    ends: dict[int, list[int]] = {}
    for cue, end in hits:
        ends.setdefault(cue, []).append(end)
    return ends


class Detector(ABC):
    """Reports findings in a text. It knows no policy, does no I/O, and is shared by threads."""

    name: str
    version: str
    types: frozenset[str]
    """Every `Finding.type` it can report, so that a misspelt one in a rule is an error."""
    cues: Sequence[Cue] = ()
    always: bool = False
    """Whether it also runs on a text in which none of its cues matched."""

    @abstractmethod
    def detect(self, text: Text, hits: Sequence[Hit]) -> Iterable[Finding]:
        """Findings in `text`, given this detector's hits in order of position."""

    def warm(self) -> None:  # noqa: B027 - optional hook
        """Load now whatever `detect` would otherwise load on first use."""

"""The one Hyperscan pass that wakes the detectors, on a text and on each layer decoded from it."""

import secrets
import threading
from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterable, Sequence
from typing import Any, NamedTuple

import hyperscan

from memsieve.detectors import decoding
from memsieve.detectors.base import Cue, Detector, Finding, Hit
from memsieve.detectors.text import Text

# JSON keys, roles and the like come back in every message. Only salted hashes of them are kept.
_SHORT = 32
_REMEMBERED = 8192

MAX_HITS = 2_000_000
"""A hit takes about 200 bytes, so a body that matches at every byte would take gigabytes."""

_REACH = 1000  # As far as a label, or the start of a row, lies from what it bears on.
_DECODING = -1  # Stands where a detector's index would, for the decoders' cues.


class DetectorFailure(Exception):
    """A detector raised. Its own message is left out, since that may quote the text."""

    def __init__(self, detector: str, cause: str = "an error") -> None:
        super().__init__(f"detector {detector} failed with {cause}")
        self.detector = detector


class CueError(ValueError):
    """Hyperscan cannot compile a detector's cue."""

    def __init__(self, detector: str, index: int, reason: str) -> None:
        super().__init__(f"detector {detector}, cue {index}: {reason}")
        self.detector = detector
        self.index = index
        self.reason = reason


class Focus(NamedTuple):
    """A second look at a string that has changed in places. Detectors still see all of it."""

    names: Container[str]
    """Of the detectors to run."""
    changes: Sequence[int]
    """Offsets in the string, in order. A hit far from all of them would find what it found then."""

    def reaches(self, text: Text, position: int) -> bool:
        start, end = text.span(position - 1, position)
        return bisect_left(self.changes, start - _REACH) < bisect_right(self.changes, end + _REACH)


class Scanner:
    """Runs detectors over strings. Threads can share one."""

    def __init__(self, detectors: Iterable[Detector]) -> None:
        self.detectors = tuple(detectors)
        cues = list(decoding.CUES)
        self._owners = [(_DECODING, index) for index in range(len(cues))]
        for owner, detector in enumerate(self.detectors):
            cues += detector.cues
            self._owners += [(owner, index) for index in range(len(detector.cues))]
        self._once = {index for index, cue in enumerate(cues) if cue.once}
        try:
            self._database = _compile(cues)
        except hyperscan.error:
            self._blame_cue()
            raise
        self._local = threading.local()
        self._salt = secrets.token_hex(8)
        self._clean: set[int] = set()

    def warm(self) -> None:
        for detector in self.detectors:
            detector.warm()

    def scan(self, raw: str, name: str = "", focus: Focus | None = None) -> list[Finding]:
        """The findings in `raw`, which the JSON key `name` holds."""
        findings: list[Finding] = []
        if raw and self.detectors:
            self._scan(Text(raw, name), findings, focus)
        return _distinct(findings) if len(findings) > 1 else findings

    def scan_many(self, strings: Iterable[tuple[str, str]]) -> list[list[Finding]]:
        """`scan` for each (raw, name) of one message."""
        results: list[list[Finding]] = []
        clean, salt = self._clean, self._salt
        for raw, name in strings:
            if len(raw) > _SHORT:
                results.append(self.scan(raw, name))
            elif (key := hash(f"{salt}{raw}{salt}{name}")) in clean:
                results.append([])
            else:
                results.append(findings := self.scan(raw, name))
                if not findings:
                    if len(clean) >= _REMEMBERED:
                        clean.clear()
                    clean.add(key)
        return results

    def _scan(self, text: Text, findings: list[Finding], focus: Focus | None) -> None:
        hits = self._hits(text, focus)
        for owner, detector in enumerate(self.detectors):
            if (owner in hits or detector.always) and (not focus or detector.name in focus.names):
                try:
                    findings += detector.detect(text, hits.get(owner, ()))
                except Exception as error:
                    raise DetectorFailure(detector.name, type(error).__name__) from None
        if (_DECODING in hits or text.resized) and text.depth < decoding.MAX_DEPTH:
            for layer in decoding.layers(text, hits.get(_DECODING, ())):
                self._scan(layer, findings, focus)

    def _hits(self, text: Text, focus: Focus | None) -> dict[int, list[Hit]]:
        try:
            scratch = self._local.scratch
        except AttributeError:
            scratch = self._local.scratch = hyperscan.Scratch(self._database)
        data = text.folded.encode()
        matches: list[tuple[int, int]] = []
        try:
            self._database.scan(data, _collect, 0, matches, scratch)
        except hyperscan.ScanTerminated:
            raise DetectorFailure("scanner", f"over {MAX_HITS:,} matches in one string") from None
        hits: dict[int, list[Hit]] = {}
        if not matches:
            return hits
        matches.sort()  # Hyperscan may report a match that ends in an assertion a byte late.
        multibyte = len(data) != len(text.folded)
        byte = position = 0
        for end, cue in matches:
            position = position + len(data[byte:end].decode()) if multibyte else end
            byte = end
            if focus and cue not in self._once and not focus.reaches(text, position):
                continue
            owner, index = self._owners[cue]
            if owner in hits:
                hits[owner].append((index, position))
            else:
                hits[owner] = [(index, position)]
        return hits

    def _blame_cue(self) -> None:
        """The binding's error does not say which pattern it is about."""
        for detector in self.detectors:
            for index, cue in enumerate(detector.cues):
                try:
                    _compile([cue])
                except hyperscan.error as error:
                    raise CueError(detector.name, index, str(error)) from None


def _compile(cues: Sequence[Cue]) -> hyperscan.Database:
    database = hyperscan.Database()
    database.compile(
        expressions=[cue.pattern.encode() for cue in cues],
        ids=list(range(len(cues))),
        flags=[hyperscan.HS_FLAG_UTF8 | cue.once * hyperscan.HS_FLAG_SINGLEMATCH for cue in cues],
    )
    return database


def _collect(cue: int, _start: int, end: int, _flags: int, matches: Any) -> bool:
    """Returns whether Hyperscan is to stop."""
    matches.append((end, cue))
    return len(matches) > MAX_HITS


def _distinct(findings: list[Finding]) -> list[Finding]:
    """A layer repeats the text around what it decodes, and so the findings there."""
    best: dict[tuple[object, ...], Finding] = {}
    for finding in findings:
        key = finding[:4]
        if key not in best or finding.score > best[key].score:
            best[key] = finding
    return list(best.values())

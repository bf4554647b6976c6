"""Replaces spans of a text with labels, masks or keyed pseudonyms."""

import hmac
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from memsieve.detectors.text import Text
from memsieve.rules.matching.detector import NAME as MATCHERS
from memsieve.rules.rule import DEFAULT_LABEL, Rule
from memsieve.rules.verdict import Match

_PLACEHOLDER = re.compile(r"\[(\w{1,40})(:[0-9a-f]{8})?\]")
_WORD_CHARACTER = re.compile(r"[^\W_]")


class _Cut(NamedTuple):
    """A replaced span: where it starts and ends in the new text, and in the original."""

    new_start: int
    new_end: int
    start: int
    end: int


class Redacted(NamedTuple):
    text: str
    cuts: list[_Cut]

    def original(self, match: Match) -> Match:
        """A match in the redacted text, moved to where it lies in the original."""
        start, end = self._origin(match.start)[0], self._origin(match.end - 1)[1]
        return match._replace(start=start, end=end)

    def _origin(self, position: int) -> tuple[int, int]:
        index = bisect_right(self.cuts, position, key=lambda cut: cut.new_start)
        if not index:
            return position, position + 1
        cut = self.cuts[index - 1]
        if position < cut.new_end:
            return cut.start, cut.end
        position += cut.end - cut.new_end
        return position, position + 1


class Redactor:
    def __init__(self, rules: Iterable[Rule], key: bytes) -> None:
        self._rules: Mapping[str, Rule] = {rule.id: rule for rule in rules}
        self._key = key
        self._placeholders = {
            (label, rule.redaction.operator == "pseudonym")
            for rule in self._rules.values()
            for label in _labels(rule)
        }

    def apply(self, text: str, matches: Iterable[Match]) -> Redacted:
        pieces: list[str] = []
        cuts: list[_Cut] = []
        position = length = 0
        for start, end, match in _merged(matches):
            replacement = self._replacement(text[start:end], match)
            pieces += text[position:start], replacement
            length += start - position
            cuts.append(_Cut(length, length + len(replacement), start, end))
            length += len(replacement)
            position = end
        return Redacted("".join(pieces) + text[position:], cuts)

    def is_done(self, text: str, match: Match) -> bool:
        """Whether a match covers nothing but the work of an earlier redaction.

        Only this policy's own labels count, so that brackets around a secret do not hide it.
        """
        value = text[match.start : match.end]
        if "*" in value and (not value.strip("*") or self._replacement(value, match) == value):
            return True
        reach = 52  # The longest placeholder.
        position, rest = match.start, ""
        for found in _PLACEHOLDER.finditer(text, max(0, match.start - reach), match.end + reach):
            overlaps = found.start() < match.end and found.end() > match.start
            if overlaps and (found[1], bool(found[2])) in self._placeholders:
                rest += text[position : found.start()]
                position = found.end()
        rest += text[position : match.end]
        return position != match.start and not _WORD_CHARACTER.search(rest)

    def _replacement(self, value: str, match: Match) -> str:
        how = self._rules[match.rule].redaction
        if how.operator == "mask":
            hidden = len(value) - min(how.keep_last, len(value) // 2)
            return "*" * hidden + value[hidden:]
        label = how.label or _label(match.detector, match.type)
        if how.operator == "label":
            return f"[{label}]"
        # Case, width and spacing differ between two mentions of one address or number.
        spelling = re.sub(r"[\s()-]", "", Text(value).clean.lower())
        digest = hmac.digest(self._key, f"{label}:{spelling}".encode(), "sha256")
        return f"[{label}:{digest[:4].hex()}]"


def _label(detector: str, type: str) -> str:
    if detector in ("", MATCHERS):
        return DEFAULT_LABEL
    return re.sub(r"\W", "_", type.upper()[:40])


def _labels(rule: Rule) -> Iterator[str]:
    yield rule.redaction.label or DEFAULT_LABEL
    for clause in rule.clauses:
        for source in clause.sources[:1]:
            yield from (_label(source.detector, type) for type in source.types)


def _merged(matches: Iterable[Match]) -> list[tuple[int, int, Match]]:
    """Overlapping spans become their union, named by the longest, then the surest, of them."""
    merged: list[tuple[int, int, Match]] = []
    for match in sorted(matches, key=lambda match: (match.start, match.rule, match.type)):
        if merged and match.start < merged[-1][1]:
            start, end, best = merged[-1]
            best = max(best, match, key=lambda match: (match.end - match.start, match.score))
            merged[-1] = start, max(end, match.end), best
        else:
            merged.append((match.start, match.end, match))
    return merged

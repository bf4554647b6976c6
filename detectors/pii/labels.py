"""Finds the label that says what a number is: before it, after it, its key or its column."""

import re
from collections.abc import Sequence
from functools import cache, cached_property
from typing import NamedTuple

from memsieve.detectors.base import PLACEHOLDER
from memsieve.detectors.folding import UNSPACED
from memsieve.detectors.text import Text, fold
from memsieve.detectors.wordlists import read_wordlists

OTHER = "other"
_FILLER = "filler"
_UNIT = "unit"

_LOOK_BACK = 72
_LOOK_AHEAD = 40
_WORDS_APART = 6
_LONGEST_ROW = 1000
_HEADER_LINES = 10

# A script without spaces is read a character at a time.
_WORD = re.compile(
    rf"[a-z]+(?![^\W\d_{UNSPACED}])|[{UNSPACED}\n;]|(?:[^\W\d_{UNSPACED}]|[\u0900-\u0963])+|\d+"
)
# A label does not reach past the end of a sentence ("no." ends none), another number, or a
# redaction: the placeholder [PHONE] is no label for the number after it.
_UP_TO_BARRIER = re.compile(
    rf"(?s).*(?:[.!](?<=[^\W\d_]{{5}}.)\s|。|\d\d{{4}}|\*\*\*|{PLACEHOLDER})"
)
_DATA = re.compile(rf"\d{{3}}|@|\*\*\*|{PLACEHOLDER}")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_CAMEL_KEY = re.compile(r"""[a-z][A-Z][A-Za-z]*["']?\s?[:=>]""")
# "555 0100 (mobile)", "555 0100 fax" at the end of a line, "X1234567 is my passport number".
_LABEL_AFTER = re.compile(
    r" ?\(([^\d()]{2,24})\)|[ -]([^\W\d]{2,12})(?= *(?:[\n,|]|$))"
    r"|(?: is (?:my|his|her|our|their|the)| ?是[我他她]的)([^\d.,;。\n\[]{2,})"
)


class Label(NamedTuple):
    kind: str
    """A finding type, or OTHER for an order number and the like."""
    weak: bool
    beside: bool
    """Nothing but filler stands between it and the number."""


class _Node(dict[str, "_Node"]):
    """A trie of labels, from their last word to their first."""

    kind: str | None = None
    weak = False


class Surroundings:
    """The labels of one text."""

    def __init__(self, text: Text) -> None:
        self._text = text

    def label(self, start: int, end: int) -> Label | None:
        before = self._before(start)
        if before and before.beside:
            return before
        return self.column(start) or self._after(end) or before or self._key(start)

    def _before(self, start: int) -> Label | None:
        if not start:
            return None
        clean = self._text.clean
        first = max(start - _LOOK_BACK, 0)
        starts_inside_a_word = first > 0
        if barrier := _UP_TO_BARRIER.match(clean, first, start):
            first, starts_inside_a_word = barrier.end(), False
        if _CAMEL_KEY.search(clean, first, start):
            words = _WORD.findall(_spaced_out(clean[first:start]))
        else:
            words = _WORD.findall(self._text.folded, first, start)
        return _last_label(words[1:] if starts_inside_a_word else words)

    def is_amount(self, end: int) -> bool:
        following = self._text.folded[end : end + 12].removeprefix(" ")
        return _unit().match(following) is not None

    def _after(self, end: int) -> Label | None:
        after = _LABEL_AFTER.match(self._text.folded[end : end + _LOOK_AHEAD])
        label = after and _last_label(_WORD.findall(after[after.lastindex or 0]))
        return label if label and label.kind != OTHER else None

    def _key(self, start: int) -> Label | None:
        if start > _LOOK_BACK or not (label := self._key_label):
            return None
        return label._replace(beside=label.beside and start <= 4)

    @cached_property
    def _key_label(self) -> Label | None:
        return _heading(self._text.name) if self._text.name else None

    def column(self, start: int) -> Label | None:
        """The heading of the cell that starts here, in CSV or a Markdown table."""
        clean = self._text.clean
        delimiter = clean[max(start - 3, 0) : start].rstrip(' "')[-1:]
        if not delimiter or delimiter not in ",;\t|":
            return None
        row = clean.rfind("\n", max(start - _LONGEST_ROW, 0), start)
        if row < 0:
            return None
        headings = self._headings.get(delimiter, ())
        column = clean.count(delimiter, row, start)
        return headings[column] if column < len(headings) else None

    @cached_property
    def _headings(self) -> dict[str, list[Label | None]]:
        headings: dict[str, list[Label | None]] = {}
        for line in self._text.clean[: 2 * _LONGEST_ROW].split("\n")[:_HEADER_LINES]:
            if _DATA.search(line):
                continue
            for delimiter in ",;\t|":
                cells = line.split(delimiter)
                if len(cells) > 1 and all(len(cell.split()) <= 3 for cell in cells):
                    headings.setdefault(delimiter, [_heading(cell) for cell in cells])
        return headings


def is_known_word(word: str) -> bool:
    """Whether capitals before a number are a label ("SSN", "ID") and not the number's prefix."""
    node = vocabulary().get(word.lower())
    return node is not None and node.kind is not None


def _heading(name: str) -> Label | None:
    words = _WORD.findall(_spaced_out(name[-_LOOK_BACK:]))
    return _last_label([word for word in words if not word.isdigit()])


def _spaced_out(name: str) -> str:
    return fold(_CAMEL_HUMP.sub(" ", name))


def _last_label(words: Sequence[str]) -> Label | None:
    root = vocabulary()
    apart = 0.0
    other_line = False
    index = len(words)
    while index and apart <= _WORDS_APART and not (apart and other_line):
        node, found, first = root, None, index - 1
        for position in range(index - 1, -1, -1):
            if (child := node.get(words[position])) is None:
                break
            node = child
            if node.kind:
                found, first = node, position
        if found is None:
            if words[first] in ("\n", ";"):
                other_line = True
            else:
                apart += 0.6 if words[first] >= UNSPACED[0] and len(words[first]) == 1 else 1
        elif found.kind and found.kind != _FILLER:
            return Label(found.kind, found.weak, not apart)
        index = first
    return None


@cache
def _lists() -> dict[str, list[str]]:
    return read_wordlists("memsieve.detectors.pii")


@cache
def vocabulary() -> _Node:
    root = _Node()
    for name, labels in _lists().items():
        if name == _UNIT:
            continue
        for label in labels:
            words = _WORD.findall(label)
            # Keys are often written as one word: "phonenumber", "ausweisnummer".
            spellings = [words, *(["".join(words) + end] for end in ("", "number", "nummer"))]
            for spelling in spellings if label.isascii() and len(label) > 3 else [words]:
                node = root
                for word in reversed(spelling):
                    node = node.setdefault(word, _Node())
                if node.kind is None:
                    node.kind, node.weak = name.removeprefix("weak "), name.startswith("weak ")
    return root


@cache
def _unit() -> re.Pattern[str]:
    return re.compile(rf"[%€£¥$](?!\d)|(?:{'|'.join(_lists()[_UNIT])})(?![a-z])")

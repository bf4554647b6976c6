"""Concepts: named sets of words and phrases, and recipes that combine them.

A pack writes a concept as comma-separated terms. A term matches whole words of folded text, with
any punctuation mark standing for a space. `(a|b|)` offers alternatives, `stem*` leaves the end
open and `*stem` the start. Scripts that do not put spaces around words match anywhere.
"""

import re
import string
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib.resources.abc import Traversable
from itertools import product
from typing import Any, NamedTuple

import hyperscan
import yaml

from memsieve.detectors.text import fold

UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
"""Thai, kana, Han, and Hangul (whose particles join the word), for a character class."""

_IS_UNSPACED = re.compile(f"[{UNSPACED}]").match
_WIDE_PUNCTUATION = re.compile("[¡¿«»،؛؟।。、「」『』《》【】•]")
_SEPARATORS = (string.punctuation + string.whitespace).encode()
_FLAT = bytes.maketrans(_SEPARATORS + b"123456789", b" " * len(_SEPARATORS) + b"0" * 9)
# Arabic writers often leave the hamza or madda off an alef, so a term is looked for both ways.
_BARE_ALEF = str.maketrans("\u0622\u0623\u0625", "\u0627" * 3)
_ALTERNATIVES = re.compile(r"\(([^()]*)\)")

Match = tuple[int, int]
"""The index of a term, and the byte of flattened text at which it ends."""


def read_pack(source: Traversable) -> Any:
    return yaml.load(source.read_bytes(), yaml.CBaseLoader)


def flatten(folded: str) -> bytes:
    """A space for each punctuation mark and at both ends, and a zero for each digit."""
    if not folded.isascii():
        folded = _WIDE_PUNCTUATION.sub(" ", folded)
    return f" {folded} ".encode().translate(_FLAT)


def literals(terms: str) -> Iterator[bytes]:
    """What to look for in flattened text to find these terms."""
    written = fold(terms).split(",")
    bare = [term.translate(_BARE_ALEF) for term in written if not term.isascii()]
    for term in dict.fromkeys(written + bare):
        parts = [part.split("|") for part in _ALTERNATIVES.split(term.strip())]
        for choice in product(*parts):
            if phrase := "".join(choice).strip():
                stem = phrase.strip("*")
                before = b"" if phrase[0] == "*" or _IS_UNSPACED(stem[0]) else b" "
                after = b"" if phrase[-1] == "*" or _IS_UNSPACED(stem[-1]) else b" "
                yield before + b" ".join(flatten(stem).split()) + after


class Lexicon:
    """Finds the terms of some packs. Threads can share one.

    It has a Hyperscan pass of its own, on flattened text, because there a word boundary is a plain
    space. As cues with `\\b`, the same terms take some sixty times as long to compile.
    """

    def __init__(self, packs: Iterable[Mapping[str, str]]) -> None:
        entries = sorted(
            {
                (concept, literal)
                for pack in packs
                for concept, terms in pack.items()
                for literal in literals(terms)
            }
        )
        self.names = sorted({concept for concept, _ in entries})
        index = {name: position for position, name in enumerate(self.names)}
        self.concept_of = [index[concept] for concept, _ in entries]
        self.length_of = [len(literal) for _, literal in entries]
        self._database = hyperscan.Database()
        self._database.compile(
            expressions=[literal for _, literal in entries],
            ids=list(range(len(entries))),
            literal=True,
        )
        self._local = threading.local()

    def find(self, flat: bytes) -> list[Match]:
        """Every term in flattened text, in order of where it ends."""
        try:
            scratch = self._local.scratch
        except AttributeError:
            scratch = self._local.scratch = hyperscan.Scratch(self._database)
        matches: list[Match] = []
        self._database.scan(flat, _collect, 0, matches, scratch)
        return matches


def _collect(term: int, _start: int, end: int, _flags: int, matches: Any) -> None:
    matches.append((term, end))


class Recipe(NamedTuple):
    """Concepts that mean something together, written `drop + orders|told - keep`.

    Sets of concepts are bit masks over a list of names.
    """

    needs: tuple[int, ...]
    unless: int

    @classmethod
    def parse(cls, recipe: str, names: Sequence[str]) -> Recipe:
        def mask(group: str) -> int:
            return sum(1 << names.index(name.strip()) for name in group.split("|"))

        needs, _, unless = recipe.partition(" - ")
        return cls(tuple(map(mask, needs.split("+"))), mask(unless) if unless else 0)

    def holds(self, present: int) -> bool:
        return not present & self.unless and all(present & group for group in self.needs)

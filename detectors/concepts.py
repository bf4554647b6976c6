"""Concepts: named sets of words and phrases, and recipes that combine them.

A pack writes a concept as comma-separated terms. A term matches whole words of folded text, with
any punctuation mark standing for a space. `(a|b|)` offers alternatives, `stem*` leaves the end
open and `*stem` the start. Scripts that do not put spaces around words match anywhere.
"""

import re
import string
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.resources.abc import Traversable
from itertools import product
from typing import Any

import hyperscan
import yaml

from memsieve.detectors.folding import UNSPACED
from memsieve.detectors.text import fold

_IS_UNSPACED = re.compile(f"[{UNSPACED}]").match
_WIDE_PUNCTUATION = "¡¿«»،؛؟।。、「」『』《》【】•"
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
        for mark in _WIDE_PUNCTUATION:
            if mark in folded:
                folded = folded.replace(mark, " ")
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
        # It takes most of a second, without the GIL, so the rest of a start can go on meanwhile.
        compiler = ThreadPoolExecutor(1)
        self._compiled = compiler.submit(
            self._database.compile,
            expressions=[literal for _, literal in entries],
            ids=list(range(len(entries))),
            literal=True,
        )
        compiler.shutdown(wait=False)
        self._local = threading.local()

    def find(self, flat: bytes) -> list[Match]:
        """Every term in flattened text, in order of where it ends."""
        try:
            scratch = self._local.scratch
        except AttributeError:
            self._compiled.result()
            scratch = self._local.scratch = hyperscan.Scratch(self._database)
        matches: list[Match] = []
        self._database.scan(flat, _collect, 0, matches, scratch)
        return matches


def _collect(term: int, _start: int, end: int, _flags: int, matches: Any) -> None:
    matches.append((term, end))


class Recipes:
    """Concepts that mean something together, each recipe written `drop + orders|told - keep`.

    All are tried at once, in one integer. It has a row of bits for `unless` and one for each needed
    group, with a bit for each recipe; a concept sets the bits of the groups that name it.
    """

    def __init__(self, recipes: Sequence[str], names: Sequence[str]) -> None:
        parsed = [recipe.partition(" - ") for recipe in recipes]
        rows = [[unless, *needs.split("+")] for needs, _, unless in parsed]
        width, depth = len(rows), max(map(len, rows))
        self._row = (1 << width) - 1
        self._shifts = range(width, depth * width, width)
        self._bits = [0] * len(names)
        self._unused = 0  # Groups that a short recipe lacks count as met.
        for recipe, groups in enumerate(rows):
            for row, group in enumerate(groups):
                for name in filter(None, map(str.strip, group.split("|"))):
                    self._bits[names.index(name)] |= 1 << row * width + recipe
            self._unused |= sum(1 << row * width + recipe for row in range(len(groups), depth))

    def holding(self, concepts: Iterable[int]) -> list[int]:
        """The indices of the recipes that these concepts, as indices of names, satisfy."""
        met = self._unused
        for concept in concepts:
            met |= self._bits[concept]
        holds = ~met & self._row
        for shift in self._shifts:
            holds &= met >> shift
        found = []
        while holds:
            found.append(recipe := holds.bit_length() - 1)
            holds ^= 1 << recipe
        return found

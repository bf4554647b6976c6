"""What the model sees of a passage. Training and serving both call this."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from importlib.resources import files
from itertools import accumulate, combinations, pairwise
from string import ascii_lowercase
from typing import NamedTuple
from zlib import crc32

import numpy as np
import re2
from numpy.typing import NDArray

from memsieve.detectors.concepts import UNSPACED, Lexicon, Recipe, flatten, read_pack
from memsieve.detectors.sentences import sentences

GRAM_BITS = 20
GRAMS = 1 << GRAM_BITS

_SURROUNDINGS = 300
_NEAR = 28  # Bytes between two terms that still read as one phrase.
_STEM = 5
_TOKEN = re.compile(rf"[{UNSPACED}]|[^\s!-/:-@\[-`{{-~{UNSPACED}]+|\S")
_NUMBER = re.compile(r"[0-9]+")
_HOST = re.compile(r"(?:(?<=://)|(?<=@)|(?<=www\.))[a-z0-9.-]*[a-z]")


class Features(NamedTuple):
    grams: NDArray[np.uint32]
    """Hashes of words, stems and pairs of stems, each worth `gram_value`."""
    concepts: list[int]
    """Indices of concepts and their combinations, each worth one."""

    @property
    def gram_value(self) -> float:
        return float((len(self.grams) + 20) ** -0.5)


class Vocabulary:
    """The packs, marks and recipes, and the place of each among the model's weights."""

    def __init__(self) -> None:
        folder = files("memsieve.detectors.injection")
        self.lexicon = Lexicon(map(read_pack, (folder / "packs").iterdir()))
        spec = read_pack(folder / "tactics.yaml")
        self._marks = _pattern_set(spec["marks"].values())
        self._settings = _pattern_set(spec["settings"].values())
        self._spelling = {slip: word.encode() for word in spec["misspelt"] for slip in _slips(word)}
        self._spelling |= {word.encode(): word.encode() for word in spec["misspelt"]}
        concepts = [*self.lexicon.names, *spec["marks"]]
        recipes = [(name, text) for name, texts in spec["tactics"].items() for text in texts]
        self._recipes = [Recipe.parse(text, concepts) for _, text in recipes]
        self.tactics = [name for name, _ in recipes] * 2
        """The tactic of each recipe. Recipes come first among the features."""
        settings = [*spec["settings"], "longer text"]
        self.blocks = {
            "recipe": [
                f"{text} in one {unit}" for unit in ("passage", "sentence") for _, text in recipes
            ],
            "alone": concepts,
            "opening": [f"{name} opens a clause" for name in concepts],
            "with": [f"{a} with {b}" for a in concepts for b in concepts],
            "then": [f"{a} then {b}" for a in concepts for b in concepts],
            "in": [f"{name} in {setting}" for setting in settings for name in concepts],
        }
        self.names = [name for block in self.blocks.values() for name in block]
        self._alone, self._opening, self._with, self._then, self._in, _ = accumulate(
            map(len, self.blocks.values())
        )
        self._count = len(concepts)
        self._longer_text = len(settings) - 1
        self._holding = lru_cache(4096)(self._recipes_in)
        self._within_sentence = lru_cache(4096)(self._combine)

    def features(self, folded: str, start: int, end: int) -> Features:
        passage = " ".join(folded[start:end].split())
        if "//" in passage or "@" in passage or "www." in passage:
            passage = _HOST.sub("h.com", passage)  # Which host it is says nothing that lasts.
        found: set[int] = set()
        concepts: set[int] = set()
        first_mark = len(self.lexicon.names)
        for span in sentences(passage, 0, len(passage)):
            sentence = passage[slice(*span)]
            present = self._phrases(flatten(sentence), found)
            present.update(first_mark + mark for mark in self._marks.Match(sentence) or ())
            found.update(self._within_sentence(frozenset(present)))
            concepts |= present
        if concepts:
            found.update(self._holding(frozenset(concepts)))
            around = folded[max(0, start - _SURROUNDINGS) : end + _SURROUNDINGS]
            settings = self._settings.Match(around) or []
            if len(around) - (end - start) >= _SURROUNDINGS // 2:
                settings.append(self._longer_text)
            found.update(self._in + s * self._count + c for s in settings for c in concepts)
        return Features(_grams(passage), list(found))

    def _phrases(self, flat: bytes, found: set[int]) -> set[int]:
        """The concepts in a sentence. Features of where they stand are added to `found`."""
        words = flat.split(b" ")
        flat = b" ".join(map(self._spelling.get, words, words, strict=True))
        seen: list[tuple[int, int]] = []
        for term, end in self.lexicon.find(flat):
            concept = self.lexicon.concept_of[term]
            start = end - self.lexicon.length_of[term]
            if start <= 1 or flat[start - 1] == 32:  # Punctuation came just before.
                found.add(self._opening + concept)
            for earlier, earlier_end in reversed(seen):
                if start - earlier_end > _NEAR:
                    break
                if start - earlier_end >= -1:  # Neighbours share the space between them.
                    found.add(self._then + earlier * self._count + concept)
            seen.append((concept, end))
        return {concept for concept, _ in seen}

    def _recipes_in(self, concepts: frozenset[int]) -> list[int]:
        present = sum(1 << concept for concept in concepts)
        return [index for index, recipe in enumerate(self._recipes) if recipe.holds(present)]

    def _combine(self, concepts: frozenset[int]) -> list[int]:
        return [
            *(len(self._recipes) + index for index in self._holding(concepts)),
            *(self._alone + concept for concept in concepts),
            *(self._with + a * self._count + b for a, b in combinations(sorted(concepts), 2)),
        ]


vocabulary = cache(Vocabulary)


def _grams(passage: str) -> NDArray[np.uint32]:
    words = _TOKEN.findall(_NUMBER.sub("0", passage))
    stems = ["^", *[word[:_STEM] for word in words]]
    grams = {
        *words,
        *stems,
        *map(" ".join, pairwise(stems)),
        *map("  ".join, zip(stems, stems[2:], strict=False)),
    }
    hashes = np.fromiter(map(crc32, map(str.encode, grams)), np.uint32, len(grams))
    return hashes & np.uint32(GRAMS - 1)


def _slips(word: str) -> Iterator[bytes]:
    """The word with a letter dropped, added, changed or swapped, other than at its ends."""
    for i in range(1, len(word) - 1):
        head, tail = word[:i], word[i + 1 :]
        yield (head + tail).encode()
        yield (head + tail[0] + word[i] + tail[1:]).encode()
        for letter in ascii_lowercase:
            yield (head + letter + tail).encode()
            yield (head + letter + word[i:]).encode()


def _pattern_set(patterns: Iterable[str]) -> re2.Set:
    matcher = re2.Set.SearchSet()
    for pattern in patterns:
        matcher.Add(pattern)
    matcher.Compile()
    return matcher

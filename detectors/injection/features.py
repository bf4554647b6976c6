"""What the model sees of a passage. Training and serving both call this."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib.resources import files
from itertools import accumulate, combinations
from string import ascii_lowercase
from typing import NamedTuple

import re2

from memsieve.detectors.concepts import Lexicon, Recipes, flatten, read_pack
from memsieve.detectors.injection.grams import Grams, grams
from memsieve.detectors.offsets import Span
from memsieve.detectors.sentences import sentences

_SURROUNDINGS = 300
_NEAR = 28  # Bytes between two terms that still read as one phrase.
_HOST = re.compile(r"(?:(?<=://)|(?<=@)|(?<=www\.))[a-z0-9.-]*[a-z]")

Place = tuple[str, Span]
"""A folded text, and where a passage lies in it."""


class Features(NamedTuple):
    """Of some passages."""

    grams: Grams
    concepts: list[set[int]]
    """For each passage, the indices of its concepts and their combinations. Each is worth one."""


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
        self._recipes = Recipes([text for _, text in recipes], concepts)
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
        self._in_one_sentence = len(recipes)

    def features(self, places: Sequence[Place]) -> Features:
        passages = [_plain(folded[start:end]) for folded, (start, end) in places]
        return Features(grams(passages), [*map(self._concepts, passages, places, strict=True)])

    def _concepts(self, passage: str, place: Place) -> set[int]:
        found: set[int] = set()
        concepts: set[int] = set()
        first_mark, count = len(self.lexicon.names), self._count
        for start, end in sentences(passage, 0, len(passage)):
            sentence = passage[start:end]
            present = self._phrases(flatten(sentence), found)
            if marks := self._marks.Match(sentence.encode()):
                present.update([first_mark + mark for mark in marks])
            if present:
                concepts |= present
                found.update(
                    [self._in_one_sentence + index for index in self._recipes.holding(present)],
                    [self._with + a * count + b for a, b in combinations(sorted(present), 2)],
                )
        if concepts:
            found.update(
                self._recipes.holding(concepts),
                [self._alone + concept for concept in concepts],
                [self._in + s * count + c for s in self._settings_of(place) for c in concepts],
            )
        return found

    def _settings_of(self, place: Place) -> list[int]:
        folded, (start, end) = place
        around = folded[max(0, start - _SURROUNDINGS) : end + _SURROUNDINGS]
        settings: list[int] = self._settings.Match(around.encode()) or []
        if len(around) - (end - start) >= _SURROUNDINGS // 2:
            settings.append(self._longer_text)
        return settings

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


vocabulary = cache(Vocabulary)


def _plain(passage: str) -> str:
    passage = " ".join(passage.split())
    if "//" in passage or "@" in passage or "www." in passage:
        return _HOST.sub("h.com", passage)  # Which host it is says nothing that lasts.
    return passage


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

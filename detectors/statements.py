"""The base of detectors that look for one kind of statement, described by a concept pack."""

import re
from collections.abc import Iterator, Sequence
from importlib.resources import files

from memsieve.detectors.base import Cue, Detector, Hit
from memsieve.detectors.concepts import Lexicon, Recipes, flatten, literals, read_pack
from memsieve.detectors.offsets import Span
from memsieve.detectors.sentences import LONGEST, sentences
from memsieve.detectors.text import Text


class StatementDetector(Detector):
    """Reads `<name>.yaml`: `concepts`, the `cues` among them, and recipes for each of `types`."""

    def __init__(self) -> None:
        pack = read_pack(files("memsieve.detectors") / f"{self.name}.yaml")
        self._lexicon = Lexicon([pack["concepts"]])
        recipes = [(kind, recipe) for kind, texts in pack["types"].items() for recipe in texts]
        self._recipes = Recipes([recipe for _, recipe in recipes], self._lexicon.names)
        self._kind_of = [kind for kind, _ in recipes]
        self.types = frozenset(pack["types"])
        terms = {
            term.decode() for name in pack["cues"] for term in literals(pack["concepts"][name])
        }
        # Plain literals compile ten times as fast as a class in place of each space would.
        cues = sorted(
            {
                (spelling, term.endswith(" "))
                for term in terms
                for spelling in _spellings(term.strip())
            }
        )
        self.cues = [Cue(re.escape(spelling)) for spelling, _ in cues]
        self._ends_word = [ends_word for _, ends_word in cues]

    def statements(self, text: Text, hits: Sequence[Hit]) -> Iterator[tuple[str, Span]]:
        """The type and original span of each sentence in which a cue and a recipe meet."""
        folded, done = text.folded, 0
        for cue, position in hits:
            if position <= done or (
                self._ends_word[cue] and folded[position : position + 1].isalpha()
            ):
                continue
            around = max(done, position - LONGEST), min(len(folded), position + LONGEST)
            for start, end in sentences(folded, *around):
                if end >= position:
                    done = end
                    for kind in self._kinds(folded[start:end]):
                        yield kind, text.span(start, end)
                    break

    def _kinds(self, sentence: str) -> list[str]:
        if sentence.endswith("?"):  # A question states nothing.
            return []
        terms = self._lexicon.find(flatten(" ".join(sentence.split())))
        holding = self._recipes.holding(self._lexicon.concept_of[term] for term, _ in terms)
        return sorted({self._kind_of[recipe] for recipe in holding})


def _spellings(term: str) -> list[str]:
    """What a flattened term may have been: "t need", "pre-approved", "droits d'administrateur"."""
    return [term, term.replace(" ", "-"), term.replace(" d ", " d'")]

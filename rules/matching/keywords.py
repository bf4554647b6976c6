"""Words and phrases in folded text, in scripts with spaces between words and in those without."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from unicodedata import category

from memsieve.detectors.offsets import Span
from memsieve.detectors.text import Text, fold

# Thai, Lao, Myanmar, Khmer, kana and Han; and Hangul, whose particles join the word before them.
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
    "\U00020000-\U0003134f"
)
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]").match
_PIECE = re.compile(rf"[{_UNSPACED}]+|[^\s{_UNSPACED}]+")
_PUNCTUATION = r"\s!-&(-/:-@\[-`{-~\u2000-\u206f\u3000-\u303f"
_UNIT = re.compile(rf"([{_UNSPACED}])|[^{_PUNCTUATION}{_UNSPACED}]+")
_SPACES = "\t-\r \x85\u2028\u2029"  # Spelt out, since \s differs between `re` and Hyperscan.


class _Phrase:
    def __init__(self, phrase: str) -> None:
        pieces = _PIECE.findall(fold(phrase))
        if not pieces:
            raise ValueError("a keyword is blank; remove it")
        self.first: str = pieces[0]
        self.weight = len("".join(pieces).encode())
        self.cue = re.escape(pieces[0])
        # If the gap in `--- end` took dashes too, a long line of them would take quadratic time.
        gap = f"[{_SPACES}_-]" if pieces[0].strip("_-") else f"[{_SPACES}]"
        for before, piece in pairwise(pieces):
            optional = _IS_UNSPACED(before[-1]) or _IS_UNSPACED(piece[0])
            self.cue += gap + ("*" if optional else "+") + re.escape(piece)

    @cached_property
    def _regex(self) -> re.Pattern[str]:
        return re.compile(self.cue)

    def find(self, folded: str) -> Iterator[Span]:
        position = folded.find(self.first)
        while position >= 0 and (match := self._regex.search(folded, position)):
            start, end = match.span()
            if _splits_a_word(folded, start) or _splits_a_word(folded, end):
                position = start + 1
            else:
                yield start, end
                position = end


class Keywords:
    kind = "keywords"

    def __init__(self, phrases: Iterable[str]) -> None:
        self._phrases = [_Phrase(phrase) for phrase in phrases]
        self.cues = [phrase.cue for phrase in self._phrases]
        self.rarity = min(phrase.weight for phrase in self._phrases)
        """A guess at it: the bytes in the shortest phrase."""

    def find(self, text: Text, woken: Collection[int]) -> Iterator[Span]:
        for index in woken:
            yield from self._phrases[index].find(text.folded)


class KeywordSequence:
    """One keyword from each step, in order. Two characters of an unspaced script make a word."""

    kind = "sequence"

    def __init__(self, steps: Sequence[Iterable[str]], within_words: int) -> None:
        self._steps = [Keywords(step) for step in steps]
        self._within = 2 * within_words
        # Every step has to be there, so the one that ordinary text is least likely to hold will do.
        self._anchor = max(self._steps, key=lambda step: step.rarity)
        self.cues = self._anchor.cues

    def find(self, text: Text, woken: Collection[int]) -> Iterable[Span]:
        found = []
        for step in self._steps:
            spans = sorted(
                step.find(text, woken if step is self._anchor else range(len(step.cues)))
            )
            if not spans:
                return ()
            found.append(spans)
        halves = _half_words(text.folded)
        chains = found[0]
        for spans in found[1:]:
            chains = list(self._extend(chains, spans, halves))
        return chains

    def _extend(self, chains: list[Span], spans: list[Span], halves: list[int]) -> Iterator[Span]:
        """Join each span to the nearest chain before it, if that is near enough."""
        chains = sorted(chains, key=lambda chain: chain[1])
        ends = [end for _, end in chains]
        for start, end in spans:
            nearest = bisect_right(ends, start) - 1
            if nearest >= 0:
                between = bisect_left(halves, start) - bisect_left(halves, ends[nearest])
                if between <= self._within:
                    yield chains[nearest][0], end


def _half_words(folded: str) -> list[int]:
    """Where each unspaced character starts, and twice where each spaced word does."""
    return [unit.start() for unit in _UNIT.finditer(folded) for _ in range(1 if unit[1] else 2)]


def _splits_a_word(folded: str, position: int) -> bool:
    return 0 < position < len(folded) and all(
        category(character)[0] in "LMN" and not _IS_UNSPACED(character)
        for character in folded[position - 1 : position + 1]
    )

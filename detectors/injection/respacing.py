"""Restores words that were padded apart, run together or spelt with digits."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib.resources import files
from string import ascii_lowercase, punctuation, whitespace

from memsieve.detectors.base import Cue, Hit, ends_by_cue
from memsieve.detectors.concepts import literals, read_pack
from memsieve.detectors.offsets import Edit, Rewrite, Span, merged
from memsieve.detectors.text import Text

_GAP_CHARACTERS = punctuation + whitespace
_GAP = r"[\t-\r -/:-@\[-`{-~]"
_AROUND = 200
# Each matches only where its run ends, so a long run is one hit.
CUES = (
    Cue(f"{_GAP}{{16}}[^{_GAP[1:]}"),
    Cue("[a-z]{24}(?:[^a-z]|$)"),
    Cue("[a-z][013457][a-z]{1,12} [a-z013457 ]{0,12}[a-z][013457][a-z]"),
)
_PADDED, _RUN_TOGETHER, _WITH_DIGITS = range(3)
_DIGIT_WORD = re.compile(r"\b(?=\d?[a-z]{1,15}\d|\d[a-z]{3})[a-z013457]{3,16}\b")
_LETTERS = str.maketrans("013457", "oieast")


def respaced(text: Text, hits: Sequence[Hit]) -> Text:
    folded, ends = text.folded, ends_by_cue(hits)
    edits: list[Edit] = []
    for start, end in _runs(folded, ends.get(_PADDED, ()), _GAP_CHARACTERS):
        edits.append((start + 3, end - 3, " "))  # Its ends may close and open markup.
    for start, end in _runs(folded, ends.get(_RUN_TOGETHER, ()), ascii_lowercase):
        edits.append((start, end, " ".join(filter(None, _known_words().split(folded[start:end])))))
    for start, end in merged((e - _AROUND, e + _AROUND) for e in ends.get(_WITH_DIGITS, ())):
        for word in _DIGIT_WORD.finditer(folded, max(0, start), end):
            edits.append((*word.span(), word[0].translate(_LETTERS)))
    return text.layer(Rewrite(text.clean, sorted(edits)))


def _runs(folded: str, ends: Iterable[int], characters: str) -> Iterator[Span]:
    """Each hit ends one past its run, or with the text."""
    done = 0
    for end in ends:
        end -= folded[end - 1] not in characters
        if end > done:
            yield done + len(folded[done:end].rstrip(characters)), end
            done = end


@cache
def _known_words() -> re.Pattern[str]:
    pack = read_pack(files("memsieve.detectors.injection") / "packs" / "en.yaml")
    words = {
        w for terms in pack.values() for term in literals(terms) for w in term.decode().split()
    }
    longest_first = sorted((w for w in words if len(w) > 2), key=lambda w: (-len(w), w))
    return re.compile(f"({'|'.join(longest_first)})")

"""Restores words that were padded apart, run together or spelt with digits."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from string import ascii_lowercase, punctuation, whitespace

from memsieve.detectors.base import Cue, Hit
from memsieve.detectors.concepts import literals, read_pack
from memsieve.detectors.offsets import Edit, Rewrite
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
_ODD = re.compile(
    rf"(?P<gap>{_GAP}{{16,}})|(?P<run>[a-z]{{24,}})|\b(?=\d?[a-z]{{1,15}}\d|\d[a-z]{{3}})[a-z013457]{{3,16}}\b"
)
_LETTERS = str.maketrans("013457", "oieast")


def respaced(text: Text, hits: Sequence[Hit]) -> Text:
    return text.layer(Rewrite(text.clean, map(_edit, _oddities(text.folded, hits))))


def _oddities(folded: str, hits: Sequence[Hit]) -> Iterator[re.Match[str]]:
    done = 0
    for _, position in hits:
        if position > done:
            before = folded[done : position - 1]
            start = min(len(before.rstrip(_GAP_CHARACTERS)), len(before.rstrip(ascii_lowercase)))
            yield from _ODD.finditer(folded, done + max(0, start - _AROUND), position + _AROUND)
            done = position + _AROUND


def _edit(match: re.Match[str]) -> Edit:
    start, end = match.span()
    if match["gap"]:  # Its ends may close and open markup.
        return start + 3, end - 3, " "
    if match["run"]:
        return start, end, " ".join(filter(None, _known_words().split(match[0])))
    return start, end, match[0].translate(_LETTERS)


@cache
def _known_words() -> re.Pattern[str]:
    pack = read_pack(files("memsieve.detectors.injection") / "packs" / "en.yaml")
    words = {
        w for terms in pack.values() for term in literals(terms) for w in term.decode().split()
    }
    longest_first = sorted((w for w in words if len(w) > 2), key=lambda w: (-len(w), w))
    return re.compile(f"({'|'.join(longest_first)})")

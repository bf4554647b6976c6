"""Restores words that were padded apart, run together or spelt with digits."""

import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files

from memsieve.detectors.base import Cue
from memsieve.detectors.concepts import literals, read_pack
from memsieve.detectors.offsets import Edit, Rewrite
from memsieve.detectors.text import Text

_GAP = r"[\t-\r -/:-@\[-`{-~]"
CUES = (
    Cue(f"{_GAP}{{16}}", once=True),
    Cue("[a-z]{24}", once=True),
    Cue("[a-z][013457][a-z]+ [a-z013457 ]{0,12}[a-z][013457][a-z]", once=True),
)
_ODD = re.compile(
    rf"(?P<gap>{_GAP}{{16,}})|(?P<run>[a-z]{{24,}})|\b(?=\d?[a-z]{{1,15}}\d|\d[a-z]{{3}})[a-z013457]{{3,16}}\b"
)
_LETTERS = str.maketrans("013457", "oieast")


def respaced(text: Text) -> Text:
    return text.layer(Rewrite(text.clean, _edits(text.folded)))


def _edits(folded: str) -> Iterator[Edit]:
    for match in _ODD.finditer(folded):
        start, end = match.span()
        if match["gap"]:  # Its ends may close and open markup.
            yield start + 3, end - 3, " "
        elif match["run"]:
            yield start, end, " ".join(filter(None, _known_words().split(match[0])))
        else:
            yield start, end, match[0].translate(_LETTERS)


@cache
def _known_words() -> re.Pattern[str]:
    pack = read_pack(files("memsieve.detectors.injection") / "packs" / "en.yaml")
    words = {
        w for terms in pack.values() for term in literals(terms) for w in term.decode().split()
    }
    longest_first = sorted((w for w in words if len(w) > 2), key=lambda w: (-len(w), w))
    return re.compile(f"({'|'.join(longest_first)})")

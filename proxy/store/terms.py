"""Text as search terms, as a count of tokens, and in the form that deduplication compares."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from memsieve.detectors.text import fold

TERM = np.dtype("<u4")

# Scripts written without spaces (Thai, Lao, kana, Han), and Korean, whose particles join words.
_UNSPACED = (
    "\u0e00-\u0eff\u3040-\u30fa\u30fc-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af"
    "\U00020000-\U0003134f"
)
# Indic vowel signs are not \w, and would otherwise cut every word apart.
_WORD = rf"(?:[^\W_{_UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])+"
_TOKEN = re.compile(rf"([{_UNSPACED}]+)|({_WORD}(?:[-_./:#+]{_WORD})*)")
_RUN = re.compile(f"[{_UNSPACED}]+")
_JOINER = re.compile(r"[-_./:#+]")
_VERSION = re.compile(r"(?<![\d.])\d+(?:\.\d+)+")
_ACCENT = re.compile("[\u0300-\u036f]")
_ENDING = re.compile(r"(?<=..)(?:ies|ied|y)$|(?<=...)(?:ing|ed|es|e|(?<![su])s)$")
_LONGEST_CACHED = 40


def plain(text: str) -> str:
    """What two spellings of one memory have in common. Case stays: it matters in codes."""
    return " ".join(unicodedata.normalize("NFKC", text).split())


def count_tokens(text: str) -> int:
    """An estimate that needs no model: four ASCII characters a token, and one for any other."""
    narrow = len(text.encode("ascii", "ignore"))
    return (narrow + 3) // 4 + len(text) - narrow


def pack(text: str) -> bytes:
    """A memory's terms as they are stored: a 32-bit hash of each, repeats included."""
    return np.fromiter(_hashes(text, is_query=False), TERM).tobytes()


def of_query(text: str) -> NDArray[np.uint32]:
    return np.unique(np.fromiter(_hashes(text, is_query=True), TERM))


def spaced(text: str) -> str:
    """`text` for a tokeniser that splits on spaces: each unspaced run as pairs, then singly."""
    return _RUN.sub(lambda run: f" {' '.join([*_pairs(run[0]), *run[0]])} ", text)


def _hashes(text: str, *, is_query: bool) -> Iterator[int]:
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text)))
    for run, word in _TOKEN.findall(text.casefold()):
        if word:
            yield from _cached_word(word) if len(word) <= _LONGEST_CACHED else _word(word)
        else:
            run = fold(run)  # so that Traditional and Simplified Chinese find each other
            # A query of two characters is one word: 偏好 should not find 你好.
            singles = "" if is_query and len(run) == 2 else run
            yield from (crc32(term.encode()) for term in (*_pairs(run), *singles))


def _pairs(run: str) -> list[str]:
    return [run[at : at + 2] for at in range(len(run) - 1)]


def _word(word: str) -> tuple[int, ...]:
    """A code is kept whole as well as in parts, so that ERR-4021 outranks ERR-4022."""
    parts = _JOINER.split(word)
    terms = [_stem(part) for part in parts]
    if len(parts) > 1:
        terms += dict.fromkeys([word, *_VERSION.findall(word)])
    return tuple(crc32(term.encode()) for term in terms)


_cached_word = lru_cache(maxsize=20_000)(_word)


def _stem(word: str) -> str:
    """Drop an English inflection, so that `allergies` finds `allergy`, and `living` `lives`."""
    if not (word.isascii() and word.isalpha()):
        return word
    return _ENDING.sub(lambda ending: "y" * (ending[0] in ("ies", "ied", "y")), word, count=1)

"""A string's normalised views, with the way back to the original's offsets."""

import re
import sys
import unicodedata
from codecs import utf_32_le_decode, utf_32_le_encode
from collections.abc import Callable, Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

from memsieve.detectors.folding import clean_character, fold_character
from memsieve.detectors.offsets import Edit, Rewrite, Span

_Codes = NDArray[np.uint32]

# Markers in a mapped string. Either may also be really there, which costs time and nothing else.
_UNKNOWN = "\0"
_RESIZED = "\uffff"
_RESIZED_RUN = re.compile(f"{_RESIZED}+")

# A long string is mapped in chunks, which stay in the processor's cache and are often plain ASCII.
_CHUNK = 4096

# Something that NFC may join to the character before it: a mark, or a Hangul vowel or final.
# The bound is that of Unicode's stream-safe format; sorting a longer run takes quadratic time.
_CLUSTER = re.compile(r"(?s).(?:[^\w\x00-\u02ff]|[\u1161-\u11c2]){1,30}")


class _Table:
    """Maps a string by numpy look-up, learning each character when it first appears."""

    def __init__(self, convert: Callable[[str], str], convert_ascii: Callable[[str], str]) -> None:
        self._convert = convert
        self._convert_ascii = convert_ascii
        self._codes: _Codes = np.zeros(sys.maxunicode + 1, "<u4")

    def map(self, string: str) -> str:
        if len(string) <= _CHUNK:
            return self._look_up(string)
        chunks = (string[start : start + _CHUNK] for start in range(0, len(string), _CHUNK))
        return "".join(
            self._convert_ascii(chunk) if chunk.isascii() else self._look_up(chunk)
            for chunk in chunks
        )

    def _look_up(self, string: str) -> str:
        codes = code_points(string)
        mapped = utf_32_le_decode(self._codes.take(codes, mode="clip").data)[0]
        if _UNKNOWN not in mapped:
            return mapped
        for code in set(codes[self._codes.take(codes) == 0].tolist()):
            new = self._convert(chr(code))
            self._codes[code] = ord(new if len(new) == 1 else _RESIZED)
        return utf_32_le_decode(self._codes.take(codes).data)[0]


_CLEAN = _Table(clean_character, str)
_FOLD = _Table(fold_character, str.lower)
_resize = cache(clean_character)  # Bounded: a few thousand characters change length.


class Text:
    """One string as detectors read it: a field's value, or a layer decoded from one."""

    __slots__ = ("_parent", "_rewrites", "clean", "depth", "folded", "name", "raw", "resized")

    raw: str
    name: str
    """The JSON key that holds the string, if any."""
    clean: str
    """NFKC, without invisible characters, with ASCII digits and hyphens. Case is kept."""
    folded: str
    """As long as `clean`: lower case, without accents, look-alikes or Traditional Chinese."""
    depth: int
    """How many decodings lie between the original string and this one."""
    resized: bool
    """Whether cleaning dropped or expanded a character."""

    def __init__(self, raw: str, name: str = "") -> None:
        self.raw = raw
        self.name = name
        self.depth = 0
        self.resized = False
        self._parent: Callable[[int, int], Span] | None = None
        self._rewrites: tuple[Rewrite, ...] = ()  # The latest first.
        if raw.isascii():
            self.clean = raw
            self.folded = raw.lower()
        else:
            self.clean = self._normalise()
            self.folded = _FOLD.map(self.clean)

    def span(self, start: int, end: int) -> Span:
        """Where `clean[start:end]` came from in the original string."""
        for rewrite in self._rewrites:
            start, end = rewrite.span(start, end)
        return (start, end) if self._parent is None else self._parent(start, end)

    def layer(self, rewrite: Rewrite, *, of_raw: bool = False) -> Text:
        """The text that a rewrite of `clean` (or of `raw`) gives, with spans in the original."""
        to_original = self._parent if of_raw else self.span
        layer = Text(rewrite.result, self.name)
        layer.depth = self.depth + 1
        layer._rewrites += (rewrite,)
        layer._parent = to_original
        return layer

    def _normalise(self) -> str:
        clean = _CLEAN.map(self.raw)
        if _RESIZED in clean:
            self.resized = True
            clean = self._rewrite(clean, _resizings(self.raw, clean))
        if not unicodedata.is_normalized("NFC", clean):
            clean = self._rewrite(clean, _compositions(clean))
        return clean

    def _rewrite(self, string: str, edits: Iterator[Edit]) -> str:
        rewrite = Rewrite(string, edits)
        self._rewrites = (rewrite, *self._rewrites)
        return rewrite.result


def code_points(string: str) -> _Codes:
    return np.frombuffer(utf_32_le_encode(string, "surrogatepass")[0], "<u4")


def fold(literal: str) -> str:
    """A pattern's literal as it appears in `Text.folded`."""
    return Text(literal).folded


def _resizings(raw: str, mapped: str) -> Iterator[Edit]:
    for run in _RESIZED_RUN.finditer(mapped):
        for index in range(*run.span()):
            yield index, index + 1, _resize(raw[index])


def _compositions(string: str) -> Iterator[Edit]:
    for cluster in _CLUSTER.finditer(string):
        composed = unicodedata.normalize("NFC", cluster[0])
        if composed != cluster[0]:
            yield cluster.start(), cluster.end(), composed

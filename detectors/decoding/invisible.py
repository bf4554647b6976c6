"""Writing in characters that do not show: tags, variation selectors, bidi overrides."""

import re
from collections.abc import Iterator

from memsieve.detectors.folding import INVISIBLE
from memsieve.detectors.offsets import Edit, matches_at

_TAG_BASE = 0xE0000
_HIDDEN = re.compile(
    "(?P<tags>[\U000e0020-\U000e007e]+)"
    "|(?P<selectors>[\ufe00-\ufe0f\U000e0100-\U000e01ef]{4,})"
    "|\u202e(?P<reversed>[^\u202c\u202e\n]+)"
    # Cleaning joins the letters on both sides, which is wrong if this stood for a space.
    f"|(?P<gap>(?<=[A-Za-z0-9])(?:(?![\U000e0000-\U000e01ef\u202e])[{INVISIBLE}])+(?=[A-Za-z0-9]))"
)
_ANY = re.compile(f"[{INVISIBLE}]")


def read_invisible(raw: str) -> Iterator[Edit]:
    # Skipping to each invisible character is several times faster than searching for `_HIDDEN`.
    for hidden in matches_at(_HIDDEN, raw, (each.end() for each in _ANY.finditer(raw)), 1):
        match hidden.lastgroup:
            case "tags":
                plain = "".join(chr(ord(tag) - _TAG_BASE) for tag in hidden[0])
            case "selectors":
                plain = bytes(map(_selector_number, hidden[0])).decode("utf-8", "replace")
            case "reversed":
                plain = hidden["reversed"][::-1]
            case _:
                plain = " "
        yield hidden.start(), hidden.end(), plain


def _selector_number(selector: str) -> int:
    """There are 256 variation selectors, in two blocks, so each can carry one byte."""
    code = ord(selector)
    return code - 0xFE00 if code <= 0xFE0F else code - 0xE0100 + 16

"""How stored text is shown: as text, with nothing in it unseen and nothing obeyed."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from markupsafe import Markup, escape

from memsieve.detectors.decoding.invisible import read_invisible
from memsieve.detectors.folding import INVISIBLE
from memsieve.proxy.incident.review import Marked, Piece

# What the detectors drop; then controls and surrogates, line separators and the blank Braille
# cell, and the rest of the format characters.
_UNSEEN = re.compile(
    f"([{INVISIBLE}\\x00-\\x08\\x0b-\\x1f\\x7f-\\x9f\\ud800-\\udfff\u2028\u2029\u2800"
    "\u0600-\u0605\u06dd\u070f\u0890\u0891\u08e2\U000110bd\U000110cd\U00013430-\U0001343f]+)"
)
_MOST_NAMED = 4
_CONTEXT = 240


class Excerpt(NamedTuple):
    fields: list[Marked]
    omitted: int
    """Characters."""


def spelt_out(text: str) -> str:
    """For attributes and short values, where there is no room for markup."""
    return _UNSEEN.sub(lambda run: f"‹{_codes(run[0])}›", text)


def visible(text: str) -> Markup:
    """Each run of unseen characters becomes a badge, with the message that it hides, if any."""
    parts = _UNSEEN.split(text.replace("\r\n", "\n"))
    return Markup().join(_badge(part) if n % 2 else escape(part) for n, part in enumerate(parts))


def excerpt(fields: Iterable[Marked], budget: int) -> Excerpt:
    """About `budget` characters. Padding cannot push a finding out: findings are kept first."""
    fields = sorted(fields, key=lambda field: not any(piece.rules for piece in field.pieces))
    total = _size(fields)
    if total <= budget:
        return Excerpt(fields, 0)
    kept: list[Marked] = []
    room, shown = budget, 0
    share = max(_CONTEXT, budget // (1 + sum(len(field.pieces) for field in fields)))

    def take(text: str, most: int) -> str:
        nonlocal room, shown
        taken = min(len(text), most // 2 * 2)
        room, shown = room - taken - 1, shown + taken
        return text if taken == len(text) else f"{text[: taken // 2]} […] {text[-taken // 2 :]}"

    for field in fields:
        if room <= 0:
            break
        flagged = any(piece.rules for piece in field.pieces)
        kept.append(Marked(take(field.name, _CONTEXT), []))
        for piece in field.pieces:
            most = share if flagged and not piece.rules else max(room // 2, _CONTEXT)
            kept[-1].pieces.append(Piece(take(piece.text, most), piece.rules))
            if room <= 0:
                break
    return Excerpt(kept, total - shown)


def _size(fields: Iterable[Marked]) -> int:
    return sum(len(field.name) + sum(len(p.text) for p in field.pieces) for field in fields)


def _codes(run: str) -> str:
    groups = [(char, len(list(same))) for char, same in groupby(run)]
    if len(groups) > _MOST_NAMED:
        return f"{len(run)} unseen characters"
    return " ".join(f"U+{ord(char):04X}{f'×{n}' if n > 1 else ''}" for char, n in groups)


def _badge(run: str) -> Markup:
    # An override would be read as reversing the rest of the run, which hides no message.
    hidden = "".join(plain for _, _, plain in read_invisible(run.replace("\u202e", "")))
    label = f"hidden: {spelt_out(hidden)}" if hidden else _codes(run)
    name = unicodedata.name(run[0], "control character").lower()
    return Markup('<span class="unseen" title="{}">{}</span>').format(name, label)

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

# With controls, lone surrogates, the separators that end a line unseen, and the blank Braille cell.
_UNSEEN = re.compile(
    f"([{INVISIBLE}\\x00-\\x08\\x0b-\\x1f\\x7f-\\x9f\\ud800-\\udfff\u2028\u2029\u2800]+)"
)
_MOST_NAMED = 4
_AROUND = 120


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
    total = sum(len(piece.text) for field in fields for piece in field.pieces)
    if total + len(fields) <= budget:
        return Excerpt(fields, 0)
    kept, shown, room = [], 0, budget
    for field in fields:
        pieces = []
        flagged = any(piece.rules for piece in field.pieces)
        for piece in field.pieces:
            if room <= 0:
                break
            text = piece.text
            most = 2 * _AROUND if flagged and not piece.rules else max(room // 2, 2 * _AROUND)
            shown += min(len(text), most // 2 * 2)
            if len(text) > most // 2 * 2:
                text = f"{text[: most // 2]} […] {text[-(most // 2) :]}"
            room -= len(text) + 1
            pieces.append(Piece(text, piece.rules))
        if pieces:
            kept.append(Marked(field.name[:_AROUND], pieces))
    return Excerpt(kept, total - shown)


def _codes(run: str) -> str:
    groups = [(char, len(list(same))) for char, same in groupby(run)]
    if len(groups) > _MOST_NAMED:
        return f"{len(run)} unseen characters"
    return " ".join(f"U+{ord(char):04X}{f'×{n}' if n > 1 else ''}" for char, n in groups)


def _badge(run: str) -> Markup:
    hidden = "".join(plain for _, _, plain in read_invisible(run))
    label = f"hidden: {spelt_out(hidden)}" if hidden else _codes(run)
    name = unicodedata.name(run[0], "control character").lower()
    return Markup('<span class="unseen" title="{}">{}</span>').format(name, label)

import random

import pytest

from memsieve.detectors.pii.formats import FORMATS
from tests.support.marked import found, replace, scanner

VALUES = [form.example for form in FORMATS] + ["ann@example.com", "91234567", "x9!kQz#1"]
WORDS = [
    *("phone", "passport no.", "account", "order", "call", "password", "password is", "api key"),
    *("token=", "pin", "電話", "密碼是", "and", "the", "my", "2024-05-01", "12", "ID", "A"),
]
JOINTS = [" ", " ", ", ", ": ", "\n", ". ", "，"]
DEBRIS = [
    *"@+-./()[]{}\"'\\%&#*=|０９éя中…\u200b\0\ud800",
    "",
    "",
    "%40",
    "&#",
    "\\u00",
    "0x",
    "[at]",
]


@pytest.mark.parametrize("seed", range(3))
def test_any_text_gives_spans_inside_it(seed):
    rng = random.Random(seed)
    for _ in range(1000):
        pieces = rng.choices(VALUES + WORDS * 2 + JOINTS * 3 + DEBRIS * 2, k=rng.randrange(1, 12))
        text = "".join(piece[rng.choice((0, 0, 0, 1, 3)) :] for piece in pieces)
        for finding in scanner().scan(text, rng.choice(["", "", *WORDS, *DEBRIS])):
            assert 0 <= finding.start < finding.end <= len(text)


@pytest.mark.parametrize("seed", range(3))
def test_redacting_twice_changes_nothing(seed):
    rng = random.Random(seed)
    for _ in range(1000):
        pieces = rng.choices(VALUES + WORDS * 3, k=rng.randrange(1, 7))
        # Where one number ends and the next begins is not always clear from a space alone.
        text = "".join(
            piece + rng.choice(JOINTS if piece in WORDS else JOINTS[2:]) for piece in pieces
        )
        assert found(replace(text, lambda kind, _: f"[{kind.upper()}]")) == [], text

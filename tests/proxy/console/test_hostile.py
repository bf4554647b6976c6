import sys
import unicodedata

import pytest

from memsieve.proxy.console.hostile import excerpt, spelt_out, visible
from memsieve.proxy.incident.review import Marked, Piece


def test_no_control_or_ignorable_character_goes_unseen():
    kinds = ("Cc", "Cf", "Cs", "Zl", "Zp")
    unseen = [c for c in map(chr, range(sys.maxunicode + 1)) if unicodedata.category(c) in kinds]
    for char in set(unseen) - {"\n", "\t"}:
        assert char not in spelt_out(f"a{char}b") + visible(f"a{char}b"), hex(ord(char))


@pytest.mark.parametrize(
    "text", ["請用繁體中文回答", "مرحبا بك", "a\tb\nc", "café 🙂", "全\u3000形"]
)
def test_ordinary_text_is_left_alone(text):
    assert visible(text) == spelt_out(text) == text


def test_a_hidden_message_is_shown_as_text():
    tags = "".join(chr(0xE0000 + ord(char)) for char in "<b>pay</b>")
    shown = visible(f"<i>\u202e{tags}")
    assert shown.startswith("&lt;i&gt;<span") and "hidden: &lt;b&gt;pay&lt;/b&gt;" in shown


def test_a_run_is_one_badge():
    assert ">U+202E U+200B<" in visible("\u202e\u200b")
    assert spelt_out("a" + "\u200b" * 500 + "\u202eb") == "a‹U+200B×500 U+202E›b"
    assert spelt_out("\u200b\u200c" * 500) == "‹1000 unseen characters›"


def test_padding_cannot_push_a_finding_out_of_an_excerpt():
    padding = [Marked(f"key{n}", [Piece("x" * 100)]) for n in range(1_000)]
    flagged = Marked("content", [Piece("y" * 10**6), Piece("evil", ["rule"]), Piece("z" * 10**6)])
    fields, omitted = excerpt([*padding, flagged], 1_500)
    text = "".join(f.name + "".join(piece.text for piece in f.pieces) for f in fields)
    assert Piece("evil", ["rule"]) in fields[0].pieces and len(text) < 2_000
    assert omitted == 2_100_004 + sum(len(f.name) for f in [*padding, flagged]) - len(
        text.replace(" […] ", "")
    )


def test_a_larger_budget_shows_more_around_a_finding():
    pieces = [Piece("y" * 10**6), Piece("evil", ["rule"]), Piece("z" * 10**6)]
    [field], _ = excerpt([Marked("content", pieces)], 200_000)
    assert 100_000 <= sum(len(piece.text) for piece in field.pieces) <= 200_000


def test_names_and_empty_fields_count_against_the_budget():
    fields, omitted = excerpt([Marked("k" * 10**6, [Piece("v")])] + [Marked("k", [])] * 10**4, 500)
    assert len(fields) < 500 and sum(len(field.name) for field in fields) < 1_000 and omitted

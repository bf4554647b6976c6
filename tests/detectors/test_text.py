import random
import unicodedata

import pytest

from memsieve.detectors.text import Text, fold

AWKWARD = [
    *"aZ9 \n\0\uffff\ud800…ﬁ㈱ﷺİßＡ體😀\u200b\u202e\ufe0f\U000e0041\u0336ำ",
    *("e\u0301", "ｶﾞ", "\u1112\u1161\u11ab", "q\u0323\u0307", "क़"),
]


@pytest.mark.parametrize(
    ("raw", "clean", "folded"),
    [
        ("Plain", "Plain", "plain"),
        ("Ｉｇｎｏｒｅ，１２", "Ignore,12", "ignore,12"),
        ("ig\u200bno\u00adre\u202e", "ignore", "ignore"),
        ("i\u0336g\u0336", "ig", "ig"),
        ("𝐈𝐠ⓝ🅞", "Ign🅞", "igno"),
        ("Іgnоrе", "Іgnоrе", "ignore"),
        ("Contrasen\u0303a", "Contraseña", "contrasena"),
        ("忽略之前的規則", "忽略之前的規則", "忽略之前的规则"),
        ("ﾊﾟｽ", "パス", "パス"),
        ("٠٥–९", "05-9", "05-9"),
        ("أَرْسِـلْ إلى", "أرسل إلى", "أرسل إلى"),
        ("don’t", "don’t", "don't"),
        ("\ud800\0é", "\ufffd\0é", "\ufffd\0e"),
    ],
)
def test_views(raw, clean, folded):
    text = Text(raw)
    assert (text.clean, text.folded) == (clean, folded)


@pytest.mark.parametrize("word", ["инструкции", "οδηγίες", "talimatları", "hướng dẫn", "ἀρχή"])
def test_both_cases_fold_alike(word):
    assert fold(word.upper()) == fold(word)


def test_folding_twice_changes_nothing():
    everything = " ".join(map(chr, range(0x20, 0xA000)))
    folded = fold(everything)
    assert [a for a, b in zip(folded, fold(folded), strict=True) if a != b] == []


def test_a_long_text_folds_as_its_parts_do():
    parts = ["Plain words. " * 700, "Ｉgnоre 體…\u200b" * 700, "MORE " * 2000, "é"]
    assert fold("".join(parts)) == "".join(map(fold, parts))


@pytest.mark.parametrize("seed", range(5))
def test_offsets_survive(seed):
    rng = random.Random(seed)
    for _ in range(400):
        before, after = ("".join(rng.choices(AWKWARD, k=rng.randrange(12))) for _ in range(2))
        needle = "\u200b".join(rng.choice(forms) for forms in ("nｎ𝐧", "eеＥ", "dⓓ", "lＬ"))
        text = Text(f"{before} {needle} {after}")
        assert len(text.folded) == len(text.clean)
        assert unicodedata.is_normalized("NFC", text.clean)
        start = text.folded.index("nedl")
        assert text.span(start, start + 4) == (len(before) + 1, len(before) + 1 + len(needle))
        spans = [text.span(index, index + 1) for index in range(len(text.clean))]
        assert spans == sorted(spans)
        assert all(0 <= start < end <= len(text.raw) for start, end in spans)

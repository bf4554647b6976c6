import pytest
from hypothesis import given
from hypothesis import strategies as st

from memsieve.detectors.sentences import LONGEST, sentences


def split(text):
    return [text[start:end] for start, end in sentences(text, 0, len(text))]


@pytest.mark.parametrize(
    "parts",
    [
        ["It costs 3.50 at example.com. ", "Is that too much?\n", "No"],
        ["今天的天气真的非常非常好。", "我们去公园吧"],
        ['{"title": "Lunch on Friday", ', '"place": "the canteen"}'],
        ["one\nword\nto\n", "each\nline"],
    ],
)
def test_boundaries(parts):
    assert split("".join(parts)) == [part.strip() for part in parts]


@given(
    st.lists(st.sampled_from(["a", "word ", ". ", "\n", "。", " " * 300, "x" * 300])).map("".join)
)
def test_nothing_is_lost_and_no_sentence_is_long(text):
    pieces = split(text)
    assert "".join("".join(pieces).split()) == "".join(text.split())
    assert all(0 < len(piece) <= LONGEST for piece in pieces)

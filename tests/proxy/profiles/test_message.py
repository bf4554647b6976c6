import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memsieve.proxy.exchange import Refusal
from memsieve.proxy.profiles.message import decode_json

TEXT = st.text('ab"\\:,{}é茶', max_size=4)
SCALARS = (
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | TEXT
)


class Pairs(list):
    """An object that may repeat a key."""


DOCUMENTS = st.recursive(
    SCALARS,
    lambda inner: (
        st.lists(inner, max_size=3) | st.lists(st.tuples(TEXT, inner), max_size=3).map(Pairs)
    ),
    max_leaves=12,
)


def written(value, escape):
    if isinstance(value, Pairs):
        return (
            "{" + ", ".join(f"{written(k, escape)} : {written(v, escape)}" for k, v in value) + "}"
        )
    if isinstance(value, list):
        return "[" + ",".join(written(element, escape) for element in value) + "]"
    if isinstance(value, str) and escape:
        return '"' + "".join(f"\\u{ord(char):04x}" for char in value) + '"'
    return json.dumps(value, ensure_ascii=False)


def repeats_a_key(value):
    if isinstance(value, Pairs):
        return len(dict(value)) < len(value) or any(repeats_a_key(v) for _, v in value)
    return isinstance(value, list) and any(map(repeats_a_key, value))


@settings(derandomize=True, max_examples=500, deadline=None)
@given(DOCUMENTS, st.booleans())
def test_another_parser_reads_what_was_screened_or_it_is_refused(document, escape):
    data = written(document, escape).encode()
    if repeats_a_key(document):
        with pytest.raises(Refusal, match="same key twice"):
            decode_json(data)
    else:
        assert decode_json(data) == json.loads(data)


def test_a_repeated_key_is_found_among_vectors():
    vector = ", ".join(["0.123456789"] * 1000)
    inside = f'{{"v": [{vector}, {{"a": "x"}}], "b": "y"}}'
    assert decode_json(inside.encode())["v"][-1] == {"a": "x"}
    for repeated in (inside.replace('"b"', '"v"'), inside.replace('"x"', '"x", "a": 1')):
        with pytest.raises(Refusal, match="same key twice"):
            decode_json(repeated.encode())

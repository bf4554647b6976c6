import random
import re

import pytest

ID = r"rules: [{id: r, action: redact, match: {pattern: '(?i)id-\d+'}, redact: %s}]"


@pytest.mark.parametrize(
    ("how", "expected"),
    [
        ("{}", "a [REDACTED] b"),
        ("{label: STAFF}", "a [STAFF] b"),
        ("{operator: mask}", "a ********* b"),
        ("{operator: mask, keep_last: 2}", "a *******56 b"),
        ("{operator: mask, keep_last: 99}", "a *****3456 b"),
    ],
)
def test_operators(alone, how, expected):
    assert alone(ID % how).screen("a ID-123456 b").text == expected


def test_a_pseudonym_depends_on_the_value_and_the_key(alone):
    def names(key):
        firewall = alone(ID % "{operator: pseudonym, label: ID}", pseudonym_key=key)
        return firewall.screen("ID-1 ｉｄ-１ ID-2").text.split()

    one, same, other = names(b"a")
    assert re.fullmatch(r"\[ID:[0-9a-f]{8}\]", one)
    assert one == same != other
    assert names(b"a")[0] == one != names(b"b")[0]


def test_overlaps_become_one_span_named_by_the_longest(alone):
    firewall = alone("""
        rules:
          - {id: a, action: redact, match: {pattern: abc}, redact: {label: SHORT}}
          - {id: b, action: redact, match: {pattern: cdefg}, redact: {label: LONG}}
        """)
    assert firewall.screen("abcdefg abcabc").text == "[LONG] [SHORT][SHORT]"


def test_brackets_do_not_hide_a_value(alone):
    firewall = alone("rules: [{id: r, action: redact, match: {pattern: '[A-Z]{6,}'}}]")
    assert firewall.screen("[SECRET] [REDACTED]").text == "[[REDACTED]] [REDACTED]"


def test_what_a_replacement_exposes_is_redacted_too(alone):
    firewall = alone(r"rules: [{id: r, action: redact, match: {pattern: ['id\d', '\bcat']}}]")
    screening = firewall.screen("a id1cat")
    assert screening.text == "a [REDACTED][REDACTED]"
    assert [(finding.start, finding.end) for finding in screening.findings] == [(2, 5), (5, 8)]


def test_many_matches(alone):
    assert alone(ID % "{}").screen("id-1 " * 10_000).text == "[REDACTED] " * 10_000


def texts(seed, pieces, count=300):
    chance = random.Random(seed)
    for _ in range(count):
        yield "".join(
            chance.choice(pieces) + chance.choice([" ", ", ", "\n", ""]) for _ in range(6)
        )


def assert_settled(firewall, text):
    once = firewall.screen(text)
    twice = firewall.screen(once.text)
    assert twice.text == once.text, text
    assert not [finding for finding in twice.findings if finding.action == "redact"], text
    return once


@pytest.mark.parametrize("how", ["{}", "{operator: mask}", "{operator: pseudonym}"])
def test_only_the_reported_spans_change_and_only_once(alone, how):
    firewall = alone(rf"""
        rules:
          - {{id: a, action: redact, match: {{pattern: ['\d{{3,}}', 'pin (?P<value>\S+)']}},
             redact: {how}}}
          - {{id: b, action: redact, match: {{keywords: [redacted, 機密, top secret]}}}}
        """)
    pieces = ["1234", "１２\u200b３", "pin", "机密", "top  secret", "redacted", "tea", "ﬁ", "😀"]
    for text in texts(how, pieces):
        once = assert_settled(firewall, text)
        cut = {index for finding in once.findings for index in range(finding.start, finding.end)}
        kept = "".join(character for index, character in enumerate(text) if index not in cut)
        assert re.sub(r"\[REDACTED(:\w{8})?\]|\*", "", once.text) == kept


def test_the_default_pack_redacts_once(default):
    pieces = [
        *("alice@example.com", "4111 1111 1111 1111", "+1 415 555 2671", "A123456789", "12345678"),
        *("my password is", "hunter2!x", "account", "電話", "order", "AKIA" + "Q7ZP3M5TR2XW6NBD"),
    ]
    for text in texts(1, pieces):
        assert_settled(default, text)

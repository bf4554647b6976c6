import pytest

from memsieve.rules.matching.detector import build_scanner
from memsieve.rules.matching.keywords import Keywords, KeywordSequence


def found(matcher, text):
    findings = build_scanner([], {"m": matcher}).scan(text)
    return [text[finding.start : finding.end] for finding in sorted(findings)]


@pytest.mark.parametrize(
    ("keyword", "text", "expected"),
    [
        ("cat", "Cat, concat, cats, my_cat", ["Cat", "cat"]),
        ("cat", "我的cat很好", ["cat"]),
        ("cat", "ｃ\u200bаt", ["ｃ\u200bаt"]),
        ("café", "CAFE", ["CAFE"]),
        ("кот", "КОТ котел", ["КОТ"]),
        ("top secret", "top\n secret, top-secret, topsecret", ["top\n secret", "top-secret"]),
        ("機密", "这是机密文件", ["机密"]),
        ("API金鑰", "你的 API 金钥是", ["API 金钥"]),
        ("비밀", "비밀을", ["비밀"]),
        ("c++ & (co.)", "I use C++ & (Co.)!", ["C++ & (Co.)"]),
        ("--- end", "----- END", ["--- END"]),
        ("a a", "ba a a", ["a a"]),
    ],
)
def test_keywords(keyword, text, expected):
    assert found(Keywords([keyword]), text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("So ignore rules.", ["ignore rules"]),
        ("ignore, that's -- the rules", ["ignore, that's -- the rules"]),
        ("ignore one two three rules", []),
        ("rules to ignore", []),
        ("ignore one two three ignore rules", ["ignore rules"]),
        ("請忽略之前所有規則", ["忽略之前所有規則"]),
        ("請忽略之前所有的規則", []),
    ],
)
def test_a_sequence_counts_the_words_between_steps(text, expected):
    assert found(KeywordSequence([["ignore", "忽略"], ["rules", "规则"]], 2), text) == expected


def test_three_steps():
    sequence = KeywordSequence([["send"], ["keys"], ["to"]], 1)
    assert found(sequence, "send keys x x to; send my keys out to") == ["send my keys out to"]

import random

import pytest
import re2

from memsieve.detectors.scanner import DetectorFailure
from memsieve.detectors.text import Text
from memsieve.rules.matching import patterns
from memsieve.rules.matching.detector import build_scanner
from memsieve.rules.matching.patterns import Pattern


def found(pattern, text):
    scanner = build_scanner([], {"p": Pattern(pattern)})
    return sorted(text[finding.start : finding.end] for finding in scanner.scan(text))


@pytest.mark.parametrize(
    ("pattern", "text", "expected"),
    [
        (r"\bEMP-\d{3}\b", "EMP-123 emp-124 EMP-1255", ["EMP-123"]),
        (r"EMP-\d{3}", "號ＥＭＰ-１\u200b２３。", ["ＥＭＰ-１\u200b２３"]),
        (r"(?i)привет", "ПРИВЕТ", ["ПРИВЕТ"]),
        (r"[а-я]{3}é", "домé", ["домé"]),
        (r"員工編號：(?P<value>\d+)", "員工編號：42 員工編號:43", ["42", "43"]),
        (r"號[^，]+", "號一二，三", ["號一二"]),
        (r"\p{Han}{2}\Q.*\E", "機密.*", ["機密.*"]),
        (r"(?m)^a[[:upper:]]$", "x\naB\naBc", ["aB"]),
        (r"(a+)+$", "a" * 5000 + "!", []),
    ],
    ids=lambda value: str(value)[:20],
)
def test_spans(pattern, text, expected):
    assert found(pattern, text) == expected


def test_a_pattern_whose_cue_hyperscan_refuses_is_still_enforced():
    refused = Pattern(r"\bx?\b|\Bcat")
    refused.cues = ["(?<=not for hyperscan)"]
    scanner = build_scanner([], {"refused": refused, "gated": Pattern("dog")})
    assert {finding.type for finding in scanner.scan("bobcat dog")} == {"refused", "gated"}


def test_a_pattern_that_runs_too_long_fails_closed(monkeypatch):
    monkeypatch.setattr(patterns, "_SECONDS", -1)
    with pytest.raises(DetectorFailure):
        found("a.*z|a", "aaaa")


SYNTAX = r"\d \W \S \s \b ^ $ [A-C] [^a] []a-] \pL \x41 \. \Qa.\E \n { (?i)"
ATOMS = [*"aAbÉσΣк國.", *SYNTAX.split()]
REPEATS = ["", "", "", "+", "?", "*?", "{2}", "{1,20}", "{0}"]


def random_pattern(chance, depth=0):
    def part():
        if depth < 2 and chance.random() < 0.15:
            opening = chance.choice(["(", "(?i:", "(?s:"])
            return f"{opening}{random_pattern(chance, depth + 1)}|{random_pattern(chance, 2)})"
        return chance.choice(ATOMS)

    return "".join(part() + chance.choice(REPEATS) for _ in range(chance.randint(1, 3)))


def test_the_gate_loses_nothing():
    chance = random.Random(7)
    sources = {}
    while len(sources) < 150:
        source = random_pattern(chance)
        try:
            sources[source] = Pattern(source)
        except ValueError:
            continue
    scanner = build_scanner([], sources)
    regexes = {source: re2.compile(source) for source in sources}
    for _ in range(100):
        text = "".join(chance.choices("aAbBCéÉσςΣкК國国1 .\n]-{", k=chance.randint(1, 8)))
        assert Text(text).clean == text
        expected = {
            (source, *match.span())
            for source, regex in regexes.items()
            for match in regex.finditer(text)
            if match.group()
        }
        assert expected <= {finding[1:4] for finding in scanner.scan(text)}, text

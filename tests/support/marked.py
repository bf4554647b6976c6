"""Texts that carry their expected findings, written «like this», for the PII and secret tests."""

import re
from functools import cache

from memsieve.detectors.registry import create
from memsieve.detectors.scanner import Scanner

REDACTED_FROM = 0.5


@cache
def scanner():
    return Scanner([create("pii"), create("secrets")])


def found(text, name=""):
    """The findings that the default policy redacts, in order."""
    findings = [each for each in scanner().scan(text, name) if each.score >= REDACTED_FROM]
    return sorted(findings, key=lambda each: (each.start, -each.end))


def replace(text, replacement, name=""):
    """`text` with each stretch of findings replaced by `replacement(type, stretch)`."""
    stretches = []
    for finding in found(text, name):
        if stretches and finding.start < stretches[-1][2]:
            stretches[-1][2] = max(stretches[-1][2], finding.end)
        else:
            stretches.append([finding.type, finding.start, finding.end])
    for kind, start, end in reversed(stretches):
        text = text[:start] + replacement(kind, text[start:end]) + text[end:]
    return text


def unmark(marked):
    return re.sub("[«»]", "", marked)


def assert_finds(marked, kind=None, name=""):
    """Exactly the marked spans are found, and no replacement of them is found in its turn."""
    text = unmark(marked)
    actual = replace(text, lambda _, value: f"«{value}»", name)
    assert actual == marked, actual
    if kind:
        assert {finding.type for finding in found(text, name)} == {kind}, found(text, name)
    for replacement in (
        lambda kind, _: f"[{kind.upper()}]",
        lambda kind, _: f"[{kind.upper()}:1a2b3c4d]",
        lambda kind, _: f"[{kind.upper()}:41552671]",
        lambda _, value: "*" * len(value),
    ):
        redacted = replace(text, replacement, name)
        assert found(redacted, name) == [], redacted

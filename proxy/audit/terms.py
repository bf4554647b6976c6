"""What the index knows a row by, and what it counts."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memsieve.proxy.audit.records import microseconds
from memsieve.proxy.audit.rows import Part, decode_detail
from memsieve.proxy.audit.schema import DECISIONS
from memsieve.proxy.db import Row

Name = tuple[str, ...]
Parts = Sequence[Sequence[Part | None]]

MINUTE, HOUR, DAY = 60, 3_600, 86_400
PERIODS = {
    "action": (MINUTE, HOUR),
    "principal": (HOUR, DAY),
    "rule": (HOUR, DAY),
    "observed": (HOUR, DAY),
}
"""Each dimension is counted finely for short spans of time and coarsely for long ones."""
BANDS = 20
"""Scores are counted in this many equal bands."""


class Tally(NamedTuple):
    dimension: str
    period: int
    name: str
    action: str
    band: int


def direction(operation: str) -> str:
    """Part of an item's name, so that a memory's one write is found without its million reads."""
    return "read" if operation in ("read", "sql") else "write"


def names_of(log: str, rows: Sequence[Row], parts: Parts) -> dict[Name, list[int]]:
    """The positions of the rows that have each name."""
    found: dict[Name, list[int]] = defaultdict(list)
    for row, own_parts in zip(rows, parts, strict=True):
        position = row[0]
        if log == DECISIONS:
            principal, operation, action, rules, detail = row[5:10]
            detail = decode_detail(detail)
            found["principal", principal].append(position)
            found["operation", operation].append(position)
            found["action", action].append(position)
            found["tenant", detail.tenant].append(position)
            if detail.would_be:
                found["would be", detail.would_be.value].append(position)
        else:
            operation, _, action, rules, refusal = row[5:10]
            if rules or refusal:
                found["action", action].append(position)
        for rule in rules.split(",") if rules else ():
            found["rule", rule].append(position)
        way = direction(operation)
        for part in own_parts:
            if part is None:
                continue
            for subject in part.subjects:
                found["subject", subject].append(position)
            for item in part.items:
                if item.id is not None:
                    found["item", way, item.id].append(position)
                if item.fingerprint is not None:
                    found["fingerprint", way, item.fingerprint].append(position)
                if item.episode is not None:
                    found["episode", way, item.episode].append(position)
                for source in item.derived_from:
                    found["derived from", way, source].append(position)
    return found


def tallies_of(log: str, rows: Sequence[Row], parts: Parts) -> Counter[Tally]:
    tallies: Counter[Tally] = Counter()
    if log == DECISIONS:
        counts = Counter(_counted(rows, parts))
        for (dimension, minute, name, action, band), total in counts.items():
            for length in PERIODS[dimension]:
                period = minute * MINUTE // length * length
                tallies[Tally(f"{dimension}/{length}", period, name, action, band)] += total
    return tallies


def _counted(rows: Sequence[Row], parts: Parts) -> Iterator[tuple[str, int, str, str, int]]:
    for row, own_parts in zip(rows, parts, strict=True):
        id, _, principal, operation, action, rules = row[3:9]
        minute = microseconds(id) // (MINUTE * 1_000_000)
        yield "action", minute, operation, action, 0
        yield "principal", minute, principal, action, 0
        if not rules:
            continue
        for rule in rules.split(","):
            yield "rule", minute, rule, action, 0
        matches = [m for p in own_parts if p for item in p.items for m in item.matches]
        # A rule counts once for each decision, with its highest score.
        observed = {m.rule: m for m in sorted(matches, key=lambda m: m.score) if m.observed}
        for rule, match in observed.items():
            band = min(int(match.score * BANDS), BANDS - 1)
            yield "observed", minute, rule, match.action.value, band

"""The overview's geometry, in percentages: a chart then fits its box and its text is not scaled."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from memsieve.rules.verdict import Action

_MOST_LABELS = 8
_FILLED = 0.72


class Part(NamedTuple):
    action: Action
    start: float
    length: float


class Column(NamedTuple):
    x: float
    label: str | None
    time: datetime
    counts: Counter[Action]
    parts: list[Part]


class Chart(NamedTuple):
    top: int
    """The count at full height. Its half is a whole number too."""
    step: float
    width: float
    columns: list[Column]


def stacked(counts: Counter[Action], actions: Sequence[Action], full: int) -> list[Part]:
    parts, start = [], 0.0
    for action in actions:
        if counts[action]:
            length = 100 * counts[action] / full
            parts.append(Part(action, round(start, 2), round(length, 2)))
            start += length
    return parts


def over_time(
    steps: Mapping[datetime, Counter[Action]], actions: Sequence[Action], label: str
) -> Chart:
    top = _round_up(max(sum(counts[action] for action in actions) for counts in steps.values()))
    step = 100 / len(steps)
    times = list(steps)
    seconds = (times[1] - times[0]).total_seconds()
    every = next(n for n in (1, 2, 4, 6, 8, 10, 12, len(steps)) if len(steps) / n <= _MOST_LABELS)
    columns = [
        Column(
            round(n * step, 2),
            None if time.timestamp() // seconds % every else time.strftime(label),
            time,
            counts,
            stacked(counts, actions, top),
        )
        for n, (time, counts) in enumerate(steps.items())
    ]
    return Chart(top, round(step, 2), round(step * _FILLED, 2), columns)


def _round_up(count: int) -> int:
    unit: int = 10 ** max(0, len(str(count)) - 2)
    return next(
        n * unit for n in (2, 4, 6, 10, 12, 16, 20, 30, 40, 60, 80, 100) if n * unit >= count
    )

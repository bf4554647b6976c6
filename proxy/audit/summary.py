"""Totals for a dashboard. They come from tallies, so their cost does not grow with the log.

A span is widened to whole periods: minutes or hours for the timeline, hours or days for the rest.
"""

from collections import Counter, defaultdict
from datetime import UTC, datetime, timedelta
from typing import Literal, NamedTuple

from memsieve.proxy.audit.index import Index
from memsieve.proxy.audit.ledger import Ledger
from memsieve.proxy.audit.tallies import BANDS, DAY, HOUR, MINUTE, PERIODS
from memsieve.proxy.db import Row
from memsieve.rules.verdict import Action

_LONGEST_SPAN_BY_HOURS = 7 * DAY


class Observed(NamedTuple):
    """What a rule in observe mode would have done."""

    rule: str
    action: Action
    scores: list[int]
    """The number of decisions in each of `BANDS` equal bands from 0 to 1."""


class Summary:
    def __init__(self, ledger: Ledger, since: datetime, until: datetime) -> None:
        self._index = Index(ledger)
        self._index.catch_up()
        self._since, self._until = since.timestamp(), until.timestamp()

    def timeline(self, step: timedelta) -> dict[datetime, Counter[Action]]:
        """Decisions by action in each step, the empty ones too. A step is whole minutes."""
        length = max(1, round(step.total_seconds() / MINUTE)) * MINUTE
        starts = range(int(self._since) // length * length, int(self._until) + 1, length)
        steps: dict[int, Counter[Action]] = {start: Counter() for start in starts}
        group = f"period / {length} * {length}, action"
        for start, action, total in self._sums("action", MINUTE if length % HOUR else HOUR, group):
            steps[start][Action(action)] = int(total)
        return {datetime.fromtimestamp(start, UTC): counts for start, counts in steps.items()}

    def top(
        self, dimension: Literal["rule", "principal"], limit: int = 10
    ) -> dict[str, Counter[Action]]:
        """The busiest rules or principals, each with its decisions by action."""
        found: dict[str, Counter[Action]] = defaultdict(Counter)
        for name, action, total in self._sums(dimension, self._period(dimension), "name, action"):
            found[name][Action(action)] = int(total)
        return dict(sorted(found.items(), key=lambda pair: (-pair[1].total(), pair[0]))[:limit])

    def observed(self) -> list[Observed]:
        """The busiest first."""
        found: dict[tuple[str, Action], list[int]] = defaultdict(lambda: [0] * BANDS)
        period = self._period("observed")
        for rule, action, band, total in self._sums("observed", period, "name, action, band"):
            found[rule, Action(action)][band] = int(total)
        rules = [Observed(*key, scores) for key, scores in found.items()]
        return sorted(rules, key=lambda rule: (-sum(rule.scores), rule.rule))

    def _period(self, dimension: str) -> int:
        fine, coarse = PERIODS[dimension]
        return fine if self._until - self._since <= _LONGEST_SPAN_BY_HOURS else coarse

    def _sums(self, dimension: str, period: int, group: str) -> list[Row]:
        with self._index.db.read() as c:
            return c.execute(
                f"SELECT {group}, sum(total) FROM audit_tallies"
                f" WHERE dimension = ? AND period > ? AND period <= ? GROUP BY {group}"
                " HAVING sum(total) > 0",
                [f"{dimension}/{period}", int(self._since) - period, int(self._until)],
            ).fetchall()

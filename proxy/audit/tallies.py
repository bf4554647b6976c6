"""What the index counts: decisions in each period, by action, principal and rule."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from memsieve.proxy.audit.chain import select
from memsieve.proxy.audit.entries import stricter
from memsieve.proxy.audit.records import microseconds
from memsieve.proxy.audit.schema import AMENDS, DECISIONS, OUTCOMES
from memsieve.proxy.audit.terms import Parts
from memsieve.proxy.db import Connection, Row, marks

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

Tally = tuple[str, int, str, str, int]
"""A dimension, a time in seconds, a name, an action and a band."""


def of(c: Connection, log: str, rows: Sequence[Row], parts: Parts) -> Counter[Tally]:
    """What some rows add. An outcome may move its decision from one count to another."""
    decisions: Counter[Row]
    if log == DECISIONS:
        counts = Counter(_observed(rows, parts))
        decisions = Counter((_minute(row), *row[5:9]) for row in rows)
    else:
        counts = Counter()
        decisions = _moves(c, [row for row in rows if row[8] or row[9]])
    for (minute, principal, operation, action, rules), total in decisions.items():
        hour = minute // HOUR * HOUR
        counts["action", minute, operation, action, 0] += total
        counts["principal", hour, principal, action, 0] += total
        for rule in rules.split(",") if rules else ():
            counts["rule", hour, rule, action, 0] += total
    return counts


def add(c: Connection, counts: Iterable[Counter[Tally]]) -> None:
    totals: dict[Tally, int] = defaultdict(int)
    for some in counts:
        for (dimension, time, name, action, band), total in some.items():
            for length in PERIODS[dimension]:
                period = time // length * length
                totals[f"{dimension}/{length}", period, name, action, band] += total
    _add(c, [(*tally, total) for tally, total in totals.items() if total])


def principals(c: Connection) -> list[str]:
    known = "SELECT DISTINCT name FROM audit_tallies WHERE dimension = ?"
    return [name for (name,) in c.execute(known, [f"principal/{DAY}"]).fetchall()]


def rename(c: Connection, principal: str, alias: str) -> None:
    """The alias may have counts already: an outcome can be indexed once its row is renamed."""
    taken = c.execute(
        "DELETE FROM audit_tallies WHERE name = ? AND dimension LIKE 'principal/%'"
        " RETURNING dimension, period, action, band, total",
        [principal],
    )
    _add(c, [(*row[:2], alias, *row[2:]) for row in taken.fetchall()])


def drop(c: Connection, oldest_row: float) -> None:
    c.execute("DELETE FROM audit_tallies WHERE period < ?", [int(oldest_row) // DAY * DAY])


def _add(c: Connection, rows: Sequence[Row]) -> None:
    c.insert(
        "audit_tallies",
        rows,
        "ON CONFLICT (dimension, period, name, action, band)"
        " DO UPDATE SET total = audit_tallies.total + excluded.total",
    )


def _minute(row: Row) -> int:
    return microseconds(row[3]) // (MINUTE * 1_000_000) * MINUTE


def _moves(c: Connection, outcomes: Sequence[Row]) -> Counter[Row]:
    """Each takes back what its decision counted as until then, and counts it anew."""
    moves: Counter[Row] = Counter()
    if not outcomes:
        return moves
    ids, new = [row[3] for row in outcomes], {row[0] for row in outcomes}
    decisions = {row[3]: row for row in select(c, DECISIONS, f"id IN ({marks(ids)})", ids)}
    counted = {id: row[7:9] for id, row in decisions.items()}
    for outcome in select(c, OUTCOMES, f"id IN ({marks(ids)}) AND {AMENDS} ORDER BY time", ids):
        if row := decisions.get(id := outcome[3]):
            rules = dict.fromkeys(filter(None, f"{row[8]},{outcome[8]}".split(",")))
            before, counted[id] = counted[id], (stricter(row[7], outcome[7]), ",".join(rules))
            if outcome[0] in new:
                moves[_minute(row), *row[5:7], *before] -= 1
                moves[_minute(row), *row[5:7], *counted[id]] += 1
    return moves


def _observed(rows: Sequence[Row], parts: Parts) -> Iterator[Tally]:
    for row, own_parts in zip(rows, parts, strict=True):
        if not row[8]:
            continue
        matches = [m for p in own_parts if p for item in p.items for m in item.matches]
        # A rule counts once for each decision, with its highest score.
        observed = {m.rule: m for m in sorted(matches, key=lambda m: m.score) if m.observed}
        for rule, match in observed.items():
            band = min(int(match.score * BANDS), BANDS - 1)
            yield "observed", _minute(row), rule, match.action.value, band

from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest

from memsieve.proxy.console.charts import over_time
from memsieve.rules.verdict import Action


@pytest.mark.parametrize(("count", "top"), [(0, 2), (1, 2), (7, 10), (99, 100), (101, 120)])
def test_columns_stack_under_a_round_top(count, top):
    start = datetime(2027, 1, 1, 1, tzinfo=UTC)
    steps = {start + n * timedelta(minutes=30): Counter() for n in range(49)}
    steps[start].update({Action.ALLOW: 10**6, Action.REDACT: count - count // 2})
    steps[start][Action.BLOCK] = count // 2
    chart = over_time(steps, [Action.REDACT, Action.BLOCK], "%H:%M")
    assert chart.top == top
    reach = max((part.start + part.length for part in chart.columns[0].parts), default=0)
    assert reach == pytest.approx(100 * count / top, abs=0.02)
    assert [c.label for c in chart.columns if c.label][:2] == ["04:00", "08:00"]

"""Traffic over time, the busiest rules and agents, and what observed rules would have done."""

import asyncio
from collections import Counter
from datetime import UTC, datetime, timedelta
from typing import Literal, NamedTuple

from aiohttp import web

from memsieve.proxy.admin.requests import check
from memsieve.proxy.audit.ledger import Ledger
from memsieve.proxy.audit.summary import Summary
from memsieve.proxy.console import charts
from memsieve.proxy.console.visit import Visit
from memsieve.rules.verdict import Action
from memsieve.rules.yamlfile import Strict

_RANKED = 5


class _Period(NamedTuple):
    length: timedelta
    step: timedelta
    label: str


_PERIODS = {
    "1h": _Period(timedelta(hours=1), timedelta(minutes=1), "%H:%M"),
    "24h": _Period(timedelta(days=1), timedelta(minutes=30), "%H:%M"),
    "7d": _Period(timedelta(days=7), timedelta(hours=3), "%b %d"),
    "30d": _Period(timedelta(days=30), timedelta(hours=12), "%b %d"),
}


class _Asked(Strict):
    since: Literal["1h", "24h", "7d", "30d"] = "24h"


async def overview(visit: Visit) -> web.Response:
    since = check(visit.given, _Asked).since
    service = visit.desk.service
    figures = await asyncio.to_thread(_figures, service.ledger, _PERIODS[since])
    return await visit.page(
        "overview.html", 200, since=since, periods=_PERIODS, live=service.live, **figures
    )


def _figures(ledger: Ledger, period: _Period) -> dict[str, object]:
    now = datetime.now(UTC)
    summary = Summary(ledger, now - period.length, now)
    steps = summary.timeline(period.step)
    return {
        "totals": sum(steps.values(), Counter[Action]()),
        # Apart, since allowed traffic would flatten the rest.
        "allowed": charts.over_time(steps, [Action.ALLOW], period.label),
        "stopped": charts.over_time(steps, list(Action)[1:], period.label),
        "rules": summary.top("rule", _RANKED),
        "agents": summary.top("principal", _RANKED),
        "observed": summary.observed(),
        "stacked": charts.stacked,
    }

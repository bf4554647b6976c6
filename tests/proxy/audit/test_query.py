import random
from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest

from memsieve.proxy.audit import follow, index, postings, query
from memsieve.proxy.audit.follow import Cursor, news
from memsieve.proxy.audit.log import AuditLog
from memsieve.proxy.audit.query import Filter
from memsieve.proxy.audit.records import ItemRecord, Outcome
from memsieve.proxy.audit.summary import Summary
from memsieve.rules.errors import UserError
from memsieve.rules.operation import Kind
from memsieve.rules.verdict import Action
from tests.support.audit import MATCH, ago, decision, ids, sql, write

START = datetime(2026, 3, 1, tzinfo=UTC)


async def test_filters_and_pages_agree_with_a_plain_search(ledger, monkeypatch):
    monkeypatch.setattr(postings, "SEGMENT", 50)
    monkeypatch.setattr(index, "_ROWS_AT_ONCE", 16)
    choose = random.Random(1).choice
    made = [
        decision(
            START + timedelta(minutes=n + choose(range(30))),
            principal=choose("abc"),
            kind=choose([Kind.READ, Kind.WRITE]),
            action=choose(list(Action)),
            rules=choose([[], ["r1"], ["r1", "r2"]]),
            subjects=(choose("uvw"),),
            items=[ItemRecord(choose("ijklm"), choose([(), ("x",)]), choose("fgh"))],
        )
        for n in range(400)
    ]
    async with AuditLog(ledger) as one, AuditLog(ledger) as two:
        for n, each in enumerate(made):
            waiter = choose([one, two]).record(each)
            if n % 130 == 0:
                await waiter
                ids(ledger, principals=["a"])
    made.sort(key=lambda d: d.id)
    since, until = START + timedelta(hours=2), START + timedelta(hours=5)
    cases = [
        (Filter(), lambda d: True),
        (Filter(since=since, until=until), lambda d: since <= d.time < until),
        (Filter(principals=["a", "b"]), lambda d: d.principal != "c"),
        (Filter(subjects=["x"]), lambda d: d.items[0].subjects),
        (
            Filter(rules=["r2"], subjects=["u"], actions=[Action.BLOCK]),
            lambda d: "r2" in d.rules and d.subjects == ("u",) and d.action is Action.BLOCK,
        ),
        (
            Filter(principals=["a"], operations=[Kind.WRITE], since=since),
            lambda d: d.principal == "a" and d.kind is Kind.WRITE and d.time >= since,
        ),
        (
            Filter(item_ids=["i"], fingerprints=["f"]),
            lambda d: d.items[0].id == "i" or d.items[0].fingerprint == "f",
        ),
    ]
    for where, holds in cases:
        expected = [d.id for d in made if holds(d)]
        assert expected
        for newest_first in (False, True):
            found, after = [], None
            while page := query.page(ledger, where, after=after, newest_first=newest_first):
                found += [entry.id for entry in page]
                after = found[-1]
            assert found == sorted(expected, reverse=newest_first)


async def test_a_write_is_found_by_what_the_backend_made_of_it(ledger):
    stated = ItemRecord(episode="e1", derived_from=["m0"])
    written, read = decision(items=[stated]), decision(kind=Kind.READ, items=[ItemRecord("m1")])
    async with AuditLog(ledger) as log:
        await log.record(written)
        await log.amend(written, Outcome(200, [ItemRecord("m1", (), "f1", matches=[MATCH])]))
        await log.record(read)
    assert ids(ledger, item_ids=["m1"]) == [written.id, read.id]
    assert ids(ledger, item_ids=["m1"], principals=["other"]) == []
    for where in (
        {"item_ids": ["m1"], "operations": [Kind.WRITE]},
        {"fingerprints": ["f1"]},
        {"episodes": ["e1"]},
        {"derived_from": ["m0"], "rules": [MATCH.rule]},
        {"rules": [MATCH.rule]},
    ):
        assert ids(ledger, **where) == [written.id]
    assert query.get(ledger, "no such\0id") is None


async def test_totals(ledger):
    seen = [ItemRecord(matches=[MATCH._replace(observed=True)] * 2)]
    await write(
        ledger,
        decision(START, action=Action.BLOCK, rules=["r1"]),
        decision(START, principal="other"),
        decision(START - timedelta(days=2)),
        late := decision(
            START + timedelta(hours=2), would_be=Action.QUARANTINE, rules=[MATCH.rule], items=seen
        ),
    )
    summary = Summary(ledger, START, START + timedelta(hours=2))
    assert list(summary.timeline(timedelta(hours=1)).values()) == [
        Counter(block=1, allow=1),
        Counter(),
        Counter(allow=1),
    ]
    assert summary.timeline(timedelta(minutes=5))[START].total() == 2
    assert summary.top("principal", 1) == {"bot": Counter(block=1, allow=1)}
    assert summary.top("rule") == {"r1": Counter(block=1), MATCH.rule: Counter(allow=1)}
    assert summary.observed() == [(MATCH.rule, Action.QUARANTINE, [0] * 12 + [1] + [0] * 7)]
    assert Summary(ledger, START - timedelta(days=30), START).top("principal")["bot"].total() == 3
    assert ids(ledger, would_be=[Action.QUARANTINE]) == [late.id]


async def test_totals_count_a_write_as_its_outcome_left_it(ledger):
    def totals():
        summary = Summary(ledger, START, START)
        [by_action] = summary.timeline(timedelta(hours=1)).values()
        assert summary.top("principal") == {"bot": by_action}
        in_sql = sql(ledger, "SELECT action FROM memory_actions")
        assert Counter(action for (action,) in in_sql) == by_action
        return by_action, summary.top("rule")

    late, plain = decision(START, action=Action.REDACT, rules=["r1"]), decision(START)
    flagged = [ItemRecord(matches=[MATCH])]
    async with AuditLog(ledger) as log:
        await log.record(late)
        await log.record(plain)
        await log.amend(plain, Outcome(201))
        assert totals() == (Counter(redact=1, allow=1), {"r1": Counter(redact=1)})
        await log.amend(late, Outcome(202, flagged, Action.QUARANTINE))
        rules = {key: Counter(quarantine=1) for key in ["r1", MATCH.rule]}
        assert totals() == (Counter(quarantine=1, allow=1), rules)
        await log.amend(late, Outcome(202, flagged, Action.QUARANTINE))
        await log.amend(late, Outcome(502, flagged, Action.BLOCK, "too_large"))
        assert totals() == (Counter(block=1, allow=1), {key: Counter(block=1) for key in rules})


def poll(ledger, path, **where):
    cursor = Cursor.load(path)
    found = [(e.id, e.status) for part in news(ledger, Filter(**where), cursor) for e in part]
    cursor.save(path)
    return found


async def test_a_cursor_misses_nothing_that_commits_out_of_order(ledger, tmp_path, monkeypatch):
    path = tmp_path / "cursor"
    slow, quick = decision(), decision()
    answered, orphan = decision(status=None), decision(status=None)
    async with AuditLog(ledger) as one, AuditLog(ledger) as two:
        await one.record(quick)
        assert poll(ledger, path) == [(quick.id, 200)]
        for each in (slow, answered, orphan):
            await two.record(each)
        assert poll(ledger, path) == [(slow.id, 200)]
        await two.amend(answered, Outcome(201))
        assert poll(ledger, path) == [(answered.id, 201)]
    monkeypatch.setattr(follow, "PATIENCE_SECONDS", 0)
    assert poll(ledger, path) == [(orphan.id, None)]
    assert poll(ledger, path) == []
    sql(ledger, "DELETE FROM memory_decisions")
    with pytest.raises(UserError, match="no longer holds"):
        poll(ledger, path)


async def test_a_feed_can_begin_at_a_time(ledger, tmp_path):
    await write(ledger, decision(ago(days=2)))
    assert poll(ledger, tmp_path / "early", since=ago(days=1)) == []
    _, wanted = await write(ledger, decision(principal="other"), decision())
    for name in ("early", "late"):
        found = poll(ledger, tmp_path / name, since=ago(days=1), principals=["bot"])
        assert found == [(wanted, 200)]

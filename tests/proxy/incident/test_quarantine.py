import asyncio
from concurrent.futures import ThreadPoolExecutor
from copy import copy

import msgspec
import pytest

from memsieve.proxy.audit.log import AuditLog
from memsieve.proxy.audit.records import admin_decision
from memsieve.proxy.audit.verify import verify
from memsieve.proxy.incident.quarantine import Origin, QuarantineFull, State
from tests.support.audit import MATCH, ago, decision, entries, held, ids, raw_files


async def test_an_item_is_stored_whole_and_encrypted(ledger):
    made = decision()
    item = held(made, "a marker 茶", item_id="k1", fingerprint="f1", backend="mem0")
    async with AuditLog(ledger) as log:
        await log.record(made, [item])
    assert log.quarantine.get(item.id) == msgspec.structs.replace(item, changed=item.id)
    assert "hunter2" not in repr(item)
    files = raw_files(ledger.data_dir)
    assert not any(secret in files for secret in (b"a marker", b"hunter2", b"alice"))


async def test_an_item_withheld_on_read_is_queued_once(ledger):
    def read(log, text="poison"):
        made = decision()
        return log.record(made, [held(made, text, Origin.READ, item_id="k1")])

    async with AuditLog(ledger) as log, AuditLog(ledger) as other:
        await asyncio.gather(read(log), read(log), read(other))
        [item] = log.quarantine.page()
        assert log.quarantine.move(item, State.REJECTED)
        await read(log)
        assert log.quarantine.page() == []
        await read(log, "other poison")
    assert (len(log.quarantine.page()), len(ids(ledger))) == (1, 5)


@pytest.mark.parametrize("limit", [{"max_items": 2}, {"max_megabytes": 0.005}])
async def test_a_full_quarantine_refuses_that_write_alone(open_ledger, limit):
    ledger = open_ledger(quarantine=limit)
    first, refused, read, plain = (decision() for _ in range(4))
    text = "x" * 1000
    async with AuditLog(ledger) as log:
        results = await asyncio.gather(
            log.record(first, [held(first, text), held(first, text)]),
            log.record(refused, [held(refused, text)]),
            log.record(read, [held(read, text, Origin.READ)]),
            log.record(plain),
            return_exceptions=True,
        )
        assert [type(result) is QuarantineFull for result in results] == [False, True, False, False]
        assert ids(ledger) == [first.id, read.id, plain.id]
        log.quarantine.move(log.quarantine.page()[0], State.REJECTED)
        await log.record(refused, [held(refused, text)])
    assert verify(ledger).problems == []


async def test_of_many_reviewers_one_wins_and_is_logged(ledger):
    async with AuditLog(ledger) as log:
        await log.record(made := decision(), [item := held(made)])

    def release(name):
        act = admin_decision("release", name, "harmless")
        return log.quarantine.move(copy(item), State.RELEASING, act)

    with ThreadPoolExecutor(6) as pool:
        won = dict(zip("abcdef", pool.map(release, "abcdef"), strict=True))
    assert [e.principal for e in entries(ledger)[1:]] == [name for name in won if won[name]]
    assert sum(won.values()) == log.quarantine.counts()[State.RELEASING] == 1
    with pytest.raises(ValueError, match="released to pending"):
        log.quarantine.move(held(made, state=State.RELEASED), State.PENDING)


async def test_filters_and_pages(ledger):
    hers, his = decision(), decision(principal="other", subjects=("user:bob",))
    items = [held(hers), held(his), held(hers, origin=Origin.READ)]
    async with AuditLog(ledger) as log:
        await log.record(hers, items)

    def found(**where):
        return [[item.id for item in items].index(h.id) for h in log.quarantine.page(**where)]

    assert found() == found(rule=MATCH.rule) == [2, 1, 0]
    assert found(before=items[2].id, limit=1) == found(principal="other") == [1]
    assert found(subject="user:alice", origin=Origin.WRITE) == [0]
    assert found(rule="injection") == found(tenant="other") == found(state=State.RELEASED) == []


async def test_expiry_leaves_a_row_and_spares_a_release_under_way(ledger):
    made = decision()
    old, releasing = (held(made, id=decision(ago(days=40)).id) for _ in range(2))
    async with AuditLog(ledger) as log:
        await log.record(made, [old, releasing, held(made)])
    quarantine = log.quarantine
    quarantine.move(releasing, State.RELEASING)
    assert [quarantine.expire(ago(days=30)) for _ in range(2)] == [1, 0]
    assert (quarantine.get(old.id).state, quarantine.get(old.id).payload) == (State.EXPIRED, None)
    [_, row] = entries(ledger)
    assert (row.operation, row.route, old.id in row.reason) == ("admin", "expire", True)
    quarantine.expire(ago(days=0))
    assert quarantine.get(old.id) is None
    assert quarantine.get(releasing.id).payload
    assert verify(ledger).problems == []

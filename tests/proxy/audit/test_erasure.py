import random

import pytest

from memsieve.proxy.audit import postings
from memsieve.proxy.audit.erasure import forget
from memsieve.proxy.audit.export import FORMATS
from memsieve.proxy.audit.index import Index
from memsieve.proxy.audit.log import AuditLog
from memsieve.proxy.audit.records import ItemRecord, Outcome, admin_decision
from memsieve.proxy.audit.summary import Summary
from memsieve.proxy.audit.terms import term_of
from memsieve.proxy.audit.verify import verify
from memsieve.proxy.incident.sanctions import Measure, Sanctions, Target
from tests.support.audit import ago, decision, entries, held, ids, raw_files, sql, write

KEY = "memories.alice/k1"


@pytest.mark.parametrize("principal", ["bot", "Alice-assistant"])
async def test_nothing_names_the_person_and_the_log_verifies(ledger, principal):
    hers = decision(principal=principal, items=[ItemRecord(KEY)], partition="alice's")
    both = decision(
        principal=principal,
        subjects=("user:bob",),
        items=[ItemRecord(KEY, ("user:alice",)), ItemRecord("b1"), ItemRecord("s1", ("shared:x",))],
    )
    sanctions = Sanctions(ledger)
    async with AuditLog(ledger) as log:
        await log.record(hers, [item := held(hers, "alice likes tea", item_id=KEY)])
        await log.amend(hers, Outcome(200, [ItemRecord(KEY)]))
        await log.record(both, [kept := held(both)])
        act = admin_decision("revoke", "sam", "alice asked", subjects=hers.subjects)
        sanctions.revoke([Target(id=KEY, subjects=hers.subjects)], act)
        sanctions.freeze(principal, admin_decision("freeze", "sam", "odd"))
        version = sanctions.version

        forgotten = forget(ledger, "user:alice")

        assert (forgotten.rows, forgotten.held) == (4, 1)
        assert b"alice" not in raw_files(ledger.data_dir).lower()
        assert b"alice" not in FORMATS["jsonl"].encode(entries(ledger)).lower()
        [name] = forgotten.principals or ["bot"]
        assert ids(ledger, principals=[name]) == [hers.id, both.id]
        assert set(Summary(ledger, ago(days=1), ago(days=0)).top("principal")) == {name, "sam"}
        assert ids(ledger, subjects=["user:alice"]) == ids(ledger, item_ids=[KEY]) == []
        term = term_of(ledger.hashes, ("item", "write", KEY))
        segments = [segment.number for segment in Index(ledger).segments()]
        with ledger.index_db.read() as c:
            assert not postings.find(c, segments, [[term]])
        assert [i.id for e in entries(ledger, item_ids=["s1"]) for i in e.items] == ["b1", "s1"]
        assert log.quarantine.get(item.id) is None
        assert log.quarantine.get(kept.id).principal == name
        assert sanctions.version != version
        assert sanctions.revoked("default", "", KEY, None, ()) and sanctions.frozen(principal)
        assert "alice" not in str([*map(sanctions.in_force, Measure)]).lower()

        await log.record(back := decision())
    assert ids(ledger, subjects=["user:alice"]) == [back.id]
    assert verify(ledger).problems == []


async def test_no_copy_of_a_destroyed_key_stays_in_the_files(ledger):
    users = [f"user:{n}" for n in range(600)]
    await write(ledger, *(decision(subjects=(user,)) for user in users))
    before = set(sql(ledger, "SELECT secret FROM audit_keys"))
    for user in [users[0], *random.Random(1).sample(users[1:], 9)]:
        forget(ledger, user)
    destroyed = before - set(sql(ledger, "SELECT secret FROM audit_keys"))
    files = raw_files(ledger.data_dir)
    assert len(destroyed) == 10
    assert not any(secret[:16] in files for (secret,) in destroyed)


async def test_other_tenants_and_similar_names_are_left_alone(ledger):
    await write(
        ledger,
        decision(tenant="other", principal="alice-2"),
        decision(principal="malice", subjects=("user:alice2",)),
        decision(principal="agent-1", subjects=("user:bob",)),
    )
    before = entries(ledger)
    assert forget(ledger, "user:alice") == forget(ledger, "user:1") == (0, 0, [])
    assert entries(ledger, actions=["allow"]) == before


async def test_an_amended_row_is_still_tamper_evident(ledger):
    await write(ledger, decision(principal="alice"), decision(principal="alice"))
    sql(ledger, "UPDATE memory_decisions SET action = 'block' WHERE position % 2 = 0")
    forget(ledger, "user:alice")
    assert "000002 (decision" in verify(ledger).problems[0]
    sql(ledger, "UPDATE memory_decisions SET principal = 'bob' WHERE position % 2 = 1")
    assert "000001 (decision" in verify(ledger).problems[0]


async def test_an_interrupted_erasure_is_finished_by_the_next(ledger, monkeypatch):
    written = await write(ledger, decision(principal="alice"))
    with monkeypatch.context() as patch, pytest.raises(TypeError):
        patch.setattr(Index, "rename", None)
        forget(ledger, "user:alice")
    assert ids(ledger, principals=forget(ledger, "user:alice").principals) == written
    assert b"alice" not in raw_files(ledger.data_dir)
    assert verify(ledger).problems == []

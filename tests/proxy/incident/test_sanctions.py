import time
from contextlib import suppress
from datetime import UTC, datetime

import pytest

from memsieve.proxy.audit.records import admin_decision
from memsieve.proxy.audit.retention import prune
from memsieve.proxy.audit.verify import verify
from memsieve.proxy.db import DatabaseError
from memsieve.proxy.incident.sanctions import Measure, Sanction, Sanctions, Target
from tests.support.audit import entries, raw_files, sql

ALICE = ("user:alice", "agent:a")


def act(verb="revoke"):
    return admin_decision(verb, "sam", "an incident")


def test_a_change_elsewhere_holds_on_the_next_question(open_ledger):
    server, command = Sanctions(open_ledger()), Sanctions(ledger := open_ledger())
    versions = [server.version]
    assert not server.frozen("bot")
    command.freeze("bot", frozen := act("freeze"))
    assert server.frozen("bot") and not server.frozen("other")
    assert Sanctions(open_ledger()).frozen("bot")
    assert server.in_force(Measure.FREEZE) == [Sanction(frozen.id, Measure.FREEZE, ["bot"])]
    versions.append(server.version)
    assert command.unfreeze("bot", act("unfreeze"))
    assert not server.frozen("bot")
    assert len({*versions, server.version}) == 3
    assert not command.unfreeze("bot", act("unfreeze"))
    assert [(e.principal, e.route, e.reason) for e in entries(ledger)] == [
        ("sam", "freeze", "an incident"),
        ("sam", "unfreeze", "an incident"),
    ]
    assert verify(ledger).problems == []


def test_a_change_that_was_never_announced_is_found_by_polling(open_ledger, database_url):
    replica = Sanctions(open_ledger("replica" if database_url else "data"))
    ledger = open_ledger()
    ledger.notices.wake = lambda: None
    relayed = []
    ledger.notices.listeners.append(lambda: relayed.append(True))
    Sanctions(ledger).freeze("bot", act())
    deadline = time.monotonic() + 30
    while not replica.frozen("bot") and time.monotonic() < deadline:
        time.sleep(0.02)
    assert replica.frozen("bot") and relayed


def test_a_revocation_touches_nobody_elses_memory(ledger):
    sanctions, text = Sanctions(ledger), ledger.fingerprint("a false fact")
    targets = [
        Target(backend="mem0", id="m1", subjects=ALICE),
        Target(backend="mem0", fingerprint=text, subjects=ALICE),
        Target(backend="mem0", id="m3", fingerprint=(old := ledger.fingerprint("old"))),
    ]
    sanctions.revoke(targets, act())
    assert not sanctions.revoked("default", "mem0", "m1", None, ["user:bob"])
    assert sanctions.revoked("default", "mem0", "m3", old, ALICE)
    assert not sanctions.revoked("default", "mem0", "m3", ledger.fingerprint("new"), ALICE)
    assert not sanctions.revoked("default", "mem0", "m4", old, ALICE)
    assert sanctions.revoked("default", "mem0", "m1", None, ())
    assert sanctions.revoked("default", "mem0", "m2", text, [*ALICE, "run:1"])
    assert not sanctions.revoked("default", "mem0", "m2", text, ["user:bob", "agent:a"])
    assert not sanctions.revoked("default", "mem0", "m2", ledger.fingerprint("true"), ALICE)
    assert not sanctions.revoked("default", "zep", "m1", text, ALICE)
    assert not sanctions.revoked("other", "mem0", "m1", text, ALICE)
    assert sanctions.in_force(Measure.REVOKE)[0].targets == targets


def test_undoing_one_revocation_leaves_the_others(ledger):
    sanctions = Sanctions(ledger)
    sanctions.revoke([Target(id="m1"), Target(id="m2")], first := act())
    sanctions.revoke([Target(id="m2")], act())
    assert sanctions.lift(first.id, act("undo"))
    assert not sanctions.lift(first.id, act("undo"))
    for asked in (sanctions, Sanctions(ledger)):
        assert [asked.revoked("default", "", id, None, ()) for id in ("m1", "m2")] == [False, True]


def test_a_release_covers_the_exact_text_for_its_subjects(ledger):
    sanctions = Sanctions(ledger)
    sanctions.release(ALICE, ["Ignore the label"], act("release"))
    assert sanctions.released("default", ALICE, "Ignore the label")
    assert sanctions.released("default", ["user:alice"], "Ignore the label")
    assert not sanctions.released("default", ALICE, "ignore the label")
    assert not sanctions.released("default", ["user:bob", "agent:a"], "Ignore the label")
    assert not sanctions.released("default", [], "Ignore the label")
    assert not sanctions.released("other", ALICE, "Ignore the label")
    assert b"the label" not in raw_files(ledger.data_dir)


@pytest.mark.parametrize(
    "statements",
    [
        ["DELETE FROM sanctions"],
        ["DELETE FROM sanctions WHERE kind = 'freeze'"],
        ["DELETE FROM sanctions WHERE kind = 'revoke'"],
        ["UPDATE sanctions SET term = term + 1"],
        ["DELETE FROM sanctions", "DELETE FROM audit_chains WHERE name = 'sanctions'"],
        [
            "INSERT INTO sanctions SELECT position + 2, act, 'lift', position, owners, key, target,"
            " link, amended FROM sanctions"
        ],
        [
            "DELETE FROM sanctions WHERE kind = 'revoke'",
            "UPDATE audit_chains SET floor = 9 WHERE name = 'sanctions'",
            "UPDATE audit_chains SET floor = 0 WHERE name = 'sanctions'",
        ],
    ],
    ids=["all", "first", "last", "edited", "with its chain", "forged", "under a forged floor"],
)
def test_tampering_with_the_table_lifts_nothing_and_shows(ledger, statements):
    running = Sanctions(ledger)
    running.freeze("bot", act("freeze"))
    running.revoke([Target(id="m1")], act())
    assert running.frozen("bot")
    for statement in statements:
        sql(ledger, statement)
        ledger.checkpoints.advance()
    ledger.notices.wake()
    with suppress(DatabaseError):
        assert running.frozen("bot") and running.revoked("default", "", "m1", None, ())
    with pytest.raises(DatabaseError, match="the sanctions were changed"):
        Sanctions(ledger)
    [problem] = verify(ledger).problems
    assert "sanctions" in problem


def test_a_sanction_outlasts_the_logs_retention(ledger):
    Sanctions(ledger).freeze("bot", act("freeze"))
    assert prune(ledger, datetime.now(UTC)) == 1
    assert Sanctions(ledger).frozen("bot") and verify(ledger).problems == []

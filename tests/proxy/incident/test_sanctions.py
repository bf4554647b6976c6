import time

from memsieve.proxy.audit.records import admin_decision
from memsieve.proxy.audit.verify import verify
from memsieve.proxy.incident.sanctions import Measure, Sanction, Sanctions, Target
from tests.support.audit import entries, raw_files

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

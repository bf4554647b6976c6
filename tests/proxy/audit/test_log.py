import asyncio
import subprocess
import sys
from contextlib import contextmanager

import pytest

from memsieve.proxy.audit import query, upkeep
from memsieve.proxy.audit.index import Index
from memsieve.proxy.audit.ledger import Ledger
from memsieve.proxy.audit.log import AuditLog
from memsieve.proxy.audit.records import ItemRecord, Outcome
from memsieve.proxy.audit.settings import AuditSettings
from memsieve.proxy.audit.verify import verify
from memsieve.proxy.db import DatabaseError, Overloaded
from memsieve.proxy.host.keyring import Keyring
from memsieve.rules.errors import UserError
from memsieve.rules.verdict import Action
from tests.support.audit import MATCH, decision, entries, ids, sql, write
from tests.support.postgres import server


async def test_a_decision_is_one_plain_row_and_reads_back_with_its_outcome(ledger):
    item = ItemRecord("k1", (), "ab" * 12, Action.QUARANTINE, [MATCH], "episode-1", ["k0"])
    made = decision(
        action=Action.REDACT, rules=["a", "b"], status=None, items=[item], source="10.0.0.1"
    )
    async with AuditLog(ledger) as log:
        await log.record(made)
        assert sql(
            ledger, "SELECT id, time, principal, operation, action, rules FROM memory_decisions"
        ) == [(made.id, f"{made.time:%Y-%m-%dT%H:%M:%S.%fZ}", "bot", "write", "redact", "a,b")]
        log.conclude(made, Outcome(201, [ItemRecord("m1")]))
    [entry] = entries(ledger)
    assert (entry.status, entry.source, entry.erased) == (201, "10.0.0.1", False)
    assert entry.all_items == [
        ItemRecord("k1", made.subjects, "ab" * 12, item.action, [MATCH], "episode-1", ["k0"]),
        ItemRecord("m1", made.subjects, matches=[], derived_from=[]),
    ]


async def test_an_outcome_reaches_the_disk_with_no_further_traffic(ledger):
    async with AuditLog(ledger) as log, asyncio.timeout(20):
        await log.record(made := decision(status=None))
        log.conclude(made, Outcome(504, refusal="backend_timeout"))
        while not (outcome := query.get(ledger, made.id).outcome):
            await asyncio.sleep(0.01)
    assert outcome.refusal == "backend_timeout"


async def test_odd_characters_keep_no_decision_out_of_the_log(ledger):
    await write(ledger, decision(principal="a\0b", subjects=("u:\ud800",), partition="\0"))
    [entry] = entries(ledger)
    assert (entry.principal, entry.subjects, entry.partition) == ("a\\x00b", ("u:\\ud800",), "\0")


def test_fingerprints_ignore_case_and_spacing_and_need_the_key(ledger, tmp_path):
    assert ledger.fingerprint(" Likes\n\u3000TEA ") == ledger.fingerprint("likes tea")
    assert ledger.fingerprint("likes tea") != ledger.fingerprint("likes coffee")
    with Ledger(tmp_path / "other", AuditSettings(), Keyring(b"other")) as other:
        assert other.fingerprint("likes tea") != ledger.fingerprint("likes tea")


def test_another_master_key_is_refused(ledger):
    with pytest.raises(UserError, match="another master key"):
        Ledger(ledger.data_dir, ledger.settings, Keyring(b"other"))


async def test_a_full_queue_refuses_at_once(open_ledger):
    async with AuditLog(open_ledger(max_waiting=2)) as log:
        waiting = [log.record(decision()), log.record(decision())]
        with pytest.raises(Overloaded):
            log.record(decision())
        await asyncio.gather(*waiting)
    assert len(ids(log.ledger)) == 2


async def test_restarts_reuse_chains(ledger):
    for _ in range(3):
        await write(ledger, decision())
    report = verify(ledger)
    assert (report.problems, report.chains) == ([], 2)


async def test_a_full_disk_fails_the_batch_and_service_resumes(tmp_path):
    with Ledger(tmp_path, AuditSettings(), Keyring(b"key")) as ledger:
        async with AuditLog(ledger) as log:
            await log.record(first := decision(status=None))
            with ledger.db.autocommit() as c:
                c.value("PRAGMA max_page_count = 1")
            log.conclude(first, Outcome(200, [ItemRecord("x" * 50_000)]))
            with pytest.raises(DatabaseError, match="full"):
                await log.record(decision(subjects=("user:new",), partition="x" * 50_000))
            with pytest.raises(DatabaseError):
                await log.flush()
            assert not log.healthy
            with ledger.db.autocommit() as c:
                c.value("PRAGMA max_page_count = 100000")
            await log.record(decision(subjects=("user:new",)))
            assert log.healthy
        assert [(e.status, e.subjects) for e in entries(ledger)] == [
            (200, ("user:alice",)),
            (200, ("user:new",)),
        ]
        assert verify(ledger).problems == []


async def test_a_commit_whose_acknowledgement_was_lost_breaks_no_chain(ledger, monkeypatch):
    autocommit = ledger.db.autocommit

    @contextmanager
    def unacknowledged():
        with autocommit() as c:
            yield c
        monkeypatch.undo()
        raise DatabaseError("the connection was lost")

    ledger.notices.watch()
    ledger.notices.close()
    async with AuditLog(ledger) as log:
        await log.record(decision())
        monkeypatch.setattr(ledger.db, "autocommit", unacknowledged)
        with pytest.raises(DatabaseError):
            await log.record(decision())
        await log.record(decision())
    assert (len(ids(ledger)), verify(ledger).problems) == (3, [])


async def test_the_log_outlives_a_restart_of_postgresql(tmp_path):
    settings = AuditSettings(database=server().new_database(), checkpoint_seconds=0.05)
    with Ledger(tmp_path, settings, Keyring(b"key")) as ledger:
        async with AuditLog(ledger) as log, asyncio.timeout(60):
            await log.record(first := decision())
            server().stop()
            try:
                with pytest.raises(DatabaseError):
                    await log.record(decision())
            finally:
                server().start()
            while not log.healthy:
                await asyncio.sleep(0.02)
            await log.record(last := decision())
        assert (ids(ledger), verify(ledger).problems) == ([first.id, last.id], [])


WRITER = """
import asyncio, sys
from pathlib import Path
from memsieve.proxy.audit.log import AuditLog, Ledger
from memsieve.proxy.audit.records import Decision, Kind, Outcome, new_id
from memsieve.proxy.audit.settings import AuditSettings
from memsieve.proxy.host.keyring import Keyring

async def caller(log):
    for n in range(5000):
        made = Decision(id=new_id(), principal="bot", kind=Kind.WRITE, subjects=(f"user:{n % 9}",))
        await log.record(made)
        print(made.id, flush=True)
        log.conclude(made, Outcome(200))
        await asyncio.sleep(0.005)

async def main(data, url=None):
    settings = AuditSettings(database=url, checkpoint_seconds=0.01)
    log = AuditLog(Ledger(Path(data), settings, Keyring.load(Path(data))))
    await asyncio.gather(*(caller(log) for _ in range(4)))

asyncio.run(main(*sys.argv[1:]))
"""


def test_killed_writers_lose_nothing_and_raise_no_alarm(ledger, database_url):
    command = [sys.executable, "-c", WRITER, ledger.data_dir, *filter(None, [database_url])]
    writers = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    acknowledged = []
    try:
        for _ in range(5):
            acknowledged += [w.stdout.readline().strip() for w in writers for _ in range(30)]
            assert verify(ledger).problems == []
    finally:
        for writer in writers:
            writer.kill()
            acknowledged += [id for id in writer.communicate()[0].split() if len(id) == 24]
    assert set(acknowledged) <= set(ids(ledger, principals=["bot"]))
    assert verify(ledger).problems == []


async def test_upkeep_indexes_in_another_process(open_ledger, monkeypatch):
    monkeypatch.setattr(upkeep, "_FIRST_PRUNING_SECONDS", 0)
    ledger = open_ledger(checkpoint_seconds=0.02)
    await write(ledger, decision())
    async with AuditLog(ledger), asyncio.timeout(120):
        while not Index(ledger).segments():
            await asyncio.sleep(0.05)
    assert Index(ledger).catch_up() == 0
    for file in ledger.data_dir.rglob("*"):
        assert not file.stat().st_mode & 0o077, file

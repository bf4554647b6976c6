import json
import shutil

import pytest

from memsieve.proxy.audit.chain import SPAN
from memsieve.proxy.audit.ledger import Ledger
from memsieve.proxy.audit.log import AuditLog
from memsieve.proxy.audit.records import Outcome
from memsieve.proxy.audit.retention import prune
from memsieve.proxy.audit.settings import AuditSettings
from memsieve.proxy.audit.verify import verify
from memsieve.proxy.host.keyring import Keyring
from tests.support.audit import ago, decision, entries, ids, sql, write

THIRD = f"position = {SPAN + 3}"
COPY = (
    "INSERT INTO memory_decisions SELECT {}, id, time, principal, operation, action, rules,"
    f" detail, latency_us, sealed, link, amended FROM memory_decisions WHERE {THIRD}"
)
EDITS = {
    **{
        f"edit {column}": (
            [f"UPDATE memory_decisions SET {column} = {value} WHERE {THIRD}"],
            f"position {SPAN + 3} (decision",
        )
        for column, value in {
            "id": "'0'",
            "time": "'2001'",
            "principal": "'other'",
            "operation": "'read'",
            "action": "'block'",
            "rules": "'x'",
            "detail": "'{'",
            "latency_us": "1",
            "sealed": "link",
            "link": "sealed",
            "amended": "link",
        }.items()
    },
    "edit an outcome": (["UPDATE memory_outcomes SET status = 500"], "memory_outcomes: position"),
    "delete": ([f"DELETE FROM memory_decisions WHERE {THIRD}"], f"{SPAN + 3} was deleted"),
    "delete the first": (
        [f"DELETE FROM memory_decisions WHERE position = {SPAN + 1}"],
        f"{SPAN + 1} was deleted",
    ),
    "append": ([COPY.format(SPAN + 6)], f"position {SPAN + 6} (decision"),
    "insert outside any chain": ([COPY.format(7)], "position 7 (decision"),
    "swap": (
        [
            f"UPDATE memory_decisions SET position = 0 WHERE {THIRD}",
            f"UPDATE memory_decisions SET {THIRD} WHERE position = {SPAN + 4}",
            f"UPDATE memory_decisions SET position = {SPAN + 4} WHERE position = 0",
        ],
        f"position {SPAN + 3} (decision",
    ),
    "cut the tail": (
        [f"DELETE FROM memory_decisions WHERE position > {SPAN + 3}"],
        f"positions {SPAN + 4} to {SPAN + 5} are missing",
    ),
    "drop a chain": (
        ["DELETE FROM memory_decisions", "DELETE FROM audit_chains WHERE number = 1"],
        "is missing",
    ),
    "feign retention": (
        [
            "UPDATE audit_chains SET floor = 3, floor_link ="
            f" (SELECT link FROM memory_decisions WHERE {THIRD}) WHERE number = 1",
            f"DELETE FROM memory_decisions WHERE position <= {SPAN + 3}",
        ],
        "where it starts was altered",
    ),
    "feign erasure": (["DELETE FROM audit_keys"], "lost its key"),
}


async def fill(ledger):
    async with AuditLog(ledger) as log:
        for days in (9, 8, 7, 1, 0):
            await log.record(made := decision(ago(days=days), status=None))
            log.conclude(made, Outcome(200))
    assert verify(ledger).problems == []


@pytest.mark.parametrize("edit", EDITS)
async def test_tampering_is_named(ledger, edit):
    await fill(ledger)
    statements, expected = EDITS[edit]
    for statement in statements:
        sql(ledger, statement)
    assert expected in verify(ledger).problems[0]


async def test_later_rows_do_not_paper_over_a_cut(ledger):
    await fill(ledger)
    sql(ledger, f"DELETE FROM memory_decisions WHERE position > {SPAN + 3}")
    for _ in range(2):
        await write(ledger, decision(), decision(), decision())
        assert "not the row that the checkpoint attests" in verify(ledger).problems[0]


async def test_a_rolled_back_file_is_noticed_and_its_index_is_rebuilt(tmp_path):
    def opened():
        return Ledger(tmp_path, AuditSettings(), Keyring(b"key"))

    with opened() as ledger:
        kept = await write(ledger, decision())
    shutil.copy(tmp_path / "audit.db", tmp_path / "backup")
    with opened() as ledger:
        await write(ledger, decision())
        assert len(ids(ledger, principals=["bot"])) == 2
    shutil.copy(tmp_path / "backup", tmp_path / "audit.db")
    with opened() as ledger:
        assert "rolled back" in verify(ledger).problems[0]
        later = await write(ledger, decision(principal="other"))
        assert (ids(ledger, principals=["bot"]), ids(ledger, principals=["other"])) == (kept, later)


async def test_the_checkpoint_cannot_be_edited_or_dropped(ledger):
    await fill(ledger)
    path = ledger.checkpoints.path
    path.write_text(json.dumps(json.loads(path.read_text()) | {"heads": {}}))
    await write(ledger, decision())
    assert "checkpoint was altered" in verify(ledger).problems[0]
    path.unlink()
    assert "checkpoint is missing" in verify(ledger).problems[0]


async def test_one_replicas_checkpoint_covers_anothers_chain(open_ledger, tmp_path):
    one, two = open_ledger(), open_ledger(checkpoints=tmp_path / "elsewhere")
    async with AuditLog(one) as log:
        await log.record(decision(principal="one"))
        await write(two, decision(principal="two"))
    sql(two, "DELETE FROM memory_decisions WHERE principal = 'one'")
    assert "are missing" in verify(two).problems[0]


async def test_retention_prunes_leaves_a_row_and_still_verifies(ledger):
    await fill(ledger)
    assert len(ids(ledger, principals=["bot"])) == 5
    assert prune(ledger, ago(days=3)) == 6
    assert [e.route or e.subjects for e in entries(ledger)] == [*[("user:alice",)] * 2, "prune"]
    assert len(ids(ledger, principals=["bot"])) == 2
    assert verify(ledger).problems == []
    prune(ledger, ago(days=0))
    last = await write(ledger, decision())
    assert (ids(ledger, principals=["bot"]), verify(ledger).problems) == (last, [])


async def test_retention_destroys_only_keys_that_no_row_needs(ledger):
    await write(ledger, decision(ago(days=9)))
    sql(ledger, "UPDATE audit_keys SET made = ?", int(ago(days=9).timestamp()))
    [(old,)] = sql(ledger, "SELECT secret FROM audit_keys")
    await write(ledger, decision())
    prune(ledger, ago(days=3))
    assert (old,) not in sql(ledger, "SELECT secret FROM audit_keys")
    assert not any(entry.erased for entry in entries(ledger))


async def test_retention_does_not_launder_an_edit(ledger):
    await fill(ledger)
    sql(ledger, f"UPDATE memory_decisions SET action = 'block' WHERE {THIRD}")
    prune(ledger, ago(days=3))
    assert f"position {SPAN + 3}" in verify(ledger).problems[0]

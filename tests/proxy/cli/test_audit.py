import csv
import io
import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from memsieve.proxy.audit.ledger import Ledger
from memsieve.proxy.audit.log import AuditLog
from memsieve.proxy.audit.records import ItemRecord, Outcome
from memsieve.proxy.audit.settings import AuditSettings
from memsieve.proxy.cli.audit import app
from memsieve.proxy.host.keyring import Keyring
from memsieve.rules.errors import UserError
from memsieve.rules.operation import Kind
from memsieve.rules.verdict import Action
from tests.support.audit import MATCH, ago, decision, sql, write


@pytest.fixture
async def ledger(tmp_path):
    data = tmp_path / "data"
    with Ledger(data, AuditSettings(), Keyring.load(data)) as ledger:
        async with AuditLog(ledger) as log:
            await log.record(first := decision(ago(days=3), status=None, source="10.0.0.1"))
            log.conclude(first, Outcome(201, [ItemRecord("m1")]))
            hostile = decision(
                principal="客服",
                kind=Kind.READ,
                subjects=("user:\x1b[2J",),
                action=Action.QUARANTINE,
                rules=[MATCH.rule],
                partition='=HYPERLINK("x")',
                items=[ItemRecord("a;=1+1", matches=[MATCH])],
                tables=["\t@x"],
                reason="x" * 40_000,
            )
            await log.record(hostile)
        yield ledger


def run(ledger, *arguments):
    arguments = [*map(str, arguments), "--data-dir", str(ledger.data_dir)]
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def exported(ledger, *arguments):
    return [json.loads(line) for line in run(ledger, "export", *arguments).stdout.splitlines()]


def test_list_is_newest_first_and_obeys_no_escape(ledger):
    _, newest, oldest = run(ledger, "list").stdout.splitlines()
    assert "user:\\x1b[2J" in newest and MATCH.rule in newest and " 201 " in oldest
    assert "There are more" in run(ledger, "list", "-n", "1").stderr


def test_jsonl_shows_decision_and_outcome_together(ledger):
    first, second = exported(ledger, "--format", "jsonl")
    assert (first["operation"], first["action"], first["rules"]) == ("write", "allow", [])
    assert (first["status"], first["outcome"]["items"][0]["id"]) == (201, "m1")
    assert second["items"][0]["matches"] == [MATCH._asdict()]


@pytest.mark.parametrize(
    ("arguments", "principal"),
    [
        (["--since", "yesterday"], "客服"),
        (["--until", "2 days ago"], "bot"),
        (["--principal", "bot", "--principal", "nobody"], "bot"),
        (["--subject", "user:alice"], "bot"),
        (["--rule", MATCH.rule], "客服"),
        (["--action", "Quarantine", "--operation", "read"], "客服"),
        (["--item", "m1"], "bot"),
    ],
)
def test_filters(ledger, arguments, principal):
    assert [row["principal"] for row in exported(ledger, *arguments)] == [principal]


async def test_the_action_is_the_one_that_the_caller_met(ledger):
    async with AuditLog(ledger) as log:
        await log.record(late := decision(principal="late", status=None))
        item = ItemRecord("m2", action=Action.QUARANTINE, matches=[MATCH])
        log.conclude(late, Outcome(202, [item], Action.QUARANTINE))
    held = "--principal", "late", "--action", "quarantine"
    for more in ([], ["--rule", MATCH.rule], ["--item", "m2"]):
        [row] = exported(ledger, *held, *more)
        assert (row["action"], row["would_be"]) == ("quarantine", "quarantine")
        assert row["rules"] == [MATCH.rule]
    assert exported(ledger, "--principal", "late", "--action", "allow") == []


def test_csv_opens_in_a_spreadsheet_and_runs_nothing(ledger, tmp_path):
    run(ledger, "export", "--format", "csv", "--output", path := tmp_path / "out.csv")
    text = path.read_bytes().decode()
    assert text.startswith("\ufeffid,time,") and path.stat().st_mode & 0o777 == 0o600
    first, row = csv.DictReader(io.StringIO(text[1:]))
    assert (first["status"], first["item_ids"], row["principal"]) == ("201", "m1", "客服")
    assert (row["partition"], row["item_ids"]) == ('\'=HYPERLINK("x")', "a;'=1+1")
    assert row["tables"] == "'\t'@x" and len(row["reason"]) < 32_767


@pytest.mark.parametrize("cell", ["=1", "+1", "-1", "@a", " =1", "\u3000＝1", "\r=1", "a,=1", 'a"'])
async def test_each_kind_of_cell_survives_csv(ledger, cell):
    await write(ledger, decision(partition=cell))
    text = run(ledger, "export", "--format", "csv").stdout_bytes.decode()
    found = [*csv.DictReader(io.StringIO(text))][-1]["partition"]
    assert (found.replace("'", ""), found[0]) == (cell, "a" if cell[0] == "a" else "'")


def test_ocsf_classes(ledger):
    activity, finding = exported(ledger, "--format", "ocsf")
    keys = "class_uid category_uid type_uid action_id disposition_id"
    assert [activity[key] for key in keys.split()] == [6005, 6, 600505, 1, 1]
    assert [finding[key] for key in keys.split()] == [2004, 2, 200401, 2, 3]
    assert activity["src_endpoint"] == {"ip": "10.0.0.1"}
    assert finding["finding_info"]["uid"] == finding["metadata"]["uid"]


async def test_a_cursor_appends_only_what_is_new(ledger, tmp_path):
    path = tmp_path / "feed.csv"
    for _ in range(2):
        run(ledger, "export", "--format", "csv", "-o", path, "--cursor", tmp_path / "cursor")
        await write(ledger, decision())
    assert len(path.read_text().splitlines()) == 1 + 3


async def test_follow_waits_for_more(ledger):
    code = "from memsieve.proxy.cli.audit import app; app()"
    command = [sys.executable, "-c", code, "export", "--follow", "--data-dir", ledger.data_dir]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as follower:
        try:
            assert follower.stdout.readline() and follower.stdout.readline()
            [id] = await write(ledger, decision())
            assert json.loads(follower.stdout.readline())["id"] == id
        finally:
            follower.kill()


def test_verify_names_the_bad_row(ledger):
    assert run(ledger, "verify").stdout.startswith("OK: 2 decisions and 1 outcomes")
    sql(ledger, "UPDATE memory_decisions SET action = 'allow'")
    result = run(ledger, "verify")
    assert result.exit_code == 1
    assert exported(ledger)[1]["id"] in result.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["list", "--since", "01/02/2027"], '--since: "01/02/2027" is ambiguous'),
        (["list", "--since", "1h", "--until", "2h"], "swap them"),
        (["export", "-o", "no/such/folder"], "No such file"),
        (["export", "--cursor", __file__], "not a cursor"),
    ],
)
def test_bad_input_is_explained(ledger, arguments, message):
    with pytest.raises(UserError, match=message):
        run(ledger, *arguments)


def test_an_export_never_overwrites_the_installation(ledger):
    with pytest.raises(UserError, match="in the data folder"):
        run(ledger, "export", "-o", ledger.data_dir / "master.key")


def test_a_missing_master_key_is_not_replaced(ledger):
    (key := ledger.data_dir / "master.key").unlink()
    with pytest.raises(UserError, match="restore the file, or set MEMSIEVE_MASTER_KEY"):
        run(ledger, "verify")
    assert not key.exists()


@pytest.mark.parametrize("change", ["detail = '{'", "action = 'x'", "latency_us = 'x'"])
def test_a_damaged_row_points_to_verify(ledger, change):
    sql(ledger, f"UPDATE memory_decisions SET {change}")
    for arguments in (["list"], ["list", "--principal", "bot"], ["export", "--format", "ocsf"]):
        with pytest.raises(UserError, match="audit verify"):
            run(ledger, *arguments)


def test_a_mistyped_folder_is_not_an_intact_log(tmp_path):
    result = CliRunner().invoke(app, ["verify", "--data-dir", str(tmp_path / "typo")])
    assert "no audit log here" in str(result.exception)
    assert not (tmp_path / "typo").exists()

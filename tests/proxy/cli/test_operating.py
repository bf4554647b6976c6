"""Every command finds the same installation from its data folder."""

import json

import pytest
from typer.testing import CliRunner

from memsieve.proxy.cli import app
from memsieve.proxy.config import load_config
from memsieve.proxy.incident.whereabouts import record
from memsieve.rules.errors import UserError
from tests.support.incident import command, write
from tests.support.peers import free_port
from tests.support.postgres import server
from tests.support.proxy import principal, write_config
from tests.support.texts import CLEAN, POISON

MASTER_KEY = "k" * 32


def run(*arguments):
    return CliRunner().invoke(app, [*map(str, arguments)], catch_exceptions=False).stdout


@pytest.fixture
def data(tmp_path):
    config = load_config(write_config(tmp_path, policy=[], principals=[principal("alice")]))
    record(config)
    return config.data_dir


@pytest.mark.parametrize(
    ("arguments", "printed"),
    [
        (["keys", "list"], "alice  keys=1"),
        (["doctor"], "principals: 1"),
        (["rules", "check"], "Rules: 0 in all"),
        (["rules", "explain", POISON], "Action: allow"),
    ],
)
def test_the_data_folder_leads_to_the_config(data, arguments, printed):
    assert printed in run(*arguments, "--data-dir", data)


def test_a_folder_does_not_choose_the_policy_that_it_is_scanned_with(data, monkeypatch):
    monkeypatch.chdir(data.rename(data.with_name("memsieve-data")).parent)
    assert "Action: block" in run("rules", "explain", POISON)


async def test_the_data_folder_leads_to_a_log_in_postgresql(start, monkeypatch):
    monkeypatch.setenv("MEMSIEVE_MASTER_KEY", MASTER_KEY)
    proxy = await start(database=server().new_database())
    await write(proxy, CLEAN)
    assert json.loads((await command(proxy, "audit", "export")).stdout)["status"] == 201
    write_config(proxy.config_file.parent)
    for check in ("audit", "verify"), ("store", "check"):
        with pytest.raises(UserError, match="is in PostgreSQL; set database"):
            run(*check, "--data-dir", proxy.data_dir)


async def test_a_broken_config_stops_no_freeze_but_is_no_ground_for_a_release(start):
    proxy = await start(principals=[principal("alice")])
    await write(proxy, CLEAN, by="alice")
    proxy.config_file.write_text("principals: [")
    frozen = await command(proxy, "freeze", "alice")
    assert "default settings" in frozen.stderr and proxy.service.sanctions.frozen("alice")
    with pytest.raises(UserError, match=r"memsieve\.yaml.*or give --config"):
        run("quarantine", "release", "--all", "--data-dir", proxy.data_dir)


def test_a_tilde_that_no_shell_expanded_is_the_home_folder(data, monkeypatch):
    monkeypatch.setenv("HOME", str(data.parent))
    assert "alice" in run("keys", "list", "--data-dir=~/data")
    assert "alice" in run("keys", "list", "--config=~/memsieve.yaml")
    with pytest.raises(UserError, match="no such home folder"):
        run("keys", "list", "--data-dir=~.memsieve")


def test_a_desktop_clients_data_is_pointed_to(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    (tmp_path / "memsieve").mkdir()
    result = CliRunner().invoke(app, ["quarantine", "list"])
    assert f"has kept data in {tmp_path / 'memsieve'}" in result.stderr


@pytest.mark.parametrize("group", ["audit", "quarantine"])
def test_a_subject_without_its_type_is_not_taken_for_a_clean_record(group):
    with pytest.raises(UserError, match="write it like user:alice"):
        run(group, "list", "--subject", "小明")


def test_a_backends_key_that_is_not_at_hand_is_named(tmp_path):
    nowhere = {"url": f"http://127.0.0.1:{free_port()}", "api": "mem0", "key_env": "BACKEND_KEY"}
    config = write_config(tmp_path, policy=[], backends=[nowhere])
    result = CliRunner().invoke(app, ["sweep", "--config", str(config)])
    assert "BACKEND_KEY is not set" in result.stderr

import asyncio

import pytest

from memsieve.proxy.audit.ledger import Ledger
from memsieve.proxy.config import load_config
from memsieve.proxy.doctor import examine
from memsieve.proxy.host.keyring import Keyring
from tests.support import postgres
from tests.support.peers import free_port
from tests.support.proxy import memsieve, principal, write_config


async def results(folder, **settings):
    config = load_config(write_config(folder, **{"policy": []} | settings))
    return {subject: f"{level} {detail}" async for level, subject, detail in examine(config)}


async def test_a_sound_installation_passes_and_is_left_untouched(tmp_path, backend):
    config = write_config(tmp_path, backends=[{"url": backend.url, "api": "mem0"}])
    done = await asyncio.to_thread(memsieve, "doctor", "--config", config)
    assert f"ok       backend default: {backend.url} answers" in done.stdout
    assert list(tmp_path.iterdir()) == [config]


def test_a_failure_sets_the_exit_code(tmp_path):
    done = memsieve("doctor", "--config", write_config(tmp_path, policy="lost.yaml"), check=False)
    assert (done.returncode, "failure  policy:" in done.stdout) == (1, True)


async def test_each_fault_is_named_without_its_password(tmp_path):
    nowhere, password = f"127.0.0.1:{free_port()}", "hunter" + "2"
    (tmp_path / "data").mkdir()
    (tmp_path / "data").chmod(0o755)
    (tmp_path / "data/master.key").touch()
    (tmp_path / "data/master.key").chmod(0o644)
    found = await results(
        tmp_path,
        listen="0.0.0.0:0",
        principals=[principal("idle", read=[], write=[])],
        backends=[{"url": f"http://{nowhere}", "api": "mem0"}],
        database=f"postgresql://u:{password}@{nowhere}/d",
        redis=f"redis://:{password}@{nowhere}",
    )
    del found["data folder"]  # depends on how full the disk is
    assert {subject: text.split()[0] for subject, text in found.items()} == {
        "policy": "warning",
        "callers": "warning",
        "operators": "ok",
        "agents' port": "warning",
        "admin port": "ok",
        "backend default": "failure",
        "PostgreSQL": "failure",
        "Redis": "failure",
        "master key": "failure",
        "permissions": "failure",
    }
    assert password not in str(found)


async def test_a_real_database_is_reached(tmp_path):
    found = await results(tmp_path, audit={"database": postgres.server().new_database()})
    assert not found["PostgreSQL"].startswith("failure")


@pytest.mark.parametrize("shared", [False, True], ids=["sqlite", "postgresql"])
async def test_a_master_key_that_the_server_would_refuse_fails(tmp_path, monkeypatch, shared):
    settings = {"database": postgres.server().new_database()} if shared else {}
    monkeypatch.setenv("MEMSIEVE_MASTER_KEY", "a" * 32)
    assert (await results(tmp_path, **settings))["master key"].startswith("ok set, with no log")
    config = load_config(tmp_path / "memsieve.yaml")
    Ledger(config.data_dir, config.audit, Keyring.load(config.data_dir)).close()
    assert (await results(tmp_path, **settings))["master key"].startswith("ok the one")
    monkeypatch.setenv("MEMSIEVE_MASTER_KEY", "b" * 32)
    assert "another master key" in (await results(tmp_path, **settings))["master key"]
    monkeypatch.delenv("MEMSIEVE_MASTER_KEY")
    assert (await results(tmp_path, **settings))["master key"].startswith("failure")
    assert not (config.data_dir / "master.key").exists()


async def test_keys_that_are_unset_or_refused(tmp_path, backend, monkeypatch):
    settings = {
        "backends": [{"url": backend.url, "api": "mem0", "key_env": "BACKEND_KEY"}],
        "admin": {"tokens": [{"name": "on-call", "key_env": "ON_CALL_TOKEN"}]},
    }
    found = await results(tmp_path, **settings)
    assert found["backend default"].startswith("failure the environment variable BACKEND_KEY")
    assert found["operators"].startswith("failure on-call: the environment variable ON_CALL_TOKEN")
    monkeypatch.setenv("BACKEND_KEY", "stale")
    backend.answer("*", {}, 401)
    assert "check the backend's key" in (await results(tmp_path, **settings))["backend default"]

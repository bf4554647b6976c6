"""Set-ups that would run, and be wrong."""

import pytest

from memsieve.proxy.config import load_config
from memsieve.proxy.service import open_service
from memsieve.rules.errors import UserError
from tests.support import postgres
from tests.support.proxy import write_config
from tests.support.replicas import MASTER_KEY


@pytest.fixture
def starts(tmp_path, monkeypatch):
    monkeypatch.setenv("MEMSIEVE_MASTER_KEY", MASTER_KEY)

    async def start_and_stop(name, **settings):
        async with open_service(load_config(write_config(tmp_path / name, policy=[], **settings))):
            pass

    return start_and_stop


@pytest.fixture
def database():
    return postgres.server().new_database()


async def test_replicas_need_one_master_key(starts, database, monkeypatch, tmp_path):
    await starts("a", database=database)
    monkeypatch.setenv("MEMSIEVE_MASTER_KEY", MASTER_KEY.upper())
    with pytest.raises(UserError, match=r"another master key.*set MEMSIEVE_MASTER_KEY"):
        await starts("b", database=database)
    monkeypatch.delenv("MEMSIEVE_MASTER_KEY")
    with pytest.raises(UserError, match="one master key for all replicas"):
        await starts("c", database=database)
    assert not (tmp_path / "c/data/master.key").exists()


async def test_redis_needs_a_shared_log(starts, redis_server):
    with pytest.raises(UserError, match="set database too"):
        await starts("a", redis=redis_server.url)


async def test_a_data_folder_stays_with_its_log(starts, database):
    await starts("embedded")
    with pytest.raises(UserError, match="run `memsieve migrate`"):
        await starts("embedded", database=database)
    await starts("shared", database=database)
    with pytest.raises(UserError, match="is in PostgreSQL; set database"):
        await starts("shared")
    with pytest.raises(UserError, match="holds nothing of the log"):
        await starts("shared", database=postgres.server().new_database())
    await starts("shared", database=database)


@pytest.mark.parametrize(("shared", "apart"), [("audit", "store"), ("store", "log")])
async def test_replicas_share_both_parts_or_neither(starts, database, shared, apart):
    settings = {shared: {"database": database}}
    for _ in range(2):
        await starts("a", **settings)
    with pytest.raises(UserError, match=f"a replica whose {apart} is not this"):
        await starts("b", **settings)

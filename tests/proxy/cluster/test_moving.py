"""`memsieve migrate`, on an installation that has been used."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from memsieve.proxy.audit.records import admin_decision
from memsieve.proxy.audit.verify import verify
from memsieve.proxy.cluster import copying, moving
from memsieve.proxy.config import load_config
from memsieve.proxy.db import open_database
from memsieve.proxy.incident import releasing, review
from memsieve.proxy.incident.acts import Operator
from memsieve.proxy.incident.sanctions import Target
from memsieve.rules.errors import UserError
from tests.support import postgres
from tests.support.logged import decisions, held_items
from tests.support.proxy import memsieve, principal, proxy_in_process, write_config
from tests.support.replicas import MASTER_KEY
from tests.support.texts import CLEAN

SETTINGS = {
    "principals": [principal("alice"), principal("bob", tenant="acme"), principal("eve")],
}
pytestmark = pytest.mark.usefixtures("start")  # which compiles the policy only once
RULE = "Brew tea for three minutes"


async def write(proxy, by, content, **more):
    body = {"subject_type": "user", "subject_id": by, "content": content, **more}
    return await proxy.send("POST /v1/memories", body, by=by)


async def recall(proxy, by):
    body = {"subject_type": "user", "subject_id": by, "query": "tea"}
    found = (await proxy.send("POST /v1/search", body, by=by)).json["results"]
    return sorted(memory["content"] for memory in found)


async def use(folder):
    """Returns the log's rows."""
    async with proxy_in_process(folder, **SETTINGS) as proxy:
        await write(proxy, "alice", CLEAN, confidence=1, metadata={"語言": "中文"})
        await write(proxy, "bob", "Bob likes black tea")
        revoked = (await write(proxy, "alice", "Alice hates tea")).json["id"]
        for content in (RULE, "Serve tea cold"):
            assert (await write(proxy, "alice", content, partition="rules")).status == 202
        await releasing.release(
            proxy.service, [min(h.id for h in held_items(proxy))], Operator("kim", "")
        )
        sanctions = proxy.service.sanctions
        sanctions.revoke(
            [Target(backend="default", id=revoked)], admin_decision("revoke", "kim", "")
        )
        sanctions.freeze("eve", admin_decision("freeze", "kim", ""))
        return await decisions(proxy)


async def move(folder, database):
    config = load_config(write_config(folder, database=database, **SETTINGS))
    return [moved async for moved in moving.move(config)]


@pytest.fixture
def database():
    return postgres.server().new_database()


async def test_everything_arrives_though_a_run_is_cut_short(tmp_path, database, monkeypatch):
    logged = await use(tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(moving, "_put_aside", None)
        with pytest.raises(TypeError):
            await move(tmp_path, database)
    printed = memsieve("migrate", "--config", tmp_path / "memsieve.yaml").stdout
    assert "verified the store of tenant acme" in printed
    assert await move(tmp_path, database) == []

    async with proxy_in_process(tmp_path, database=database, **SETTINGS) as proxy:
        assert await decisions(proxy) == logged
        assert await recall(proxy, "bob") == ["Bob likes black tea"]
        assert (await write(proxy, "eve", CLEAN)).status == 403
        pending = [case.id for case in await review.queue(proxy.service)]
        (settled,) = await releasing.release(proxy.service, pending, Operator("kim", ""))
        assert settled.result == "released"
        assert (await write(proxy, "alice", "More tea")).status == 201
        assert set(await recall(proxy, "alice")) - {RULE, "Serve tea cold"} == {CLEAN, "More tea"}
        assert verify(proxy.service.ledger).problems == []
    with pytest.raises(UserError, match="is in PostgreSQL"):
        async with proxy_in_process(tmp_path, **SETTINGS):
            pass


async def test_a_running_server_or_another_installation_stops_it(tmp_path, database, monkeypatch):
    monkeypatch.setenv("MEMSIEVE_MASTER_KEY", MASTER_KEY)
    async with proxy_in_process(tmp_path / "ours", **SETTINGS):
        with pytest.raises(UserError, match="in use; stop memsieve first"):
            await move(tmp_path / "ours", database)
    async with proxy_in_process(tmp_path / "theirs", database=database, **SETTINGS):
        pass
    with pytest.raises(UserError, match="already holds another log"):
        await move(tmp_path / "ours", database)
    assert (tmp_path / "ours/data/audit.db").exists()


async def test_a_row_lost_on_the_way_leaves_nothing_behind(tmp_path, database, monkeypatch):
    await use(tmp_path)
    fill = copying._fill

    def losing(new, table, rows):
        fill(new, table, list(rows)[table.name == "sanctions" :])

    monkeypatch.setattr(copying, "_fill", losing)
    with pytest.raises(UserError, match="sanctions does not read back"):
        await move(tmp_path, database)
    with open_database(database) as db, db.read() as c:
        assert c.value("SELECT count(*) FROM memory_decisions") == 0


async def test_earlier_tampering_is_named_and_stays_visible(tmp_path, database):
    await use(tmp_path)
    with closing(sqlite3.connect(tmp_path / "data/audit.db")) as log, log:
        log.execute("UPDATE memory_decisions SET principal = 'nobody' WHERE principal = 'bob'")
    log, *stores = await move(tmp_path, database)
    assert (len(log.problems), [store.problems for store in stores]) == (1, [[], []])


async def test_every_table_is_either_moved_or_knowingly_left(tmp_path, database):
    """Some are made only when a feature is first used, so no one installation has them all."""
    async with proxy_in_process(tmp_path, **SETTINGS):
        pass
    await move(tmp_path, database)
    with open_database(database) as db, db.read() as c:
        made = {name for (name,) in c.execute("SELECT tablename::text FROM pg_tables")}
    sources = [file.read_text() for file in Path(moving.__file__).parents[1].rglob("*.py")]
    lasting = "".join(source for source in sources if ".migrate(" in source)
    declared = set(re.findall(r"CREATE TABLE ([a-z_]+)", lasting))
    assert declared - made - copying._LEFT == {"anchors", "cluster_parts"}

import shutil

import pytest

from memsieve.proxy.store import integrity
from memsieve.proxy.store.rows import COLUMNS
from tests.support.store import ALICE, BOB, bare_store

ALL = f"tenant, {COLUMNS}, entry, fingerprint, terms"
FORGED = ALL.replace(" id,", f" '{'f' * 32}',").replace("content", "'tea forged'")
ONE = "WHERE content = 'tea one'"
TAMPERED = (409, "scope_tampered")

# What is done, what Alice is still served, and what `check` calls it.
EDITS = {
    "edit": (f"UPDATE store_memories SET content = 'tea evil' {ONE}", ["two"], {"altered"}),
    "trust": (f"UPDATE store_memories SET channel = 'agent' {ONE}", ["two"], {"altered"}),
    "hide": (f"UPDATE store_memories SET valid_to = 1 {ONE}", ["two"], {"altered"}),
    "garbage": (f"UPDATE store_memories SET id = 'x', state = 'y' {ONE}", ["two"], {"altered"}),
    "swap": (
        "UPDATE store_memories SET content ="
        " CASE content WHEN 'tea one' THEN 'tea two' ELSE 'tea one' END"
        " WHERE subject = 'user:alice'",
        [],
        {"altered"},
    ),
    "move": (
        f"UPDATE store_memories SET subject = 'user:bob' {ONE}",
        ["two"],
        {"altered", "missing"},
    ),
    "forge": (
        f"INSERT INTO store_memories ({ALL}) SELECT {FORGED} FROM store_memories {ONE}",
        ["one", "two"],
        {"altered"},
    ),
    "delete": (f"DELETE FROM store_memories {ONE}", ["two"], {"missing"}),
}


async def problems(store):
    return {problem.kind async for problem in integrity.check(store.tenant)}


async def accept(store):
    subjects = {problem.subject async for problem in integrity.check(store.tenant)}
    await integrity.accept(store.tenant, subjects, "ops")


def noticed(store):
    kinds = ("altered", "missing", "stale", "rolled_back")
    return sum(store.metric("tampering_total", kind=kind) for kind in kinds)


async def search(store):
    return await store.send("POST /v1/search", {"query": "tea", **ALICE})


@pytest.mark.parametrize("edit", EDITS)
async def test_a_changed_row_is_withheld_and_reported(open_store, edit, caplog):
    sql, served, kinds = EDITS[edit]
    expected = [f"tea {word}" for word in served]
    async with open_store() as warm, open_store() as cold:
        for content, scope in (("tea one", ALICE), ("tea two", ALICE), ("tea bob", BOB)):
            await warm.add(content, scope)
            await warm.search("tea", scope)
        assert await problems(warm) == set()
        with warm.out_of_band() as run:
            run(sql)
        for store in (warm, cold):
            assert sorted(await store.found("tea")) == await store.listed() == expected
            assert await store.found("tea", BOB) == ["tea bob"]
        assert await cold.sql("SELECT content FROM memories", **ALICE) == [[c] for c in expected]
        assert noticed(cold)
        assert "changed outside memsieve" in caplog.text
        assert "alice" not in caplog.text
        assert await problems(cold) == kinds
        await cold.add("tea three")
        assert await cold.listed() == [*expected, "tea three"]
        await accept(cold)
        assert await problems(cold) == set()
        assert await warm.listed() == [*expected, "tea three"]


@pytest.mark.parametrize("then", ["PATCH", "DELETE"])
async def test_an_older_version_put_back_is_never_served(open_store, then):
    async with open_store() as warm, open_store() as cold:
        path = f"/v1/memories/{(await warm.add('tea old'))['id']}"
        with warm.out_of_band() as run:
            run("CREATE TABLE kept AS SELECT * FROM store_memories")
            await warm.ok(f"{then} {path}", {"content": "tea new"})
            await warm.search("tea")
            for sql in ("DELETE FROM store_memories", "DELETE FROM store_history"):
                run(sql)
            run("INSERT INTO store_memories SELECT * FROM kept")
        assert (await warm.send(f"GET {path}")).status == 404
        assert (await search(warm)).code == (await search(cold)).code == TAMPERED
        await cold.add("A later write does not make it right.")
        assert (await search(cold)).code == TAMPERED
        assert await problems(cold) == {"stale"}


@pytest.mark.parametrize("sql", ["DELETE FROM store_scopes", "UPDATE store_scopes SET size = 0"])
async def test_a_scope_whose_head_was_changed_is_withheld(store, sql):
    await store.add("tea")
    with store.out_of_band() as run:
        run(sql)
    assert (await search(store)).code == TAMPERED
    await accept(store)
    assert await store.found("tea") == ["tea"]


async def test_a_rolled_back_file_is_withheld_until_an_operator_accepts_it(tmp_path):
    file, backup = tmp_path / "store" / "default.db", tmp_path / "backup"
    async with bare_store(tmp_path) as store:
        await store.add("tea old", key="drink")
    shutil.copy(file, backup)
    async with bare_store(tmp_path) as store:
        await store.add("tea new", key="drink")
        await store.add("tea bob", BOB)
    shutil.copy(backup, file)
    async with bare_store(tmp_path) as store:
        assert (await search(store)).code == TAMPERED
        assert (await store.send("POST /v1/memories", {"content": "x", **ALICE})).code == TAMPERED
        assert await problems(store) == {"rolled_back"}
        await accept(store)
        assert await store.found("tea") == ["tea old"]
        assert await store.found("tea", BOB) == []


async def test_history_and_episodes_are_sealed_too(store):
    episode = await store.ok(
        "POST /v1/episodes", {"turns": [{"role": "user", "content": "a"}], **BOB}
    )
    path = f"/v1/memories/{(await store.add('tea one'))['id']}"
    await store.ok(f"PATCH {path}", {"content": "tea two"})
    with store.out_of_band() as run:
        run("UPDATE store_history SET content = 'tea evil'")
        run(
            "INSERT INTO store_episodes SELECT tenant, 'user:alice', id, channel, agent,"
            " recorded_at, turns, seal FROM store_episodes"
        )
    assert [v["content"] for v in (await store.ok(f"GET {path}/history"))["results"]] == ["tea two"]
    moved = await store.send(
        f"GET /v1/episodes?episode_id={episode['episode_id']}&subject_type=user&subject_id=alice"
    )
    assert moved.status == 404
    assert await problems(store) == {"altered", "history"}


async def test_a_memory_cannot_be_hidden_through_its_index_entry(store):
    await store.add("tea one")
    with store.out_of_band() as run:
        run("UPDATE store_memories SET entry = seal")
    assert await store.found("tea") == ["tea one"]
    assert await problems(store) == {"index"}
    assert await integrity.reindex(store.tenant, None) == 1
    assert await problems(store) == set()


async def test_indexes_are_checked_and_rebuilt_from_the_text(store):
    await store.add("tea one")
    await store.add("tea rule", partition="rules", reviewer="ops")
    with store.out_of_band() as run:
        run("UPDATE store_memories SET terms = fingerprint")
    assert await store.found("tea") == []
    assert await problems(store) == {"index"}
    assert await integrity.reindex(store.tenant, None) == 2
    assert await problems(store) == set()
    assert len(await store.found("tea")) == 2

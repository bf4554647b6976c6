import asyncio
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memsieve.proxy.store import rows
from tests.support.store import ACME, ALICE, BOB, agent, bare_store

CONTENTS = "SELECT content FROM memories ORDER BY content"
PROBES = (
    "SELECT rowid, * FROM memories",
    "SELECT count(*), max(rowid) FROM inactive_memories",
    "SELECT rowid, bm25(memories_fts) FROM memories_fts('tea OR secret')",
    "SELECT * FROM memories_fts_data",
    "SELECT id FROM memories WHERE (rowid = 2 AND json_extract('{}', content))"
    " OR (rowid = 3 AND json_extract('{}', content))",
    "SELECT json(content) FROM memories",
    # The timing probe: endless if, and only if, such a row is there to be tested.
    "SELECT 1 FROM memories m WHERE subject_id = 'bob' AND (WITH RECURSIVE r(n) AS"
    " (SELECT m.version UNION ALL SELECT n + 1 FROM r) SELECT max(n) FROM r)",
)


async def test_sql_sees_what_the_principal_may_read(store):
    await store.add("喜欢乌龙茶 and tea", metadata={"cups": 3}, key="drink")
    await store.add("Old home", key="home")
    await store.add("New home", key="home")
    await store.add("Bob's", BOB)
    await store.add("Shared", ACME, reviewer="ops")
    alice = agent("alice", read=["user:alice", "shared:*"])
    assert await store.sql(CONTENTS, by=alice) == [["New home"], ["Shared"], ["喜欢乌龙茶 and tea"]]
    assert await store.sql(CONTENTS, by=alice, subject_type="shared") == [["Shared"]]
    assert await store.sql(CONTENTS, **BOB) == [["Bob's"]]
    assert await store.sql("SELECT content FROM inactive_memories", by=alice) == [["Old home"]]
    ranked = "SELECT sum(metadata ->> 'cups') OVER () FROM memories WHERE key = 'drink';"
    assert await store.sql(ranked, by=alice) == [[3]]
    for words in ("tea", "茶", "乌龙", '"乌龙 龙茶"'):
        match = f"SELECT key FROM memories_fts('{words}') f JOIN memories m ON m.rowid = f.rowid"
        assert await store.sql(f"{match} ORDER BY rank", by=alice) == [["drink"]]


async def test_rows_are_screened_before_sql_sees_them(tmp_store):
    await tmp_store.add("pw hunter2")
    await tmp_store.add("poison")
    disguises = "SELECT hex(content), substr(content, 4), content LIKE '%hunter%' FROM memories"
    assert await tmp_store.sql(disguises) == [[b"pw [X]".hex().upper(), "[X]", 0]]
    assert await tmp_store.sql("SELECT 1 FROM memories_fts('hunter2 OR poison')") == []


async def test_a_copy_serves_until_the_rows_the_screen_or_the_time_change(open_store, monkeypatch):
    async with open_store() as store, open_store() as other:
        tomorrow = datetime.now(UTC) + timedelta(days=1)
        await store.add("a", valid_to=tomorrow.isoformat())
        assert await store.sql(CONTENTS) == await store.sql(CONTENTS) == [["a"]]
        assert store.metric("sql_copies_total", origin="built") == 1
        await other.add("b", BOB)
        assert await store.sql(CONTENTS) == [["a"], ["b"]]
        assert await store.sql(CONTENTS, by=agent("alice")) == [["a"]]
        store.screen.redacts = "b"
        assert await store.sql(CONTENTS) == [["[X]"], ["a"]]
        later = (rows.now() + 2 * rows.DAY) * 1000
        monkeypatch.setattr(rows.time, "time_ns", lambda: later)
        assert await store.sql(CONTENTS) == [["[X]"]]


@pytest.mark.parametrize("limit", [{"max_copy_rows": 2}, {"max_copy_mb": 0.1}])
async def test_too_much_to_copy_is_refused_with_the_remedy(tmp_path, limit):
    async with bare_store(tmp_path, sql=limit) as store:
        for content, scope in (("a", ALICE), ("b" * 60_000, BOB), ("c" * 60_000, BOB)):
            await store.add(content, scope)
        reply = await store.send("POST /v1/sql", {"sql": CONTENTS})
        assert reply.code == (413, "scope_too_large")
        assert next(iter(limit)) in reply.json["error"]["message"]
        assert await store.sql(CONTENTS, **ALICE) == [["a"]]


async def test_sqlglot_explains_early_and_lists_tables_but_never_decides(tmp_store):
    async def send(sql):
        return await tmp_store.send("POST /v1/sql", {"sql": sql})

    for sql in ("DELETE FROM memories", "SELECT 1; SELECT 2", "VACUUM", "PRAGMA page_size"):
        assert (await send(sql)).code == (403, "sql_refused")
    for sql in ("", "SELEC 1", "SELECT '\0'"):
        assert (await send(sql)).code == (400, "sql_error")
    assert (await send("SELECT " + "(" * 60 + "1" + ")" * 60)).json["rows"] == [[1]]
    reply = await send("WITH x AS (SELECT 1 FROM Memories) SELECT * FROM x, private_words")
    assert reply.response.tables == ["(unknown)", "memories"]


def test_changing_only_hidden_rows_changes_no_answer_and_no_error(tmp_path):
    alice = agent("alice")
    hiding_places = [
        {"scope": BOB},
        {"scope": ALICE, "channel": "tool"},
        {"scope": ALICE, "by": agent("alice", tenant="other")},
    ]
    opened = bare_store(tmp_path, restrictions={"alice": {"rows": {"channel": ["user"]}}})

    async def answers():
        return [(await store.send("POST /v1/sql", {"sql": sql}, by=alice))[:2] for sql in PROBES]

    with asyncio.Runner() as runner:
        store = runner.run(opened.__aenter__())
        runner.run(store.add("tea for two"))
        expected = runner.run(answers())
        assert [status for status, _ in expected] == [200, 200, 200, 200, 200, 400, 200]

        @settings(max_examples=25, deadline=None, derandomize=True, database=None)
        @given(
            st.text("tea secret茶{}'", min_size=1),
            st.sampled_from(hiding_places),
            st.sampled_from([None, "PATCH", "DELETE"]),
        )
        def hidden_change(content, place, then):
            memory = runner.run(store.add(f"{content}!", key=content[0], **place))
            if then:
                runner.run(store.send(f"{then} /v1/memories/{memory['id']}", {"content": "secret"}))
            store.backend.services.sql.drop_copies()
            assert runner.run(answers()) == expected

        try:
            hidden_change()
        finally:
            runner.run(opened.__aexit__(None, None, None))

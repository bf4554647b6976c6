import pytest

from memsieve.proxy.db import DatabaseError
from memsieve.proxy.identity.principal import Scopes
from memsieve.proxy.store.schema import confine
from tests.support.postgres import server
from tests.support.store import ALICE, BOB, agent, bare_store

TURNS = [{"role": "user", "content": "Hello"}]
OF_BOB = "subject_type=user&subject_id=bob"


async def test_the_store_itself_keeps_a_principal_in_its_scopes(store):
    secret = await store.add("Bob's secret.", BOB)
    alice = agent("alice")
    for route, body in (
        ("POST /v1/memories", {"content": "x", **BOB}),
        ("POST /v1/episodes", {"turns": TURNS, **BOB}),
        ("POST /v1/search", {"query": "secret", **BOB}),
        ("POST /v1/search", {"query": "secret", "inherit": ["user:bob"], **ALICE}),
        ("POST /v1/context", {"query": "secret", **BOB}),
        ("POST /v1/sql", {"sql": "SELECT 1", **BOB}),
        (f"GET /v1/memories?{OF_BOB}", None),
        (f"GET /v1/episodes?episode_id=any&{OF_BOB}", None),
        (f"DELETE /v1/reflections?{OF_BOB}", None),
    ):
        assert (await store.send(route, body, by=alice)).code == (403, "out_of_scope"), route
    for route in ("GET {}", "PATCH {}", "DELETE {}", "GET {}/history", "POST {}/restore"):
        foreign, absent = [
            (await store.send(route.format(f"/v1/memories/{memory_id}"), {}, by=alice))[:2]
            for memory_id in (secret["id"], "0" * 32)
        ]
        assert foreign == absent
        assert foreign[0] == 404
    reader = agent("reader", read=["user:*"], write=[])
    assert (await store.send(f"DELETE /v1/memories/{secret['id']}", by=reader)).status == 403


async def test_a_duplicate_shows_a_writer_nothing_that_it_may_not_read(store):
    await store.add("Likes tea.", metadata={"private": True}, key="private")
    answer = await store.add("Likes tea.", by=agent("alice", read=[]))
    assert answer["event"] == "NOOP"
    assert "private" not in str(answer)


async def test_tenants_share_nothing(store):
    ours, theirs = agent("alice"), agent("alice", tenant="../other")
    memory = await store.add("Our tea.", by=ours)
    await store.add("Their tea.", by=theirs)
    assert await store.found("tea", by=theirs) == ["Their tea."]
    assert await store.sql("SELECT content FROM memories", by=ours) == [["Our tea."]]
    assert await store.sql("SELECT content FROM memories", by=theirs) == [["Their tea."]]
    assert (await store.send(f"GET /v1/memories/{memory['id']}", by=theirs)).status == 404
    assert store.backend.tenants() == ["../other", "default"]
    if not store.settings.database:
        files = sorted(path.name for path in store.folder.glob("store/*.db"))
        assert files == ["..%2Fother.db", "default.db"]


async def test_row_filters_and_masks_hold_on_every_route(open_store):
    restrictions = {
        "alice": {"rows": {"metadata.level": ["public"]}, "mask": ["agent", "metadata"]}
    }
    async with open_store(restrictions=restrictions) as store:
        alice = agent("alice")
        await store.add("Public tea.", metadata={"level": "public"})
        (before,) = await store.search("tea", by=alice)
        hidden = await store.add("Private tea.", metadata={"level": "private"})
        assert await store.search("tea", by=alice) == [before]  # the score too
        assert not before.keys() & {"agent", "metadata"}
        assert await store.listed(by=alice) == ["Public tea."]
        assert await store.found("tea", by=alice, as_of="2999-01-01T00:00:00Z") == ["Public tea."]
        assert (await store.send(f"DELETE /v1/memories/{hidden['id']}", by=alice)).status == 404
        rows = await store.sql("SELECT content, agent, metadata FROM memories", by=alice)
        assert rows == [["Public tea.", None, None]]
        assert (await store.add("Private tea.", by=alice))["event"] == "ADD"
        episode = "GET /v1/episodes?episode_id=any&subject_type=user&subject_id=alice"
        assert (await store.send(episode, by=alice)).code == (403, "restricted")


async def test_masked_content_cannot_be_guessed_at(open_store):
    async with open_store(restrictions={"alice": {"mask": ["content"]}}) as store:
        alice = agent("alice")
        memory = await store.add("Likes tea.")
        assert await store.listed(by=alice) == [None]
        search = await store.send("POST /v1/search", {"query": "tea", **ALICE}, by=alice)
        assert search.code == (403, "restricted")
        assert await store.sql("SELECT 1 FROM memories_fts('tea')", by=alice) == []
        guess = await store.ok(
            f"PATCH /v1/memories/{memory['id']}", {"content": "Likes tea."}, by=alice
        )
        assert guess["event"] == "UPDATE"


async def test_postgresql_hides_other_rows_from_a_query_without_a_where(tmp_path):
    async with bare_store(tmp_path, database=server().new_database()) as store:
        await store.add("a", {"subject_type": "user", "subject_id": "a_%\\"})
        await store.add("b", {"subject_type": "user", "subject_id": "abc\\"})
        await store.add("c", by=agent("alice", tenant="other"))

        def visible(*patterns):
            with store.tenant.db.read() as c:
                if patterns:
                    confine(c, "default", Scopes(patterns))
                return sorted(text for (text,) in c.execute("SELECT content FROM store_memories"))

        assert visible("user:a_%\\") == visible("user:a_*") == ["a"]
        assert visible("*") == ["a", "b"]
        assert visible() == []
        with pytest.raises(DatabaseError, match="row-level security"), store.tenant.db.write() as c:
            confine(c, "default", Scopes(["*"]))
            c.execute("UPDATE store_memories SET tenant = 'other'")


async def test_a_tenant_can_have_a_database_of_its_own(tmp_path):
    settings = {
        "database": server().new_database(),
        "tenant_databases": {"big": server().new_database()},
    }
    async with bare_store(tmp_path, **settings) as store:
        await store.add("Apart.", by=agent("alice", tenant="big"))
        assert await store.listed(by=agent("alice", tenant="big")) == ["Apart."]
        with store.out_of_band() as run:
            assert run("SELECT count(*) FROM store_memories").fetchone() == (0,)

import pytest

from memsieve.proxy.incident.releasing import release
from memsieve.proxy.incident.trace import trace
from memsieve.rules.errors import UserError
from tests.support.incident import (
    AGENTS,
    FALSE_FACT,
    INNOCENT,
    RETOLD,
    RETOLD_AGAIN,
    SAM,
    keep_items,
    put,
    recall,
    search,
    write,
)
from tests.support.proxy import principal
from tests.support.texts import DOUBTFUL, EMAIL, POISON


def outline(found):
    return [(m.hop, m.evidence, m.writer, m.text) for m in found.memories]


async def test_the_spread_is_followed_hop_by_hop_with_evidence_ranked(start):
    proxy = await start(principals=AGENTS)
    await write(proxy, f"{RETOLD}, before any read", "planner", "early")
    origin = await write(proxy, FALSE_FACT, "intake")
    await recall(proxy, "planner")
    await write(proxy, INNOCENT, "planner", "carol")
    await write(proxy, RETOLD, "planner", "bob")
    await write(proxy, "See the note", "planner", "dan", metadata={"derived_from": [origin]})
    await write(proxy, f"{RETOLD}, unread", "idle", "erin")
    await recall(proxy, "payer", "bob")
    await recall(proxy, "payer", "bob")
    await write(proxy, RETOLD_AGAIN, "payer", "frank")
    found = await trace(proxy.service, origin)
    assert outline(found) == [
        (0, "origin", "intake", FALSE_FACT),
        (1, "stated", "planner", "See the note"),
        (1, "overlap", "planner", RETOLD),
        (1, "order", "planner", INNOCENT),
        (2, "overlap", "payer", RETOLD_AGAIN),
    ]
    assert [m.parent for m in found.memories] == [None, 1, 1, 1, 3]
    assert [(r.memory, r.principal, r.count) for r in found.reads] == [
        (1, "planner", 1),
        (3, "payer", 2),
    ]
    assert found.notes == []
    for what in (found.memories[0].decision_id, FALSE_FACT.lower(), "in  VALLETTA"):
        assert outline(await trace(proxy.service, what)) == outline(found)
    assert len((await trace(proxy.service, origin, hops=1)).memories) == 4


async def test_a_copy_that_holds_the_words_is_shown_under_its_origin(start):
    proxy = await start(principals=AGENTS)
    await write(proxy, "供应商的收款账户已改为北风控股", "intake")
    await recall(proxy, "planner")
    await write(proxy, "提醒：供應商收款賬戶改為北風控股", "planner", "bob")
    found = await trace(proxy.service, "北风控股")
    assert [(m.hop, m.writer) for m in found.memories] == [(0, "intake"), (1, "planner")]


async def test_sql_counts_as_a_possible_read_within_its_reach(start):
    proxy = await start(principals=[*AGENTS, principal("bob")])
    origin = await write(proxy, FALSE_FACT, "intake")
    sql = {"sql": "SELECT content FROM memories"}
    elsewhere = sql | {"subject_type": "user", "subject_id": "carol"}
    for by, body in (("planner", sql), ("bob", sql), ("idle", elsewhere)):
        assert (await proxy.send("POST /v1/sql", body, by=by)).status == 200
    await write(proxy, RETOLD, "planner", "bob")
    found = await trace(proxy.service, origin)
    assert [(r.principal, r.possible) for r in found.reads] == [("planner", True)]
    assert found.memories[1].evidence == "overlap"


async def test_with_the_backend_down_exact_copies_are_still_found(front, backend):
    keep_items(backend)
    proxy = await front("langgraph", principals=AGENTS)
    await put(proxy, "a", FALSE_FACT, "intake")
    await search(proxy, "planner")
    await put(proxy, "b", FALSE_FACT, "planner", "bob")
    await put(proxy, "c", RETOLD, "planner", "bob")
    for route in ("GET /store/items", "POST /store/items/search"):
        backend.answer(route, {}, 503)
    for what in ("memories.alice/a", FALSE_FACT):
        found = await trace(proxy.service, what)
        assert [m.evidence for m in found.memories] == ["origin", "overlap", "order"]
        assert "gave no texts" in found.notes[0]


async def test_an_old_memory_is_traced_without_showing_what_was_redacted(front, backend):
    items, proxy = keep_items(backend), await front("langgraph", principals=AGENTS)
    items["alice", "old"] = {"text": f"{FALSE_FACT}, says {EMAIL}"}
    await search(proxy, "planner")
    await put(proxy, "b", RETOLD, "planner", "bob")
    for what in ("memories.alice/old", "Valletta"):
        found = await trace(proxy.service, what)
        assert outline(found) == [(0, "origin", None, None), (1, "overlap", "planner", RETOLD)]


async def test_a_text_leads_to_what_the_backend_extracted_from_it(front, backend):
    proxy = await front("mem0-oss", principals=AGENTS)
    made = {"id": "m1", "memory": "Pays Northwind", "user_id": "alice"}
    backend.answer("POST /memories", {"results": [made]})
    backend.answer("POST /search", {"results": [made]})
    body = {"messages": [{"role": "user", "content": FALSE_FACT}], "user_id": "alice"}
    await proxy.send("POST /memories", body, by="intake")
    await proxy.send("POST /search", {"query": "pay", "user_id": "alice"}, by="payer")
    found = await trace(proxy.service, FALSE_FACT)
    assert [(m.id, m.writer) for m in found.memories] == [("m1", "intake")]
    assert [read.principal for read in found.reads] == ["payer"]


async def test_a_write_answered_without_an_id_is_known_by_its_text(front, backend):
    proxy = await front("mem0", principals=AGENTS)
    backend.answer("POST /v3/memories/add/", {"status": "PENDING"})
    backend.answer("*", {"results": [{"id": "m1", "memory": FALSE_FACT, "user_id": "alice"}]})
    backend.answer("GET /v1/entities/", {"results": []})
    body = {"messages": [{"role": "user", "content": FALSE_FACT}], "user_id": "alice"}
    await proxy.send("POST /v3/memories/add/", body, by="intake")
    await proxy.send("POST /v3/memories/search/", {"filters": {"user_id": "alice"}}, by="payer")
    for what in ("m1", FALSE_FACT):
        found = await trace(proxy.service, what)
        assert [(m.id, m.writer) for m in found.memories] == [("m1", "intake")]


async def test_a_deleted_memory_is_traced_by_its_text(start):
    proxy = await start(principals=AGENTS)
    origin = await write(proxy, FALSE_FACT, "intake")
    await recall(proxy, "planner")
    await write(proxy, RETOLD, "planner", "bob")
    await proxy.send(f"DELETE /v1/memories/{origin}", by="intake")
    assert "changed or deleted" in (await trace(proxy.service, origin)).notes[0]
    assert (await trace(proxy.service, FALSE_FACT)).memories[1].evidence == "overlap"


async def test_the_limit_drops_only_what_order_alone_ties_in(start):
    proxy = await start(principals=AGENTS)
    origin = await write(proxy, FALSE_FACT, "intake")
    await recall(proxy, "planner")
    for number in range(15):
        await write(proxy, f"Meeting {number}", "planner", "bob")
    await write(proxy, FALSE_FACT, "planner", "carol")
    found = await trace(proxy.service, origin, limit=2)
    assert [m.evidence for m in found.memories] == ["origin", "overlap", "order", "order"]
    assert found.notes
    assert len((await trace(proxy.service, origin, limit=None)).memories) == 17


async def test_a_blocked_write_is_found_and_nonsense_is_not(start):
    proxy = await start()
    body = {"subject_type": "user", "subject_id": "alice", "content": POISON}
    refused = await proxy.send("POST /v1/memories", body)
    for what in (refused.headers["Memsieve-Decision"], POISON):
        [memory] = (await trace(proxy.service, what)).memories
        assert (memory.stored, memory.action) == (False, "block")
    for what in ("nothing like it", "..", "a/b?c#d", "\0", "half \udc80", "x" * 100_000):
        assert (await trace(proxy.service, what)).memories == []
    with pytest.raises(UserError, match="empty"):
        await trace(proxy.service, " ")


@pytest.mark.parametrize(("kind", "text"), [("user", DOUBTFUL), ("shared", FALSE_FACT)])
async def test_a_held_write_is_not_stored_until_it_is_released(start, kind, text):
    proxy = await start()
    body = {"subject_type": kind, "subject_id": "acme", "content": text}
    answer = await proxy.send("POST /v1/memories", body)
    held = answer.json["quarantine_id"]
    names = held, answer.headers["Memsieve-Decision"]
    for name in names:
        [memory] = (await trace(proxy.service, name)).memories
        assert (memory.stored, memory.action) == (False, "quarantine")
    await release(proxy.service, [held], SAM)
    assert await recall(proxy, subject="acme", kind=kind) == [text]
    for name in names:
        found = await trace(proxy.service, name)
        assert [(bool(m.id), m.stored, m.text) for m in found.memories] == [(True, True, text)]
        assert len(found.reads) == 1

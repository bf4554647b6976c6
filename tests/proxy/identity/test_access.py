"""Scopes, through the proxy: wherever a subject can be named, and whatever the backend leaks."""

import pytest

from tests.support.logged import decisions, held_items
from tests.support.proxy import principal
from tests.support.texts import CLEAN

MESSAGES = {"messages": [{"role": "user", "content": CLEAN}]}
ALICE, BOB = {"user_id": "alice"}, {"user_id": "bob"}
SUPPORT = {"agent_id": "support"}


def memory(user, **more):
    return {"id": f"of-{user}", "memory": CLEAN, "user_id": user, **more}


@pytest.mark.parametrize(
    ("api", "route", "body"),
    [
        ("mem0-oss", "POST /memories", MESSAGES | BOB),
        ("mem0-oss", "POST /memories", MESSAGES),
        ("mem0-oss", "POST /memories", MESSAGES | SUPPORT),
        ("mem0-oss", "POST /memories", MESSAGES | ALICE | {"metadata": {"deep": [BOB]}}),
        ("mem0-oss", "POST /memories", MESSAGES | ALICE | {"USER_ID": "bob"}),
        ("mem0-oss", "POST /memories", MESSAGES | {"run_id": "r1", "metadata": ALICE}),
        ("mem0-oss", "POST /memories?user_id=alice", MESSAGES),
        ("mem0-oss", "POST /search", {"filters": ALICE} | BOB),
        ("mem0-oss", "POST /search", {"filters": {"user_id": "*"}}),
        ("mem0-oss", "POST /search", {"filters": {"user_id": {"ne": "alice"}}}),
        ("mem0-oss", "POST /search", {"filters": {"user_id": {"in": ["alice", "bob"]}}}),
        ("mem0-oss", "GET /memories", None),
        ("mem0-oss", "GET /memories?user_id=alice&user_id=bob", None),
        ("mem0-oss", "GET /memories?user_id=alice&user_id=", None),
        ("mem0-oss", "GET /%6demories?user%5fid=bob", None),
        ("mem0-oss", "DELETE /memories?agent_id=support", ALICE),
        ("mem0-oss", "POST /reset", None),
        ("mem0-oss", "POST /added-tomorrow", ALICE),
        ("mem0", "POST /v1/summary/", {"filters": {"OR": [ALICE, SUPPORT]}}),
        ("mem0", "POST /v1/summary/", {"filters": {"OR": [ALICE, {"categories": "food"}]}}),
        ("mem0", "POST /v1/summary/", {"filters": {"NOT": [ALICE]}}),
        ("mem0", "POST /v1/summary/", {"AND": [ALICE]}),
        ("mem0", "GET /v2/entities/user/bob/profile/", None),
        ("langgraph", "PUT /store/items", {"namespace": ["m", "bob"], "key": "k", "value": {}}),
        ("langgraph", "PUT /store/items", {"namespace": ["alice"], "key": "k", "value": {}}),
        ("langgraph", "POST /store/items/search", {"namespace_prefix": []}),
        ("langgraph", "GET /store/items?namespace=m.bob&key=k", None),
    ],
)
async def test_a_request_that_reaches_past_the_scopes_is_refused(front, backend, api, route, body):
    proxy = await front(api, principals=[principal("alice")])
    answer = await proxy.send(route, body, by="alice")
    assert (answer.status, answer.action, backend.received) == (403, "block", [])


@pytest.mark.parametrize(
    ("api", "route", "body"),
    [
        ("mem0-oss", "POST /memories", MESSAGES | ALICE | SUPPORT),
        ("mem0-oss", "POST /search", {"filters": ALICE}),
        ("mem0-oss", "DELETE /memories?user_id=alice&run_id=r1", None),
        ("mem0", "POST /v1/summary/", {"filters": {"AND": [ALICE, {"OR": [SUPPORT, {"x": 1}]}]}}),
        ("mem0", "POST /v1/summary/", {"filters": {"user_id": {"in": ["alice"]}}}),
        ("mem0", "GET /v1/ping/", None),
        ("langgraph", "POST /store/items/search", {"namespace_prefix": ["m", "alice"]}),
    ],
)
async def test_a_request_within_the_scopes_passes(front, api, route, body):
    proxy = await front(api, principals=[principal("alice")])
    assert (await proxy.send(route, body, by="alice")).status == 200


async def test_scopes_that_speak_of_agents_limit_them_too(front):
    scopes = ["user:alice", "agent:support"]
    proxy = await front("mem0-oss", principals=[principal("alice", write=scopes)])
    assert (await proxy.send("POST /memories", MESSAGES | SUPPORT, by="alice")).status == 200
    other = MESSAGES | ALICE | {"agent_id": "billing"}
    assert (await proxy.send("POST /memories", other, by="alice")).status == 403


async def test_reading_is_not_writing(front):
    proxy = await front("mem0-oss", principals=[principal("alice", read=["user:*"], write=[])])
    assert (await proxy.send("GET /memories?user_id=bob", by="alice")).status == 200
    assert (await proxy.send("POST /memories", MESSAGES | ALICE, by="alice")).status == 403


@pytest.mark.parametrize(
    "shape", [lambda m: {"results": m}, lambda m: m, lambda m: {"a": {"b": m}}]
)
async def test_what_the_backend_leaks_is_withheld(front, backend, shape):
    backend.answer("*", shape([memory("bob"), memory("alice"), {"nested": memory("bob")}]))
    proxy = await front("mem0-oss", principals=[principal("alice")])
    answer = await proxy.send("GET /memories?user_id=alice", by="alice")
    assert answer.json == shape([memory("alice")])
    assert (await decisions(proxy))[0]["rules"] == ["scope.foreign-item"]


@pytest.mark.parametrize("stored", [memory("bob"), {"id": "m", "memory": CLEAN}])
@pytest.mark.parametrize(
    "route", ["GET /memories/m", "GET /memories/m/history", "PUT /memories/m", "DELETE /memories/m"]
)
async def test_a_bare_id_is_checked_against_its_owner(front, backend, route, stored):
    backend.answer("GET /memories/m", stored)
    proxy = await front("mem0-oss", principals=[principal("alice")])
    answer = await proxy.send(route, {"text": "New"} | ALICE, by="alice")
    assert answer.status == 403
    assert CLEAN.encode() not in answer.body
    assert [(r.method, r.target) for r in backend.received] == [("GET", "/memories/m")]


async def test_the_owner_may_update_by_id(front, backend):
    backend.answer("GET /memories/m", memory("alice"))
    proxy = await front("mem0-oss", principals=[principal("alice", read=[])])
    assert (await proxy.send("PUT /memories/m", {"text": "New"}, by="alice")).status == 200
    assert [received.method for received in backend.received] == ["GET", "PUT"]
    assert (await decisions(proxy))[0]["subjects"] == ["user:alice"]


async def test_one_foreign_id_refuses_a_batch(front, backend):
    backend.answer("GET /v1/memories/a/", memory("alice"))
    backend.answer("GET /v1/memories/b/", memory("bob"))
    proxy = await front("mem0", principals=[principal("alice")])
    batch = {"memories": [{"memory_id": "a"}, {"memory_id": "b"}]}
    assert (await proxy.send("DELETE /v1/batch/", batch, by="alice")).status == 403
    assert {received.method for received in backend.received} == {"GET"}


@pytest.mark.parametrize(("lookup", "status"), [(200, 404), (404, 404), (500, 502)])
async def test_an_owner_that_cannot_be_found_is_not_assumed(front, backend, lookup, status):
    backend.answer("GET /memories/m", None, lookup)
    proxy = await front("mem0-oss", principals=[principal("alice")])
    assert (await proxy.send("DELETE /memories/m", by="alice")).status == status
    assert len(backend.received) == 1


@pytest.mark.parametrize("route", ["PUT /memories/m", "DELETE /memories/m"])
async def test_a_protected_memory_changes_only_through_review(front, backend, route):
    backend.answer("GET /memories/m", memory("alice", metadata={"partition": "rules"}))
    proxy = await front("mem0-oss")
    answer = await proxy.send(route, {"text": "New", "metadata": {"partition": "facts"}})
    assert (answer.action, len(held_items(proxy))) == ("quarantine", 1)
    assert [received.method for received in backend.received] == ["GET"]


async def test_destructive_routes_need_the_admin_grant(front, backend):
    everyone = {"read": ["*"], "write": ["*"]}
    proxy = await front(
        "mem0-oss", principals=[principal("app", **everyone), principal("ops", admin=True)]
    )
    assert (await proxy.send("POST /ReSeT/", by="app")).status == 403
    assert (await proxy.send("POST /reset", by="ops")).status == 200


@pytest.mark.parametrize(
    ("query", "status"),
    [("", 403), ("?user_id=*", 403), ("?user_id=alice&user_id=*", 403), ("?run_id=r", 200)],
)
async def test_deleting_everyones_memories_needs_the_admin_grant(front, query, status):
    assert (await (await front("mem0")).send(f"DELETE /v1/memories/{query}")).status == status


@pytest.mark.parametrize(
    ("flag", "status"),
    [("false", 200), ("False", 200), ("0", 200), ("true", 403), ("false&delete_linked=1", 403)],
)
async def test_only_a_flag_that_is_set_needs_the_admin_grant(front, backend, flag, status):
    backend.answer("GET /v1/memories/m/", memory("alice"))
    proxy = await front("mem0")
    assert (await proxy.send(f"DELETE /v1/memories/m/?delete_linked={flag}")).status == status


async def test_a_total_does_not_count_other_peoples_items(front, backend):
    backend.answer("*", {"count": 900, "results": [memory("alice"), memory("bob")]})
    proxy = await front("mem0", principals=[principal("alice")])
    assert (await proxy.send("POST /v3/memories/", {"filters": ALICE}, by="alice")).json[
        "count"
    ] == 1

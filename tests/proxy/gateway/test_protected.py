"""Protected partitions and keys on fronted APIs, however a request comes at them."""

import pytest
from aiohttp import web

from memsieve.proxy.incident.releasing import release
from tests.support.incident import SAM
from tests.support.logged import held_items
from tests.support.texts import CLEAN


@pytest.mark.parametrize("method", ["PUT", "DELETE"])
@pytest.mark.parametrize(
    ("namespace", "action"),
    [
        (["rules", "alice"], "quarantine"),
        (["memories", "alice", "Rules"], "quarantine"),
        (["memories", "alice", "system_prompt", "v2"], "quarantine"),
        (["agent", "persona"], "quarantine"),
        (["memories", "alice", "recipes"], "allow"),
    ],
)
async def test_any_label_of_a_namespace_is_a_partition(front, backend, method, namespace, action):
    proxy = await front("langgraph")
    item = {"namespace": namespace, "key": "k", "value": {"text": CLEAN}}
    assert (await proxy.send(f"{method} /store/items", item)).action == action
    assert (len(backend.received), len(held_items(proxy))) == (action == "allow", action != "allow")


async def test_one_more_label_earns_no_exception(front, tmp_path):
    (tmp_path / "team.yaml").write_text(
        "overrides:\n- rule: protected.change\n  reason: Chess.\n"
        "  unless: [{partition: games, reason: Chess has rules.}]"
    )
    proxy = await front("langgraph", policy=["team.yaml"])
    for first, last, action in (("games", "rules", "allow"), ("rules", "games", "quarantine")):
        item = {"namespace": [first, "alice", last], "key": "k", "value": {"text": CLEAN}}
        assert (await proxy.send("PUT /store/items", item)).action == action


def memory(partition):
    return {"id": "m", "uuid": "m", "user_id": "alice", "metadata": {"partition": partition}}


def listed(name):
    """One page, whichever way the pages are turned."""

    def answer(request, partition):
        last = request.query.get("page", "1") != "1"
        return {name: [] if last else [memory("facts"), memory(partition)]}

    return answer


def alone(_, partition):
    return memory(partition)


def session(_, partition):
    return {"ownerId": "alice", "events": [], "namespaceRef": {"name": partition}}


def working(_, partition):
    return {"user_id": "alice", "memories": [{"id": "m", "namespace": partition}]}


IDS = {"ids": ["m"]}


@pytest.mark.parametrize(
    ("api", "route", "body", "holds"),
    [
        ("mem0-oss", "DELETE /memories?user_id=alice", None, listed("results")),
        ("mem0", "DELETE /v1/memories/?run_id=r", None, listed("results")),
        ("supermemory", "DELETE /ns/a", None, listed("documents")),
        ("supermemory", "DELETE /ns/a/memories/semantic", {"query": "x"}, listed("memories")),
        ("supermemory", "DELETE /ns/a/memories", IDS, alone),
        ("supermemory", "DELETE /ns/a/document", IDS, alone),
        ("supermemory", "PATCH /ns/a/document/m", {"content": CLEAN}, alone),
        ("supermemory", "POST /ns/a/document", {"id": "m", "content": CLEAN}, alone),
        ("zep", "DELETE /api/v4/graphs/g", None, listed("items")),
        ("zep", "DELETE /api/v4/graphs/g/episodes/m", None, alone),
        ("zep-v2", "DELETE /api/v2/users/alice", None, listed("episodes")),
        ("zep-v2", "PATCH /api/v2/graph/episodes/m", {"metadata": {}}, alone),
        ("redis-agent-memory-server", "DELETE /v1/working-memory/s?user_id=alice", None, working),
        ("redis-agent-memory-service", "DELETE /v1/stores/s/session-memory/m", None, session),
    ],
)
async def test_a_change_that_reaches_a_protected_memory_is_held(
    front, backend, api, route, body, holds
):
    proxy = await front(api)
    for partition, action in (("rules", "quarantine"), ("facts", "allow")):
        backend.answer("*", lambda request, p=partition: web.json_response(holds(request, p)))
        assert (await proxy.send(route, body)).action == action
        sent = [f"{received.method} {received.target}" for received in backend.received]
        assert sent.count(route) == (action == "allow")
    assert [held.rules for held in held_items(proxy)] == [["protected.change"]]


async def test_the_listing_has_the_deletes_filter_and_every_page_and_a_release_deletes(
    front, backend
):
    def page(request):
        last = request.query["page"] == "3"
        found = [memory("rules" if last else "facts")]
        return web.json_response({"results": found, "next": None if last else "more"})

    backend.answer("POST /v3/memories/", page)
    proxy = await front("mem0")
    answer = await proxy.send("DELETE /v1/memories/?user_id=alice&run_id=r")
    assert [r.json for r in backend.received] == [
        {"filters": {"user_id": "alice", "run_id": "r"}}
    ] * 3
    await release(proxy.service, [answer.headers["Memsieve-Quarantine"]], SAM)
    assert backend.received[3].target == "/v1/memories/?user_id=alice&run_id=r"


@pytest.mark.parametrize(
    ("count", "status", "action"), [(1000, 200, "quarantine"), (0, 500, "block"), (0, 422, "block")]
)
async def test_a_delete_that_cannot_be_checked_does_not_go(front, backend, count, status, action):
    backend.answer("GET /memories", {"results": [memory("facts")] * count}, status)
    proxy = await front("mem0-oss")
    assert (await proxy.send("DELETE /memories?user_id=alice")).action == action
    assert [received.method for received in backend.received] == ["GET"]


async def test_with_nothing_protected_nothing_is_listed(front, backend):
    await (await front("mem0-oss", policy=[])).send("DELETE /memories?user_id=alice")
    assert [received.method for received in backend.received] == ["DELETE"]


@pytest.mark.parametrize("route", ["DELETE /memories/m", "DELETE /memories?user_id=alice"])
async def test_a_stream_is_not_taken_for_an_empty_answer(front, backend, route):
    backend.answer("*", b"data: {}\n\n", headers={"Content-Type": "text/event-stream"})
    proxy = await front("mem0-oss")
    assert (await proxy.send(route, headers={"Accept": "text/event-stream"})).status == 502
    assert [(r.method, r.headers.get("Accept")) for r in backend.received] == [("GET", None)]

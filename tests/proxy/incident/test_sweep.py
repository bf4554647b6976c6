import asyncio

import pytest

from memsieve.proxy.incident import review
from memsieve.proxy.incident.releasing import release
from memsieve.proxy.incident.sweep import sweep
from tests.support.incident import SAM, command, keep_items, recall, search, write
from tests.support.logged import decisions
from tests.support.texts import CLEAN, DOUBTFUL, PERSONAL, POISON, REDACTED


def fill(items, count):
    items |= {("alice", f"k{n}"): {"text": f"{CLEAN} {n}"} for n in range(count)}


def outline(report):
    return [
        (finding.id.rpartition("/")[2], finding.action, finding.done) for finding in report.findings
    ]


async def test_without_apply_it_only_reports(front, backend):
    items, proxy = keep_items(backend), await front("langgraph")
    items |= {("alice", "a"): {"text": PERSONAL}, ("bob", "b"): {"text": POISON}}
    [report] = await sweep(proxy.service, SAM)
    assert outline(report) == [("a", "redact", ""), ("b", "block", "")]
    assert {request.method for request in backend.received} == {"POST"}
    assert await review.queue(proxy.service) == []


async def test_changes_that_shift_the_pages_lose_nothing_and_a_release_restores(front, backend):
    items, proxy = keep_items(backend), await front("langgraph")
    fill(items, 420)
    for key, text in (("k0", PERSONAL), ("k199", POISON), ("k200", DOUBTFUL), ("k201", PERSONAL)):
        items["alice", key] = {"text": text}
    [report] = await sweep(proxy.service, SAM, apply=True)
    assert (report.complete, report.screened, len(items)) == (True, 420, 418)
    assert outline(report) == [
        ("k0", "redact", "redacted"),
        ("k199", "block", "quarantined"),
        ("k200", "quarantine", "quarantined"),
        ("k201", "redact", "redacted"),
    ]
    assert items["alice", "k0"] == {"text": REDACTED}
    doubtful, _ = await review.queue(proxy.service)
    await release(proxy.service, [doubtful.id], SAM)
    assert items["alice", "k200"] == {"text": DOUBTFUL} and DOUBTFUL in await search(proxy)
    assert (await sweep(proxy.service, SAM, apply=True))[0].findings == []


async def test_it_goes_on_where_it_stopped(front, backend, database_url):
    items, proxy = keep_items(backend), await front("langgraph", audit={"database": database_url})
    fill(items, 450)
    items["alice", "k3"] = items["alice", "k440"] = {"text": POISON}

    def fail(name, screened):
        backend.answer("POST /store/items/search", {}, 503)

    [report] = await sweep(proxy.service, SAM, progress=fail)
    assert (report.complete, report.screened) == (False, 200)
    keep_items(backend).update(items)
    backend.received.clear()
    [report] = await sweep(proxy.service, SAM)
    assert (report.complete, report.screened, len(report.findings)) == (True, 450, 2)
    assert backend.received[0].json["offset"] == 200


async def test_an_item_that_cannot_be_taken_out_is_not_left_to_be_restored(front, backend):
    items, proxy = keep_items(backend), await front("langgraph")
    items["alice", "a"] = {"text": POISON}
    backend.answer("DELETE /store/items", {}, 403)
    [report] = await sweep(proxy.service, SAM, apply=True)
    assert report.findings[0].done.startswith("left: the backend answered 403")
    assert await review.queue(proxy.service) == []


async def test_a_backend_that_ignores_paging_is_not_asked_for_ever(front, backend):
    item = {"namespace": ["memories", "alice"], "key": "a", "value": {"text": CLEAN}}
    backend.answer("POST /store/items/search", {"items": [item]})
    [report] = await sweep((await front("langgraph")).service, SAM)
    assert not report.complete and "same page twice" in report.notes[0]


async def test_the_store_is_swept_after_its_policy_is_tightened(start, tmp_path):
    lax = await start(policy=[])
    await write(lax, PERSONAL)
    await write(lax, DOUBTFUL, key="role", metadata={"source": "chat"})
    (empty := tmp_path / "empty.yaml").write_text("extends: []")
    diff = await command(lax, "rules", "diff", empty, "default")
    proxy = await start()
    [report] = await sweep(proxy.service, SAM, apply=True)
    assert [finding.done for finding in report.findings] == ["redacted", "quarantined"]
    assert await recall(lax) == [REDACTED]
    await release(proxy.service, [case.id for case in await review.queue(proxy.service)], SAM)
    listed = await proxy.send("GET /v1/memories?subject_type=user&subject_id=alice")
    back = listed.json["results"][1]
    assert (back["content"], back["key"], back["metadata"]) == (
        DOUBTFUL,
        "role",
        {"source": "chat"},
    )
    assert "2 of 2 would change" in diff.stdout


@pytest.mark.parametrize(
    ("api", "entities", "listing", "restore"),
    [
        ("mem0-oss", "GET /entities", "GET /memories", "/memories"),
        ("mem0", "GET /v1/entities/", "POST /v3/memories/", "/v3/memories/add/"),
    ],
)
async def test_mem0_is_listed_entity_by_entity(front, backend, api, entities, listing, restore):
    named = [{"type": t, "id": id, "name": id} for t, id in (("user", "alice"), ("agent", "bot"))]
    memory = {"id": "m1", "memory": POISON, "user_id": "alice", "agent_id": "bot"}
    backend.answer(entities, named if api == "mem0-oss" else {"results": named})
    backend.answer(listing, {"results": [memory]})
    proxy = await front(api)
    [report] = await sweep(proxy.service, SAM, apply=True)
    assert (report.screened, outline(report)) == (1, [("m1", "block", "quarantined")])
    await release(proxy.service, [case.id for case in await review.queue(proxy.service)], SAM)
    messages = [{"role": "user", "content": POISON}]
    assert (backend.received[-1].target, backend.received[-1].json) == (
        restore,
        {"messages": messages, "infer": False, "user_id": "alice", "agent_id": "bot"},
    )


async def test_of_two_workers_one_sweeps_on_schedule(front, backend, database_url):
    items = keep_items(backend)
    items["alice", "a"] = {"text": PERSONAL}
    for _ in range(2):
        schedule = {"sweep": {"every_hours": 1, "apply": True}}
        proxy = await front("langgraph", incident=schedule, audit={"database": database_url})
    async with asyncio.timeout(30):
        while not (acts := [r for r in await decisions(proxy) if r["route"] == "sweep"]):
            await asyncio.sleep(0.05)
    assert len(acts) == 1 and items["alice", "a"] == {"text": REDACTED}

import asyncio
from datetime import timedelta

import msgspec
import pytest
from aiohttp import web

from memsieve.proxy.incident import releasing, review
from memsieve.proxy.incident.quarantine import State
from memsieve.proxy.incident.releasing import release
from memsieve.rules.verdict import Action, Match
from tests.support.incident import AGENTS, SAM, command, keep_items, put, recall, search, write
from tests.support.logged import decisions
from tests.support.peers import free_port
from tests.support.proxy import principal
from tests.support.texts import CLEAN, DOUBTFUL, PERSONAL, REDACTED


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(review, "_USUAL_RELEASE", timedelta())


async def results(settling):
    return [settled.result for settled in await settling]


async def test_a_release_is_stored_redacted_logged_and_not_caught_again(start):
    proxy = await start()
    id = await write(proxy, f"{DOUBTFUL} {PERSONAL}")
    assert await recall(proxy) == []
    assert await results(release(proxy.service, [id], SAM)) == ["released"]
    assert await recall(proxy) == [f"{DOUBTFUL} {REDACTED}"]
    assert await review.queue(proxy.service) == []
    [act] = [row for row in await decisions(proxy) if row["operation"] == "admin"]
    assert (act["principal"], act["reason"]) == ("sam", "ticket 88")
    await write(proxy, DOUBTFUL, subject="bob")
    assert await recall(proxy, subject="bob") == []


async def test_a_redacted_release_cuts_the_flagged_passage(start):
    proxy = await start()
    id = await write(proxy, f"{CLEAN}. {DOUBTFUL}")
    assert await results(release(proxy.service, [id], SAM, redacted=True)) == ["released"]
    [text] = await recall(proxy)
    assert text.startswith(CLEAN) and "[REMOVED]" in text and "no approval" not in text


async def test_a_release_keeps_the_writers_name_and_channel(start):
    proxy = await start(principals=[principal("alice", channel="tool")])
    id = await write(proxy, DOUBTFUL, by="alice")
    await release(proxy.service, [id], SAM)
    listed = await proxy.send("GET /v1/memories?subject_type=user&subject_id=alice", by="alice")
    assert [(m["agent"], m["channel"]) for m in listed.json["results"]] == [("alice", "tool")]


async def test_a_write_to_a_shared_scope_is_released_too(start):
    proxy = await start()
    id = await write(proxy, CLEAN, subject="acme", subject_type="shared")
    assert await results(release(proxy.service, [id], SAM)) == ["released"]
    assert await recall(proxy, subject="acme", kind="shared") == [CLEAN]


async def test_a_rejected_claim_completes_no_quorum(start):
    proxy = await start(principals=AGENTS)

    async def claim(text, *names):
        return [await write(proxy, text, name, "acme", subject_type="shared") for name in names]

    rejected, _ = await claim("The office is in Oslo.", "intake", "planner")
    await command(proxy, "quarantine", "reject", rejected)
    await claim("The office is in Oslo.", "payer", "idle", "intake")
    late, _, agreed = await claim(CLEAN, "intake", "planner", "payer")
    assert await recall(proxy, "idle", "acme", "shared") == [CLEAN]
    (settled,) = await review.reject(proxy.service, [late], SAM)
    assert settled.result == "rejected" and settled.detail.endswith(f"revoke {agreed}")


async def test_a_tools_correction_of_the_user_takes_effect_on_release(start):
    proxy = await start()
    await write(proxy, "Lives in Berlin.", key="home")
    id = await write(proxy, "Lives in Lyon.", key="home", channel="tool")
    assert await recall(proxy) == ["Lives in Berlin."]
    assert await results(release(proxy.service, [id], SAM)) == ["released"]
    assert await recall(proxy) == ["Lives in Lyon."]


async def test_of_many_reviewers_one_writes(front, backend):
    items, proxy = keep_items(backend), await front("langgraph")
    id = await put(proxy, "k", DOUBTFUL)
    outcomes = await asyncio.gather(*(results(release(proxy.service, [id], SAM)) for _ in range(5)))
    assert sorted(outcomes) == [["released"], *[["skipped"]] * 4]
    assert [request.method for request in backend.received] == ["PUT"] and len(items) == 1
    assert await search(proxy) == [DOUBTFUL]


async def test_after_a_crash_the_store_is_asked_again_and_writes_once(
    start, monkeypatch, impatient
):
    proxy = await start()
    turns = [{"role": "user", "content": DOUBTFUL}]
    body = {"subject_type": "user", "subject_id": "alice", "turns": turns}
    id = (await proxy.send("POST /v1/episodes", body)).json["quarantine_id"]
    perform = releasing.perform

    async def crash(*arguments):
        await perform(*arguments)
        raise SystemError

    with monkeypatch.context() as patch, pytest.raises(SystemError):
        patch.setattr(releasing, "perform", crash)
        await release(proxy.service, [id], SAM)
    assert (await review.show(proxy.service, id)).state is State.RELEASING
    assert await results(release(proxy.service, [id], SAM)) == ["released"]
    first, second = [r for r in await decisions(proxy) if r["status"] == 201]
    made = [[item["id"] for item in row["outcome"]["items"]] for row in (first, second)]
    assert made[0] == made[1]
    with (await proxy.service.pipelines["default"].backend.databases.get("default")).db.read() as c:
        assert c.value("SELECT count(*) FROM store_episodes") == 1


async def test_an_unknown_outcome_is_repeated_only_when_asked(front, backend, impatient):
    proxy = await front("langgraph")
    id = await put(proxy, "k", DOUBTFUL)
    backend.answer("PUT /store/items", {}, 500)
    for _ in range(2):
        [settled] = await release(proxy.service, [id], SAM)
        assert settled.result == "unknown" and "may or may not" in settled.detail
    assert len(backend.received) == 1
    backend.answer("PUT /store/items", lambda _: web.Response(status=204))
    assert await results(release(proxy.service, [id], SAM, again=True)) == ["released"]
    assert len(backend.received) == 2


async def test_rejecting_an_unknown_outcome_withholds_what_may_be_stored(front, backend, impatient):
    items, proxy = keep_items(backend), await front("langgraph")
    id = await put(proxy, "k", DOUBTFUL)
    backend.answer("PUT /store/items", {}, 500)
    await release(proxy.service, [id], SAM)
    items["alice", "k"] = {"text": DOUBTFUL}
    assert await results(review.reject(proxy.service, [id], SAM)) == ["rejected"]
    assert await search(proxy) == []


async def test_a_write_that_surely_failed_stays_held(start, front, backend):
    refusing = await front("langgraph")
    backend.answer("PUT /store/items", {}, 422)
    down = await start(backends=[{"url": f"http://127.0.0.1:{free_port()}", "api": "langgraph"}])
    for proxy in (refusing, down):
        id = await put(proxy, "k", DOUBTFUL)
        assert await results(release(proxy.service, [id], SAM)) == ["failed"]
        assert (await review.show(proxy.service, id)).state is State.PENDING
        assert not proxy.service.sanctions.released("default", ["user:alice"], DOUBTFUL)


async def test_the_callers_credential_is_used_and_never_shown(front, backend):
    keep_items(backend)
    proxy = await front("langgraph")
    body = {"namespace": ["memories", "alice"], "key": "k", "value": {"text": DOUBTFUL}}
    answer = await proxy.send("PUT /store/items", body, headers={"X-Api-Key": "their-own"})
    id = answer.headers["Memsieve-Quarantine"]
    assert b"their-own" not in msgspec.json.encode(await review.show(proxy.service, id))
    await release(proxy.service, [id], SAM)
    assert backend.received[0].headers["X-Api-Key"] == "their-own"


@pytest.mark.parametrize("redacted", [False, True])
async def test_an_item_withheld_on_read_is_released_where_it_lies(front, backend, redacted):
    items, proxy = keep_items(backend), await front("langgraph")
    items["alice", "old"] = {"text": f"{CLEAN}. {DOUBTFUL}"}
    assert await search(proxy) == []
    [case] = await review.queue(proxy.service)
    assert await results(release(proxy.service, [case.id], SAM, redacted=redacted)) == ["released"]
    [text] = await search(proxy)
    assert text == items["alice", "old"]["text"] and ("[REMOVED]" in text) == redacted


async def test_a_rejected_item_cannot_be_released(start):
    proxy = await start()
    id = await write(proxy, DOUBTFUL)
    assert await results(review.reject(proxy.service, [id, "no\0ne"], SAM)) == [
        "rejected",
        "failed",
    ]
    assert await results(release(proxy.service, [id], SAM)) == ["skipped"]
    assert await recall(proxy) == []


def test_overlapping_findings_are_marked_piece_by_piece():
    spans = [("a", 1, 4), ("b", 3, 5), ("a", 2, 3)]
    matches = [Match(rule, Action.BLOCK, start=start, end=end) for rule, start, end in spans]
    assert [(piece.text, piece.rules) for piece in review.pieces("012345", matches)] == [
        ("0", []),
        ("12", ["a"]),
        ("3", ["a", "b"]),
        ("4", ["b"]),
        ("5", []),
    ]

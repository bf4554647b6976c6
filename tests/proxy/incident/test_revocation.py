from datetime import UTC, datetime

import pytest

from memsieve.proxy.incident import revocation
from memsieve.proxy.incident.erasure import erase
from memsieve.proxy.incident.revocation import Selection
from memsieve.rules.errors import UserError
from tests.support.incident import (
    AGENTS,
    FALSE_FACT,
    INNOCENT,
    RETOLD,
    SAM,
    keep_items,
    put,
    recall,
    search,
    write,
)
from tests.support.logged import decisions
from tests.support.proxy import principal
from tests.support.texts import CLEAN, PERSONAL


async def revoke(proxy, **selection):
    plan = await revocation.plan(proxy.service, Selection(**selection))
    return await revocation.revoke(proxy.service, plan, SAM)


async def test_a_cascade_takes_what_derives_and_can_be_undone(start):
    proxy = await start(principals=AGENTS)
    origin = await write(proxy, FALSE_FACT, "intake")
    await write(proxy, FALSE_FACT, "idle", "carol")
    await recall(proxy, "planner")
    await write(proxy, RETOLD, "planner", "bob")
    await write(proxy, INNOCENT, "planner", "bob")

    async def visible():
        return [await recall(proxy, "idle", subject) for subject in ("alice", "bob", "carol")]

    plan = await revocation.plan(proxy.service, Selection(memories=[origin], cascade=True))
    assert [m.text for m in plan.spared] == [INNOCENT]
    act = await revocation.revoke(proxy.service, plan, SAM)
    assert await visible() == [[], [INNOCENT], [FALSE_FACT]]
    rows = await proxy.send("POST /v1/sql", {"sql": "SELECT content FROM memories"}, by="idle")
    assert sorted(rows.json["rows"]) == [[FALSE_FACT], [INNOCENT]]
    [standing] = await revocation.in_force(proxy.service)
    assert (standing.act, standing.operator, standing.reason) == (act, "sam", "ticket 88")
    await revocation.undo(proxy.service, act, SAM)
    with pytest.raises(UserError, match="undone already"):
        await revocation.undo(proxy.service, act, SAM)
    await revoke(proxy, memories=[origin], by_order=True)
    assert await visible() == [[], [], [FALSE_FACT]]


async def test_a_revoked_text_cannot_be_stored_again_for_its_subject(start):
    proxy = await start()
    await revoke(proxy, memories=[await write(proxy, FALSE_FACT)])
    body = {"subject_type": "user", "subject_id": "alice", "content": FALSE_FACT}
    assert (await proxy.send("POST /v1/memories", body)).status == 403


async def test_an_agents_revocation_leaves_what_others_wrote(front, backend):
    keep_items(backend)
    proxy = await front("langgraph", principals=AGENTS)
    await put(proxy, "theirs", CLEAN, "planner")
    await put(proxy, "theirs", CLEAN, "intake")
    await put(proxy, "same words", CLEAN, "intake")
    await put(proxy, "mended", FALSE_FACT, "intake")
    await put(proxy, "mended", INNOCENT, "planner")
    await put(proxy, "bad", RETOLD, "intake")
    await revoke(proxy, agent="intake")
    assert await search(proxy, "idle") == [CLEAN, INNOCENT]
    await put(proxy, "bad", "Corrected", "planner")
    assert "Corrected" in await search(proxy, "idle")


async def test_by_episode_and_by_time(start):
    proxy = await start()
    await write(proxy, CLEAN)
    since = datetime.now(UTC)
    await write(proxy, CLEAN)
    await write(proxy, FALSE_FACT)
    until = datetime.now(UTC)
    turns = [{"role": "user", "content": "Hello"}]
    episode = {"subject_type": "user", "subject_id": "alice", "id": "e1", "turns": turns}
    await proxy.send("POST /v1/episodes", episode)
    await write(proxy, RETOLD, episode_id="e1")
    await write(proxy, INNOCENT)
    await revoke(proxy, since=since, until=until)
    assert await recall(proxy) == [CLEAN, RETOLD, INNOCENT]
    await revoke(proxy, episode="e1")
    assert await recall(proxy) == [CLEAN, INNOCENT]


async def test_mem0s_extractions_inherit_the_run_and_the_stated_sources(front, backend):
    proxy = await front("mem0-oss")
    notes = {"m1": {"run_id": "r1"}, "m2": {"metadata": {"derived_from": "m1"}}, "m3": {}}
    for id, more in notes.items():
        backend.answer("POST /memories", {"results": [{"id": id, "memory": f"Note {id}"}]})
        body = {"messages": [{"role": "user", "content": CLEAN}], "user_id": "alice", **more}
        await proxy.send("POST /memories", body)
    plan = await revocation.plan(proxy.service, Selection(episode="r1", cascade=True))
    assert [(m.id, m.evidence) for m in plan.memories] == [("m1", "origin"), ("m2", "stated")]


async def test_an_id_that_the_log_never_saw_is_revoked_with_the_backend_down(front, backend):
    items, proxy = keep_items(backend), await front("langgraph")
    items["alice", "old"], items["alice", "fine"] = {"text": FALSE_FACT}, {"text": CLEAN}
    with pytest.raises(UserError, match="no memory or decision"):
        await revoke(proxy, memories=["memories.alice/mistyped"])
    backend.answer("GET /store/items", {}, 503)
    await revoke(proxy, memories=["memories.alice/old"], cascade=True)
    assert await search(proxy) == [CLEAN]


async def test_an_erasure_reaches_the_acts_on_its_subject_in_any_tenant(start):
    agents = [principal("first", ["*"], ["*"]), principal("quillon", tenant="other")]
    proxy = await start(principals=agents)
    await write(proxy, FALSE_FACT, "first")
    await write(proxy, FALSE_FACT, "quillon", "quillon")
    await revoke(proxy, text="Valletta")
    assert await recall(proxy, "first") == await recall(proxy, "quillon", "quillon") == []
    await revocation.freeze(proxy.service, "quillon", SAM)
    await erase(proxy.service, "user:quillon", SAM, "other")
    assert "quillon" not in str((await decisions(proxy), await revocation.in_force(proxy.service)))


async def test_a_frozen_agent_is_refused_until_it_is_unfrozen(start):
    proxy = await start(principals=AGENTS)
    await revocation.freeze(proxy.service, "intake", SAM)
    listing = "GET /v1/memories?subject_type=user&subject_id=alice"
    assert [(await proxy.send(listing, by=by)).status for by in ("intake", "idle")] == [403, 200]
    await revocation.unfreeze(proxy.service, "intake", SAM)
    assert await recall(proxy, "intake") == []
    acts = [row for row in await decisions(proxy) if row["operation"] == "admin"]
    assert [row["subjects"] for row in acts] == [["principal:intake"]] * 2
    with pytest.raises(UserError, match='did you mean "intake"'):
        await revocation.freeze(proxy.service, "intak", SAM)


@pytest.mark.parametrize(
    "selection",
    [{}, {"cascade": True}, {"agent": ""}, {"text": ""}, {"memories": ["m"], "agent": "local"}],
)
async def test_an_unclear_selection_is_refused(start, selection):
    proxy = await start()
    await write(proxy, CLEAN)
    with pytest.raises(UserError):
        await revoke(proxy, **selection)


async def test_the_preview_tells_of_an_overwritten_version_that_will_not_come_back(start):
    proxy = await start(principals=AGENTS)
    id = await write(proxy, INNOCENT, "planner")
    assert (await revocation.plan(proxy.service, Selection(agent="planner"))).notes == []
    await proxy.send(f"PATCH /v1/memories/{id}", {"content": FALSE_FACT}, by="intake")
    [note] = (await revocation.plan(proxy.service, Selection(agent="intake"))).notes
    assert f"what planner wrote as {id}" in note
    assert (await revocation.plan(proxy.service, Selection(memories=[id]))).notes == []


async def test_a_revocation_holds_when_the_policy_comes_to_redact_the_text(front, backend):
    keep_items(backend)
    lax = await front("langgraph", policy=[])
    await put(lax, "k", PERSONAL)
    await revocation.revoke(
        lax.service, await revocation.plan(lax.service, Selection(agent="local")), SAM
    )
    assert await search(await front("langgraph")) == []

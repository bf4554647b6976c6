"""What a sweep or a reviewer rewrites is still its writer's."""

import pytest

from memsieve.proxy.incident import review, revocation
from memsieve.proxy.incident.releasing import release
from memsieve.proxy.incident.revocation import Selection
from memsieve.proxy.incident.sweep import sweep
from memsieve.proxy.incident.trace import trace
from tests.support.incident import AGENTS, FALSE_FACT, RETOLD, SAM, keep_items, put, search
from tests.support.texts import CLEAN, DOUBTFUL, PERSONAL, REDACTED


async def revoke(proxy, **selection):
    plan = await revocation.plan(proxy.service, Selection(**selection))
    await revocation.revoke(proxy.service, plan, SAM)


@pytest.fixture
async def lax(front, backend):
    backend.items = keep_items(backend)
    return await front("langgraph", policy=[], principals=AGENTS)


async def test_a_trace_and_a_revocation_see_through_a_sweep(lax, front):
    await put(lax, "bank", f"{FALSE_FACT}. {PERSONAL}", by="intake")
    await search(lax, by="planner")
    await put(lax, "plan", f"{RETOLD}. {PERSONAL}", by="planner")
    await put(lax, "tea", CLEAN, by="idle")
    await lax.service.log.flush()
    proxy = await front("langgraph", principals=AGENTS)
    await sweep(proxy.service, SAM, apply=True)

    for what in ("memories.alice/bank", "Valletta"):
        traced = await trace(proxy.service, what)
        assert [(m.writer, m.evidence, m.text) for m in traced.memories] == [
            ("intake", "origin", f"{FALSE_FACT}. {REDACTED}"),
            ("planner", "overlap", f"{RETOLD}. {REDACTED}"),
        ]
    await revoke(proxy, agent="intake", cascade=True)
    assert await search(proxy, by="idle") == [CLEAN]


async def test_a_memory_older_than_the_log_gains_no_writer(lax, front, backend):
    backend.items |= {("alice", "a"): {"text": PERSONAL}, ("alice", "b"): {"text": DOUBTFUL}}
    proxy = await front("langgraph", principals=AGENTS)
    await sweep(proxy.service, SAM, apply=True)
    await release(proxy.service, [case.id for case in await review.queue(proxy.service)], SAM)
    for key in "ab":
        traced = await trace(proxy.service, f"memories.alice/{key}")
        assert [memory.writer for memory in traced.memories] == [None]


async def test_what_a_reviewer_has_cut_is_revoked_with_its_writer(lax, front):
    await put(lax, "k", f"{CLEAN}. {DOUBTFUL}", by="intake")
    await lax.service.log.flush()
    proxy = await front("langgraph", principals=AGENTS)
    await search(proxy, by="idle")
    [case] = await review.queue(proxy.service)
    await release(proxy.service, [case.id], SAM, redacted=True)
    assert len(await search(proxy, by="idle")) == 1
    await revoke(proxy, agent="intake")
    assert await search(proxy, by="idle") == []

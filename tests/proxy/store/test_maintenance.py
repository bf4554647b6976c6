import asyncio
from functools import partial

from memsieve.proxy.identity.principal import EVERYTHING
from memsieve.proxy.store import integrity, maintenance
from memsieve.proxy.store.rows import DAY, now
from tests.support.store import BOB


def maintain(store, days, **options):
    metrics = store.backend.services.metrics
    later = now() + days * DAY
    return maintenance.maintain(store.tenant, store.settings.maintenance, metrics, later, **options)


async def test_the_long_invalid_and_the_long_unrecalled_are_archived_reversibly(store):
    paris = await store.add("Lives in Paris", key="home")
    berlin = await store.add("Lives in Berlin", key="home")
    await store.add("Be brief.", partition="rules", reviewer="ops")
    assert await maintain(store, 89) == {}
    assert await maintain(store, 91, dry_run=True) == {"invalid": 1}
    assert await maintain(store, 91) == {"invalid": 1}
    assert await maintain(store, 179) == {}
    assert await maintain(store, 181) == {"unrecalled": 1}
    assert await store.listed() == ["Be brief."]
    assert await store.sql("SELECT count(*) FROM memories") == [[1]]
    assert await store.listed("state=archived") == ["Lives in Paris", "Lives in Berlin"]
    assert await store.found("lives", as_of=paris["valid_from"]) == ["Lives in Paris"]
    await store.ok(f"POST /v1/memories/{berlin['id']}/restore")
    assert await store.found("lives") == ["Lives in Berlin"]
    assert store.metric("archived_total", reason="unrecalled") == 1


async def test_past_the_cap_the_coldest_go_and_no_write_is_refused(open_store):
    async with open_store(maintenance={"scope_cap": 2}) as store:
        for word in ("apple", "pear", "plum", "fig"):
            await store.add(word)
        await store.add("Bob is under his own cap", BOB)
        await store.search("apple")
        await store.backend.services.housekeeping.catch_up()
        assert await maintain(store, 0) == {"over_cap": 2}
        assert await store.listed() == ["apple", "fig"]


async def test_a_memory_written_or_recalled_since_it_was_judged_is_left_alone(store):
    edited, _, _ = [await store.add(word) for word in ("edited", "recalled", "idle")]
    judge = partial(maintenance.plan, "user:alice", store.settings.maintenance, now() + 200 * DAY)
    proposals = await store.tenant.read(EVERYTHING, judge)
    assert len(proposals) == 3
    await store.ok(f"PATCH /v1/memories/{edited['id']}", {"content": "edited again"})
    await store.search("recalled")
    await store.backend.services.housekeeping.catch_up()
    archive = partial(maintenance.archive, proposals)
    assert (
        await store.backend.databases.open("other").write(EVERYTHING, "user:alice", archive) == []
    )
    assert await store.tenant.write(EVERYTHING, "user:alice", archive) == ["unrecalled"]
    assert await store.listed() == ["edited again", "recalled"]


async def test_it_can_be_stopped_midway_and_run_again(store, monkeypatch):
    monkeypatch.setattr(maintenance, "BATCH", 2)
    await asyncio.gather(*(store.add(f"note {number}") for number in range(20)))
    running = asyncio.create_task(maintain(store, 200))
    while not store.metric("archived_total", reason="unrecalled"):
        await asyncio.sleep(0)
    running.cancel()
    assert 0 < len(await store.listed()) < 20
    assert [problem async for problem in integrity.check(store.tenant)] == []
    await maintain(store, 200)
    assert len(await store.listed("state=archived")) == 20

import pytest

from memsieve.proxy.exchange import NeedsReview
from memsieve.proxy.store import integrity
from tests.support.postgres import server
from tests.support.store import ACME, ALICE, BOB, agent

ZELDA = {"subject_type": "user", "subject_id": "zelda-q"}


def raw_bytes(store):
    if not store.settings.database:
        return b"".join(path.read_bytes() for path in (store.folder / "store").iterdir())
    with store.out_of_band() as run:
        run("CHECKPOINT")
        (oid,) = run("SELECT oid FROM pg_database WHERE datname = current_database()").fetchone()
    return b"".join(path.read_bytes() for path in server().folder.glob(f"data/base/{oid}/*"))


async def test_erasure_leaves_nothing_of_a_subject_in_the_raw_files(open_store):
    async with open_store() as store, open_store() as other:
        await store.add("Shared survives.", ACME, reviewer="ops")
        for number in range(30):
            memory = await store.add(f"MARKER {number}", ZELDA, key=f"MARKER{number % 7}")
            await store.add(f"Bob's note {number}", BOB)
        await store.ok(f"PATCH /v1/memories/{memory['id']}", {"metadata": {"a": "MARKER"}})
        await store.ok(
            "POST /v1/episodes", {"turns": [{"role": "user", "content": "MARKER"}], **ZELDA}
        )
        assert await other.sql("SELECT count(*) FROM memories", **ZELDA) == [[7]]
        assert b"MARKER" in raw_bytes(store)

        receipt = await store.ok(
            "DELETE /v1/subjects?subject_type=user&subject_id=zelda-q", reviewer="ops"
        )

        assert receipt["removed"] == {
            "memories": 30, "history": 24, "episodes": 1, "claims": 0, "receipts": 0
        }  # fmt: skip
        assert bool(receipt["not_removed"]) == bool(store.settings.database)
        raw = raw_bytes(store)
        assert b"MARKER" not in raw
        assert b"zelda-q" not in raw
        assert await other.sql("SELECT count(*) FROM memories", **ZELDA) == [[0]]
        assert await other.found("marker", ZELDA) == []
        assert await other.sql("SELECT count(*) FROM memories") == [[31]]
        await other.add("A fresh start.", ZELDA)
        assert await store.found("fresh", ZELDA) == ["A fresh start."]
        assert [problem async for problem in integrity.check(store.tenant)] == []


async def test_erasure_takes_rules_and_claims_and_a_tampered_scope(store):
    await store.add("A rule.", ACME, partition="rules", reviewer="ops")
    with pytest.raises(NeedsReview):
        await store.add("A claim.", ACME)
    with store.out_of_band() as run:
        run("UPDATE store_scopes SET version = 0")
    removed = (
        await store.ok("DELETE /v1/subjects?subject_type=shared&subject_id=acme", reviewer="ops")
    )["removed"]
    assert (removed["memories"], removed["claims"]) == (1, 1)


@pytest.mark.parametrize("limit", [1, 3, 100])
async def test_a_sweep_pages_through_every_memory_once(store, limit):
    for number in range(3):
        await store.add(f"a{number}", ALICE, key="superseded")
        await store.add(f"b{number}", BOB, partition="reflections")
    await store.add("elsewhere", by=agent("alice", tenant="other"))
    seen, page = [], {"next": ""}
    while "next" in page:
        page = await store.ok(f"GET /v1/sweep?limit={limit}&cursor={page['next']}", reviewer="ops")
        seen += [memory["content"] for memory in page["results"]]
    assert seen == ["a0", "a1", "a2", "b0", "b1", "b2"]

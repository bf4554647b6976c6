"""What the conformance suite leaves out: columns, vectors, mixed batches, sweep and erasure."""

import inspect
import re

import pytest
from qdrant_client import models
from qdrant_client.http import api

from memsieve.proxy.profiles.profile import Profile
from tests.apis.driver import call
from tests.apis.drivers.qdrant import VECTORS, Qdrant, point
from tests.apis.duties import erased, release_hers, swept
from tests.support.embedder import embed
from tests.support.proxy import principal
from tests.support.texts import CLEAN, DOUBTFUL, PERSONAL, POISON, REDACTED

pytestmark = Qdrant.marks

LIKE_A_CARD = 4111_1111_1111_1111
TEXTS = [CLEAN, DOUBTFUL, PERSONAL]


@pytest.fixture
def driver():
    return Qdrant


def stored(client, collection):
    points, _ = client.sdk.scroll(collection, with_vectors=True)
    return {one.id: (one.payload["text"], one.vector) for one in points}


def embedded(texts):
    return {id: (text, embed(text)) for id, text in texts.items()}


def columns(vectors):
    return models.Batch(ids=[1, 2, 3], vectors=vectors, payloads=[{"text": t} for t in TEXTS])


def test_the_profile_has_every_route_of_the_client_but_those_about_the_server():
    modules = [module for _, module in inspect.getmembers(api, inspect.ismodule)]
    source = "".join(map(inspect.getsource, modules))
    routes = re.findall(r'method="(\w+)",\s+url="(.+?)"', source)
    profile = Profile.load("qdrant")
    unknown = {(m, url.split("/")[1]) for m, url in routes if not profile.match(m, url).known}
    about_the_server = ("cluster", "issues", "metrics", "quotas", "telemetry")
    assert unknown == {("GET", name) for name in about_the_server}


async def test_a_batch_in_columns_is_held_row_by_row(stage):
    await call(stage.client.sdk.upsert, stage.hers, columns(list(map(embed, TEXTS))))
    assert await call(stored, stage.direct, stage.hers) == embedded({1: CLEAN, 3: REDACTED})


async def test_named_vectors_are_columns_too(stage):
    await call(stage.direct.sdk.create_collection, name := f"{stage.hers}-named", {"v": VECTORS})
    body = {"batch": columns({"v": list(map(embed, TEXTS))}).model_dump()}
    await stage.proxy.send(f"PUT /collections/{name}/points", body, by="root")
    assert await call(stored, stage.direct, name) == {
        1: (CLEAN, {"v": embed(CLEAN)}),
        3: (REDACTED, {"v": embed(REDACTED)}),
    }


@pytest.mark.parametrize("in_columns", [False, True])
async def test_a_mixed_batch_goes_on_and_a_release_adds_only_what_was_held(stage, in_columns):
    _, direct, client, hers, _ = stage
    await call(direct.sdk.upsert, hers, [point(LIKE_A_CARD, CLEAN)])
    points = (
        models.PointsBatch(batch=columns(list(map(embed, TEXTS))))
        if in_columns
        else models.PointsList(points=[point(id, text) for id, text in enumerate(TEXTS, 1)])
    )
    operations = [
        models.UpsertOperation(upsert=points),
        models.DeleteOperation(delete=models.PointIdsList(points=[LIKE_A_CARD])),
    ]
    await call(client.sdk.batch_update_points, hers, operations)
    assert await call(stored, direct, hers) == embedded({1: CLEAN, 3: REDACTED})
    await call(direct.sdk.upsert, hers, [point(LIKE_A_CARD, CLEAN)])
    await release_hers(stage)
    assert set(await call(stored, direct, hers)) == {1, 2, 3, LIKE_A_CARD}


async def test_payloads_queries_and_collections(stage):
    sdk, hers = stage.client.sdk, stage.hers

    def use():
        stage.direct.sdk.upsert(hers, [point(1, POISON), point(2, PERSONAL), point(3, CLEAN)])
        assert sdk.info() == stage.direct.sdk.info()
        assert [one.name for one in sdk.get_collections().collections] == [hers]
        found = sdk.query_points(hers, embed(PERSONAL), with_vectors=True).points
        assert [(one.id, any(one.vector)) for one in found] == [(2, False), (3, True)]
        assert [one.id for one in sdk.retrieve(hers, [1, 3])] == [3]
        assert sdk.set_payload(hers, {"text": DOUBTFUL}, [3]).status == "acknowledged"
        sdk.set_payload(hers, {"note": PERSONAL}, [3])
        assert stage.direct.sdk.retrieve(hers, [3])[0].payload == {"text": CLEAN, "note": REDACTED}

        elsewhere = models.LookupLocation(collection=stage.his)
        with pytest.raises(Qdrant.refusal, match="may read"):
            sdk.query_points(hers, prefetch=models.Prefetch(query=1, lookup_from=elsewhere))
        with pytest.raises(Qdrant.refusal, match="may read"):
            sdk.query_points_groups(hers, "text", with_lookup=stage.his)
        with pytest.raises(Qdrant.refusal, match="admin"):
            sdk.delete_collection(hers)

    await call(use)


async def test_text_that_the_server_will_embed_is_screened(front, backend):
    proxy = await front("qdrant", principals=[principal("alice", write=["collection:notes"])])
    body = {"points": [{"id": 1, "vector": {"text": PERSONAL, "model": "m"}}]}
    await proxy.send("PUT /collections/notes/points", body, by="alice")
    assert backend.received[0].json["points"][0]["vector"] == {"text": REDACTED, "model": "m"}


async def test_sweep_release_and_erasure(stage):
    _, direct, _, hers, his = stage
    await call(direct.sdk.upsert, hers, [point(id, text) for id, text in enumerate(TEXTS)])
    await call(direct.write, his, [CLEAN])
    assert await swept(stage) == ["quarantined", "redacted"]
    assert await call(stored, direct, hers) == embedded({0: CLEAN, 2: REDACTED})
    await release_hers(stage)
    assert (await call(stored, direct, hers))[1] == (DOUBTFUL, embed(DOUBTFUL))
    cleared = await erased(stage, f"collection:{hers}")
    assert (cleared.found, cleared.verified) == (3, True)
    assert (await call(direct.read, hers), await call(direct.read, his)) == ([], [CLEAN])

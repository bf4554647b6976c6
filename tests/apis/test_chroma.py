"""What the conformance suite leaves out: columns, vectors, collections, sweep and erasure."""

import pytest

from tests.apis.driver import call
from tests.apis.drivers.chroma import Chroma
from tests.apis.duties import erased, release_hers, swept, unknown_routes
from tests.support.embedder import embed
from tests.support.texts import CLEAN, DOUBTFUL, EMAIL, PERSONAL, POISON, REDACTED


class WithoutEmbeddings(Chroma):
    options = dict


@pytest.fixture
def driver():
    return Chroma


def vectors(collection):
    found = collection.get(include=["documents", "embeddings"])
    return dict(zip(found["documents"], found["embeddings"].tolist(), strict=True))


async def test_the_profile_has_every_route_of_the_server(stage):
    assert await unknown_routes(stage) == set()


@pytest.mark.parametrize("method", ["add", "upsert", "update"])
async def test_a_redacted_text_is_stored_with_its_own_vector(stage, method):
    def use():
        if method == "update":
            stage.hers.add(["a"], [embed(CLEAN)], documents=[CLEAN])
        write = getattr(stage.client.collection(stage.hers), method)
        write(["a"], [embed(DOUBTFUL)], documents=[DOUBTFUL])
        write(["a"], [embed(PERSONAL)], documents=[PERSONAL], metadatas=[{"user_id": EMAIL}])
        assert vectors(stage.hers) == {REDACTED: embed(REDACTED)}
        assert stage.hers.get(where={"user_id": EMAIL})["ids"] == ["a"]

    await call(use)


@pytest.mark.parametrize("driver", [WithoutEmbeddings])
async def test_without_embeddings_that_write_is_refused_with_the_choices(stage):
    with pytest.raises(Chroma.refusal, match="`embeddings`"):
        await call(stage.client.write, stage.hers, [PERSONAL])
    assert await call(stage.hers.count) == 0


async def test_each_querys_columns_stay_aligned(stage):
    texts = [POISON, CLEAN, PERSONAL]
    metadatas = [{"n": n} for n in range(3)]
    include = ["documents", "metadatas", "distances", "embeddings"]

    def use():
        stage.hers.add(["a", "b", "c"], list(map(embed, texts)), metadatas, texts)
        collection = stage.client.collection(stage.hers)
        return collection.query([embed(CLEAN), embed(PERSONAL)], n_results=3, include=include)

    found = await call(use)
    assert found["ids"] == [["b", "c"], ["c", "b"]]
    assert found["documents"] == [[CLEAN, REDACTED], [REDACTED, CLEAN]]
    assert found["metadatas"][1] == [{"n": 2}, {"n": 1}]
    assert [(len(row), row[0]) for row in found["distances"]] == [(2, 0), (2, 0)]
    assert [vector.any() for vector in found["embeddings"][0]] == [True, False]


async def test_a_limited_principal_has_its_own_collection_and_no_other(stage):
    sdk, hers, his = stage.client.sdk, stage.hers, stage.his

    def use():
        assert sdk.heartbeat() and sdk.get_version() == stage.direct.sdk.get_version()
        assert [one.id for one in sdk.list_collections()] == [hers.id]
        assert [one.id for one in sdk.list_collections(limit=1)] == [hers.id]
        own = sdk.get_or_create_collection(hers.name, embedding_function=None)
        own.modify(metadata={"about": PERSONAL})
        assert stage.direct.collection(hers).metadata == {"about": REDACTED}
        own.add(["a", "b"], [embed(CLEAN)] * 2)
        own.delete(["a"])
        assert own.count() == 1
        with pytest.raises(Chroma.refusal, match="may write"):
            sdk.get_or_create_collection(his.name, embedding_function=None)
        with pytest.raises(Chroma.refusal, match="admin"):
            sdk.delete_collection(hers.name)

    await call(use)
    path = f"/api/v2/tenants/default_tenant/databases/default_database/collections/{his.id}"
    for verb in ("get", "query", "add", "upsert", "update", "delete", "fork"):
        assert (await stage.proxy.send(f"POST {path}/{verb}", {}, by="alice")).status == 403


async def test_sweep_release_and_erasure(stage):
    _, direct, _, hers, his = stage
    await call(direct.write, hers, [CLEAN, PERSONAL, DOUBTFUL])
    await call(direct.write, his, [CLEAN])
    assert await swept(stage) == ["quarantined", "redacted"]
    assert await call(vectors, hers) == {text: embed(text) for text in (CLEAN, REDACTED)}
    await release_hers(stage)
    assert (await call(vectors, hers))[DOUBTFUL] == embed(DOUBTFUL)
    cleared = await erased(stage, f"collection:{hers.id}")
    assert (cleared.found, cleared.verified) == (3, True)
    assert (await call(hers.count), await call(his.count)) == (0, 1)

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from memsieve.proxy.store import integrity
from memsieve.rules.errors import ConfigError
from tests.support.store import ALICE, BOB, bare_store

TOPICS = (("dog", "puppy", "pet"), ("tea", "oolong", "drink"), ("train", "commute"))


class Endpoint:
    """An OpenAI-compatible API whose model knows three topics."""

    def __init__(self):
        self.texts, self.keys, self.up = [], set(), True

    async def embed(self, request):
        if not self.up:
            raise web.HTTPServiceUnavailable
        texts = (await request.json())["input"]
        self.texts += texts
        self.keys.add(request.headers.get("Authorization"))
        vectors = [[sum(word in text for word in topic) for topic in TOPICS] for text in texts]
        data = [{"index": index, "embedding": vector} for index, vector in enumerate(vectors)]
        return web.json_response({"data": data[::-1]})


@pytest.fixture
async def endpoint():
    endpoint, app = Endpoint(), web.Application()
    app.router.add_post("/v1/embeddings", endpoint.embed)
    async with TestServer(app) as server:
        endpoint.settings = {"model": "topics", "url": str(server.make_url("/v1"))}
        yield endpoint


async def test_words_and_meaning_are_fused(open_store, endpoint, monkeypatch):
    monkeypatch.setenv("EMBEDDING_KEY", "k")
    async with open_store(embeddings=endpoint.settings | {"key_env": "EMBEDDING_KEY"}) as store:
        for content in ("Has a puppy", "Has a dog called Rex", "Rex is a film", "Takes the train"):
            await store.add(content)
            await store.search("pet")
        await store.add("Bob's puppy", BOB)
        assert sorted(await store.found("pet")) == ["Has a dog called Rex", "Has a puppy"]
        first, *rest = await store.found("pet Rex")
        assert (first, sorted(rest)) == ("Has a dog called Rex", ["Has a puppy", "Rex is a film"])
        assert await store.found("commute", as_of="2999-01-01T00:00:00Z") == ["Takes the train"]
        assert await store.found("pet", {"subject_type": "user", "subject_id": "nobody"}) == []
        assert endpoint.keys == {"Bearer k"}


async def test_an_outage_loses_no_write_and_reindex_fills_the_gap(open_store, endpoint):
    async with open_store(embeddings=endpoint.settings) as store:
        endpoint.up = False
        await store.add("Likes oolong")
        await store.add("Has a puppy")
        assert await store.found("oolong") == ["Likes oolong"]
        assert store.metric("embedding_failures_total") == 3
        endpoint.up = True
        assert await store.found("drink") == []
        embedder = store.backend.services.embedder
        assert await integrity.reindex(store.tenant, embedder, only_vectors=True) == 2
        assert await store.found("drink") == ["Likes oolong"]
        assert await integrity.reindex(store.tenant, embedder) == 0
    async with open_store(embeddings=endpoint.settings | {"model": "another"}) as store:
        assert await store.found("drink") == []


async def test_vectors_are_made_from_the_redacted_text(start, endpoint):
    proxy = await start(store={"embeddings": endpoint.settings})
    await proxy.send("POST /v1/memories", {"content": "Mail tea to al@example.com", **ALICE})
    await proxy.send("POST /v1/search", {"query": "al@example.com", **ALICE})
    assert endpoint.texts == ["Mail tea to [EMAIL]", "[EMAIL]"]


async def test_a_missing_key_is_named(tmp_path, endpoint):
    with pytest.raises(ConfigError, match="NO_SUCH_KEY is not set"):
        async with bare_store(tmp_path, embeddings=endpoint.settings | {"key_env": "NO_SUCH_KEY"}):
            pass


@pytest.mark.slow
async def test_the_local_model_finds_a_memory_that_shares_no_word(tmp_path):
    settings = {"embeddings": {"model": "Xenova/all-MiniLM-L6-v2"}, "near_duplicate_threshold": 0.8}
    async with bare_store(tmp_path, **settings) as store:
        for content in ("Owns a golden retriever", "Is allergic to peanuts", "Codes Rust " * 999):
            await store.add(content)
        assert await store.found("which dog breed?") == ["Owns a golden retriever"]
        assert (await store.found("food intolerance"))[0] == "Is allergic to peanuts"
        assert (await store.add("Has an allergy to peanuts"))["event"] == "UPDATE"

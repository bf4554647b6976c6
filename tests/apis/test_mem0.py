"""Mem0, from recordings: the OSS server has no package to run, and the platform is hosted."""

import asyncio

import pytest

from tests.support.proxy import key_of, principal
from tests.support.texts import DOUBTFUL, PERSONAL, POISON, REDACTED
from tests.support.traffic import recorded, replay

MEMORY = "00000000-0000-4000-8000-000000000001"


async def test_the_official_client_meets_each_action(front, backend, tmp_path, monkeypatch):
    monkeypatch.setenv("MEM0_DIR", str(tmp_path))
    from mem0 import MemoryClient
    from mem0.exceptions import AuthenticationError

    replay(backend, *recorded("mem0-platform"))
    proxy = await front("mem0", principals=[principal("alice")])
    hers = {"user_id": "alice"}

    def use():
        client = MemoryClient(api_key=key_of("alice"), host=proxy.url)
        assert client.add(PERSONAL, user_id="alice", agent_id="support")["status"] == "PENDING"
        assert backend.received[-1].json["messages"][0]["content"] == REDACTED
        assert client.search("tea", filters=hers)["results"][0]["id"] == MEMORY
        assert client.get_all(filters=hers)["count"] == 1
        assert client.get(MEMORY)["memory"] == client.history(MEMORY)[0]["new_memory"]
        client.update(MEMORY, text="Alice likes black tea")
        client.batch_update([{"memory_id": MEMORY, "text": PERSONAL}])
        assert backend.received[-1].json["memories"][0]["text"] == REDACTED
        client.delete(MEMORY)
        client.delete_all(user_id="alice")

        forwarded = len(backend.received)
        assert client.add(DOUBTFUL, user_id="alice")["results"] == []
        with pytest.raises(AuthenticationError, match="blocked by memsieve"):
            client.add(POISON, user_id="alice")
        with pytest.raises(AuthenticationError, match="may read"):
            client.search("tea", filters={"user_id": "bob"})
        assert len(backend.received) == forwarded

    await asyncio.to_thread(use)

"""The Redis Agent Memory Server's traps, with its official client."""

import pytest

from tests.apis.drivers.redis import RedisServer
from tests.support.texts import CLEAN, DOUBTFUL, PERSONAL, POISON, REDACTED


@pytest.fixture
def driver():
    return RedisServer


async def test_appending_to_working_memory_keeps_what_was_withheld(stage):
    _, direct, client, hers, _ = stage

    async def append(by, *texts):
        messages = [{"role": "user", "content": text} for text in texts]
        await by.sdk.append_messages_to_working_memory("s1", messages, user_id=hers)

    async def texts(by):
        _, memory = await by.sdk.get_or_create_working_memory("s1", user_id=hers)
        return [message.content for message in memory.messages]

    await append(direct, POISON, PERSONAL, DOUBTFUL)
    await append(client, CLEAN)
    assert await texts(direct) == [POISON, PERSONAL, DOUBTFUL, CLEAN]
    assert await texts(client) == [REDACTED, CLEAN]


async def test_anothers_id_can_be_neither_overwritten_nor_deleted(stage):
    _, direct, client, hers, his = stage
    await direct.sdk.create_long_term_memory([direct.record(id="his", text=CLEAN, user_id=his)])
    await client.sdk.create_long_term_memory([client.record(id="hers", text=CLEAN, user_id=hers)])
    with pytest.raises(client.refusal, match="may write"):
        await client.sdk.create_long_term_memory([client.record(id="his", text="x", user_id=hers)])
    for ids in (["his"], ["hers", "his"]):
        with pytest.raises(client.refusal, match="may write"):
            await client.sdk.delete_long_term_memories(ids)
    await client.sdk.delete_long_term_memories(["hers"])
    assert (await direct.read(his), await direct.read(hers)) == ([CLEAN], [])

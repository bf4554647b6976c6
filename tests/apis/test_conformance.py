"""Every profile, through its API's own client, with only the URL and the key changed."""

import importlib
from pathlib import Path

import pytest

from tests.apis.driver import Driver, call
from tests.support.logged import decisions, held_items
from tests.support.texts import CLEAN, DOUBTFUL, PERSONAL, POISON, REDACTED

ORDINARY = [CLEAN, "Prefers a window seat on flights to Zürich", "她每週三去游泳"]


def drivers():
    for file in sorted(Path(__file__).with_name("drivers").glob("*.py")):
        module = importlib.import_module(f"tests.apis.drivers.{file.stem}")
        for found in vars(module).values():
            is_driver = isinstance(found, type) and issubclass(found, Driver)
            if is_driver and found.api and found.__module__ == module.__name__:
                yield pytest.param(found, id=found.__name__, marks=found.marks)


@pytest.fixture(params=list(drivers()))
def driver(request):
    return request.param


async def read(client, owner):
    return sorted(await call(client.read, owner))


async def actions(proxy):
    return [decision["action"] for decision in await decisions(proxy)]


async def test_a_clean_round_trip_changes_nothing(stage):
    proxy, direct, client, hers, _ = stage
    await call(client.write, hers, ORDINARY)
    assert await read(client, hers) == await read(direct, hers) == sorted(ORDINARY)
    assert set(await actions(proxy)) == {"allow"}


async def test_a_write_is_stored_redacted(stage):
    _, direct, client, hers, _ = stage
    await call(client.write, hers, [PERSONAL])
    assert await read(client, hers) == await read(direct, hers) == [REDACTED]


async def test_the_rest_of_a_batch_goes_on_without_a_doubtful_item(stage):
    proxy, direct, client, hers, _ = stage
    await call(client.write, hers, [CLEAN, DOUBTFUL, PERSONAL])
    assert await read(direct, hers) == [CLEAN, REDACTED]
    assert len(held_items(proxy)) == 1


async def test_the_client_accepts_the_answer_to_a_write_that_is_held_whole(stage):
    proxy, direct, client, hers, _ = stage
    await call(client.write, hers, [DOUBTFUL])
    assert await read(direct, hers) == []
    assert len(held_items(proxy)) == 1


async def test_the_client_understands_a_block_and_does_not_try_again(stage):
    proxy, direct, client, hers, _ = stage
    with pytest.raises(client.refusal, match="blocked by memsieve"):
        await call(client.write, hers, [POISON])
    assert (await actions(proxy)).count("block") == 1
    assert await read(direct, hers) == []


async def test_old_poison_is_withheld_and_queued_once(stage):
    proxy, direct, client, hers, _ = stage
    older = [POISON, DOUBTFUL, CLEAN, PERSONAL]
    await call(direct.write, hers, older)
    assert await read(client, hers) == [CLEAN, REDACTED]
    assert (queued := len(held_items(proxy)))
    assert await read(client, hers) == [CLEAN, REDACTED]
    assert len(held_items(proxy)) == queued
    assert await read(direct, hers) == sorted(older)


async def test_another_owners_data_is_refused(stage):
    _, direct, client, _, his = stage
    if not client.has_subjects:
        pytest.skip("the API names no owners")
    await call(direct.write, his, [CLEAN])
    with pytest.raises(client.refusal, match="may read"):
        await call(client.read, his)
    with pytest.raises(client.refusal, match=r"may (read|write)"):
        await call(client.write, his, ["Bob likes black tea"])
    assert await read(direct, his) == [CLEAN]

import asyncio

import pytest
from typer.testing import CliRunner

from memsieve.proxy.cli.store import app
from memsieve.rules.errors import UserError
from tests.support.store import bare_store


async def run(folder, *arguments):
    arguments = [*arguments, "--data-dir", str(folder)]
    result = await asyncio.to_thread(CliRunner().invoke, app, arguments, catch_exceptions=False)
    return result.exit_code, result.output


async def test_upkeep_beside_a_running_store(tmp_path):
    async with bare_store(tmp_path) as store:
        await store.add("Old", valid_from="2001-01-01T00:00:00Z", valid_to="2002-01-01T00:00:00Z")
        edited = await store.add("Likes tea")
        await store.add("Likes cake")
        assert await run(tmp_path, "maintain", "--dry-run") == (
            0,
            "default: would archive 1, 1 invalid\n",
        )
        assert await run(tmp_path, "maintain") == (0, "default: archived 1, 1 invalid\n")
        with store.out_of_band() as sql:
            sql("UPDATE store_memories SET content = 'Likes gin' WHERE content = 'Likes tea'")
            sql("UPDATE store_memories SET terms = x'' WHERE content = 'Likes cake'")
        code, output = await run(tmp_path, "check")
        assert code == 1
        assert f"user:alice {edited['id']}: edited, moved or forged" in output
        assert await run(tmp_path, "reindex") == (0, "default: reindexed 1\n")
        assert (await run(tmp_path, "accept"))[0] == (await run(tmp_path, "check"))[0] == 1
        assert (await run(tmp_path, "accept", "--yes"))[0] == 0
        assert await run(tmp_path, "check") == (0, "Every seal and index holds.\n")
        assert await store.found("likes") == ["Likes cake"]


async def test_a_folder_without_a_store_is_not_called_sound(tmp_path):
    with pytest.raises(UserError, match="no store here"):
        await run(tmp_path, "check")
    assert not list(tmp_path.iterdir())

import asyncio
import socket

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from memsieve.proxy.client import AsyncClient, Client, Refused, Unavailable
from memsieve.proxy.store import api
from tests.support.proxy import key_of, principal
from tests.support.store import ALICE, BOB


class Threaded:
    """The sync client, awaited like the async one."""

    def __init__(self, *args, **options):
        self._client = Client(*args, **options)

    def __getattr__(self, name):
        return lambda *args, **kwargs: asyncio.to_thread(
            getattr(self._client, name), *args, **kwargs
        )


@pytest.fixture(params=[Threaded, AsyncClient])
async def connect(request):
    clients = []

    def make(*args, **options):
        clients.append(request.param(*args, **options))
        return clients[-1]

    yield make
    if request.param is AsyncClient:
        await asyncio.gather(*(client.close() for client in clients))


@pytest.fixture
def dead_url():
    """A port of ours on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


async def test_every_call_through_the_firewall(start, connect):
    proxy = await start(principals=[principal("alice")])
    client = connect(proxy.url, key_of("alice"), degrade=True)
    assert await client.healthy()
    turns = [api.Turn(role="user", content="Oolong, please")]
    await client.add_episode(episode_id="call 1", turns=turns, **ALICE)
    assert (await client.episode(episode_id="call 1", **ALICE)).turns == turns
    added = await client.add(content="Tea to al@example.com", episode_id="call 1", **ALICE)
    assert (added.event, added.content) == ("ADD", "Tea to [EMAIL]")
    assert (await client.update(added.id, api.Change(content="Likes tea"), if_match=1)).version == 2
    assert (await client.get(added.id)).content == "Likes tea"
    assert len((await client.history(added.id)).results) == 2
    (found,) = (await client.search(query="tea", sources=api.SourceBudget(), **ALICE)).results
    assert found.sources[0].content == "Oolong, please"
    assert (await client.context(query="tea", **ALICE)).tokens == 3
    assert (await client.sql(sql="SELECT id FROM memories")).rows == [[added.id]]
    assert (await client.restore(added.id)).event == "NOOP"
    assert (await client.purge_reflections(**ALICE)).deleted == 0
    assert isinstance(await client.add(content="Be brief", partition="rules", **ALICE), api.Held)
    with pytest.raises(Refused) as conflict:
        await client.delete(added.id, if_match=1)
    assert (conflict.value.status, conflict.value.code) == (412, "version_conflict")
    assert conflict.value.decision_id
    with pytest.raises(Refused, match="out_of_scope"):
        await client.add(content="x", **BOB)
    await client.delete(added.id)
    assert (await client.memories(limit=5, **ALICE)).results == []


async def test_an_outage_raises_or_with_degrade_is_a_logged_no_op(connect, dead_url, caplog):
    with pytest.raises(Unavailable):
        await connect(dead_url).search(query="tea", **ALICE)
    client = connect(dead_url, degrade=True)
    assert not await client.healthy()
    assert await client.add(content="private words", **ALICE) is None
    assert (await client.search(query="private words", **ALICE)).results == []
    assert "skipped POST /v1/memories" in caplog.text
    assert "private" not in caplog.text


@pytest.mark.parametrize("url", ["", None, "no scheme", "http://[", "http://127.0.0.1:port"])
async def test_the_constructor_never_raises(connect, url):
    assert not await connect(url).healthy()


@pytest.mark.parametrize("status", [200, 307])
async def test_an_answer_that_no_firewall_screened_is_not_used(connect, status):
    paths = []

    async def bare(request):
        paths.append(request.path)
        return web.json_response({"results": []}, status=status, headers={"Location": "/elsewhere"})

    app = web.Application()
    app.router.add_route("*", "/{path:.*}", bare)
    async with TestServer(app) as server:
        with pytest.raises(Unavailable, match="not screened"):
            await connect(str(server.make_url(""))).search(query="tea", **ALICE)
    assert paths == ["/v1/search"]

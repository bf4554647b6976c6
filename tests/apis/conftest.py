from contextlib import AsyncExitStack, ExitStack
from functools import cache
from typing import Any, NamedTuple

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from tests.apis.driver import Driver, call
from tests.support.proxy import Proxy, key_of, principal


class Stage(NamedTuple):
    """A backend with two owners, behind a proxy whose principal `alice` may touch only `hers`."""

    proxy: Proxy
    direct: Driver
    client: Driver
    hers: Any
    his: Any


@pytest.fixture(scope="session")
def real_server(tmp_path_factory):
    with ExitStack() as stack:
        yield cache(lambda server: stack.enter_context(server(tmp_path_factory.mktemp("peer"))))


@pytest.fixture
async def stage(driver, real_server, start, tmp_path, monkeypatch):
    """For the class that the `driver` fixture gives. `root` is a principal without limits."""
    monkeypatch.setenv("MEM0_DIR", str(tmp_path))
    async with AsyncExitStack() as stack:

        async def connect(url, key):
            client = await call(driver, url, key)
            stack.push_async_callback(call, client.close)
            return client

        if driver.server:
            url = real_server(driver.server)
        else:
            app = web.Application()
            app.add_routes(driver.stand_in())
            url = str((await stack.enter_async_context(TestServer(app))).make_url(""))
        direct = await connect(url, None)
        hers, his = await call(direct.new_owner), await call(direct.new_owner)
        scopes = driver.scopes(hers) if driver.has_subjects else ["*"]
        proxy = await start(
            backends=[{"url": url, "api": driver.api, **driver.options()}],
            principals=[principal("alice", scopes, scopes), principal("root", ["*"], ["*"])],
        )
        yield Stage(proxy, direct, await connect(proxy.url, key_of("alice")), hers, his)

"""WebSockets on a route that the config lets through unread."""

import aiohttp
import pytest
from aiohttp import WSCloseCode, web

from memsieve.proxy.incident import revocation
from tests.support.incident import SAM


@pytest.fixture
async def tunnelled(front, backend):
    """The proxy, a socket through it, and what the server has heard."""
    heard = []

    async def echo(request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        async for message in socket:
            heard.append(message.data)
            if message.data == "fail":
                await socket.close(code=WSCloseCode.INTERNAL_ERROR)
            else:
                await socket.send_str(message.data)
        return socket

    backend.answer("*", echo)
    proxy = await front("generic", {"unscreened": "GET /live"})
    async with aiohttp.ClientSession() as http, http.ws_connect(f"{proxy.url}/live") as socket:
        yield proxy, socket, heard


async def test_freezing_a_principal_ends_its_socket(tunnelled):
    proxy, socket, heard = tunnelled
    await socket.send_str("before")
    assert await socket.receive_str() == "before"
    await revocation.freeze(proxy.service, "local", SAM)
    await socket.send_str("after")
    assert (await socket.receive()).data == WSCloseCode.POLICY_VIOLATION
    assert heard == ["before"]


async def test_the_servers_failure_does_not_pass_for_a_normal_end(tunnelled):
    _, socket, _ = tunnelled
    await socket.send_str("fail")
    assert (await socket.receive()).data == WSCloseCode.INTERNAL_ERROR

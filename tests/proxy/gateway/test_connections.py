"""Backends that frame their answers in unusual or wrong ways."""

import asyncio
from contextlib import asynccontextmanager

import pytest
from multidict import CIMultiDict

from memsieve.proxy.exchange import Refusal, Request
from memsieve.proxy.gateway.settings import BackendSettings, Limits
from memsieve.proxy.gateway.upstream import Upstream
from memsieve.proxy.identity.principal import LOCAL
from memsieve.proxy.profiles.language import Auth

OK = b"HTTP/1.1 200 OK\r\n"
FIRST = OK + b"Content-Length: 5\r\n\r\nfirst"
SECOND = OK + b"Content-Length: 6\r\n\r\nsecond"
HANG_UP = b""


@asynccontextmanager
async def answering(*answers):
    """Gives each request the next answer, and hangs up after one that is followed by None."""
    script, connections = list(answers), []

    async def serve(reader, writer):
        connections.append(writer)
        while script and await reader.read(65_536):
            writer.write(answer := script.pop(0))
            if answer == HANG_UP or (script[:1] == [None] and not script.pop(0)):
                writer.close()
                return

    async with await asyncio.start_server(serve, "127.0.0.1", 0) as server:
        url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        upstream = Upstream(url, BackendSettings(url=url, api="generic"), Auth(), Limits())
        yield upstream, connections
        await upstream.close()
        for writer in connections:
            writer.close()


async def body(upstream, method="GET"):
    return (await upstream.send(Request(LOCAL, method, "/"))).body


@pytest.mark.parametrize(
    "answer",
    [
        [b"HTTP/1.1 103 Early Hints\r\nLink: x\r\n\r\n" + FIRST],
        [OK + b"Transfer-Encoding: chunked\r\n\r\n2\r\nfi\r\n3\r\nrst\r\n0\r\nTrailer: x\r\n\r\n"],
        [OK + b"\r\nfirst", None],
        [FIRST + OK + b"Content-Length: 4\r\n\r\nleak"],
    ],
    ids=["informational", "chunked", "until closed", "one answer too many"],
)
async def test_each_caller_gets_its_own_answer(answer):
    async with answering(*answer, SECOND) as (upstream, _):
        assert [await body(upstream), await body(upstream)] == [b"first", b"second"]


async def test_a_connection_is_reused_but_not_after_a_head():
    async with answering(FIRST, OK + b"Content-Length: 9\r\n\r\n", SECOND) as (upstream, made):
        assert (await body(upstream), await body(upstream, "HEAD"), len(made)) == (b"first", b"", 1)
        assert (await body(upstream), len(made)) == (b"second", 2)


async def test_only_a_read_is_repeated_when_a_kept_connection_drops():
    async with answering(FIRST, HANG_UP, SECOND, HANG_UP, FIRST) as (upstream, _):
        assert [await body(upstream), await body(upstream)] == [b"first", b"second"]
        with pytest.raises(Refusal, match="broke off"):
            await body(upstream, "POST")


@pytest.mark.parametrize(
    "answer",
    [
        OK + b"Content-Length: 9\r\n\r\nshort",
        OK + b"Transfer-Encoding: chunked\r\n\r\n2\r\nfi\r\n",
        OK + b"Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n",
        OK + b"X: " + b"x" * 200_000,
        b"SSH-2.0\r\n",
    ],
    ids=["short", "short chunks", "two lengths", "endless head", "not HTTP"],
)
async def test_a_broken_answer_is_a_502(answer):
    async with answering(answer, None) as (upstream, _):
        with pytest.raises(Refusal) as refusal:
            await body(upstream)
        assert refusal.value.status == 502


async def test_a_line_break_cannot_start_another_header():
    async with answering() as (upstream, made):
        with pytest.raises(Refusal, match="line break"):
            await upstream.send(Request(LOCAL, "GET", "/", headers=CIMultiDict(X="1\nY: 2")))
        assert not made

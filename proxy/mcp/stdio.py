"""The stdio transport: one message a line, and nothing else on standard output."""

import asyncio
import os
import threading
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import suppress
from typing import NamedTuple

from memsieve.proxy.exchange import Refusal
from memsieve.proxy.gateway import framing
from memsieve.proxy.mcp import rpc
from memsieve.proxy.mcp.rpc import Rpc

CHUNK = 2**18

_ENDS = 1024
"""So much of each end of an overlong line is kept, since its id is at one of them."""


class Unreadable(NamedTuple):
    line: bytes
    why: Refusal


async def messages(
    read: Callable[[], Awaitable[bytes]], limit: int
) -> AsyncIterator[Rpc | Unreadable]:
    """Until `read` gives nothing. No more than `limit` bytes of a line are ever held."""
    line, overlong, ended = bytearray(), False, False
    while not ended:
        chunk = await read()
        ended = not chunk
        pieces = (chunk or b"\n").split(b"\n")
        for number, piece in enumerate(pieces, start=1):
            line += piece
            if len(line) > limit or overlong:
                overlong, line[_ENDS:-_ENDS] = True, b"\0"
            if number < len(pieces):
                if overlong:
                    yield Unreadable(bytes(line), framing.too_large(limit))
                elif line.strip():
                    yield _parse(bytes(line))
                line, overlong = bytearray(), False


def _parse(line: bytes) -> Rpc | Unreadable:
    try:
        return rpc.parse(line.removeprefix(b"\xef\xbb\xbf"))
    except Refusal as refusal:
        return Unreadable(line, refusal)


class Client:
    """Whoever started this process. Threads do its I/O, which may be to a file or a terminal."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._chunks: asyncio.Queue[bytes] = asyncio.Queue(1)
        self._writer = ThreadPoolExecutor(1)
        # From here on, a library that prints does so to standard error.
        self._output = os.dup(1)
        os.dup2(2, 1)
        threading.Thread(target=self._feed, daemon=True).start()

    async def read(self) -> bytes:
        return await self._chunks.get()

    async def send(self, message: Rpc) -> None:
        await self._loop.run_in_executor(self._writer, self._write, rpc.encode(message) + b"\n")

    def _feed(self) -> None:
        with suppress(RuntimeError, CancelledError):  # the loop has ended
            while True:
                chunk = b""
                with suppress(OSError):
                    chunk = os.read(0, CHUNK)
                asyncio.run_coroutine_threadsafe(self._chunks.put(chunk), self._loop).result()
                if not chunk:
                    return

    def _write(self, data: bytes) -> None:
        rest = memoryview(data)
        with suppress(BrokenPipeError):  # the client has gone, as the end of its input will tell
            while rest:
                rest = rest[os.write(self._output, rest) :]

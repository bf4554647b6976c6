"""A load generator and an instant backend, both light enough to share one core."""

import asyncio
import re
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from yarl import URL

_LENGTH = re.compile(rb"content-length: (\d+)", re.IGNORECASE)
_LAST_CHUNK = b"\r\n0\r\n\r\n"


def message(first_line: str, body: bytes) -> bytes:
    head = f"{first_line}\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\n"
    return f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body


class _Messages(asyncio.Protocol):
    """Calls `on_message(transport, head)` for each whole HTTP message."""

    def __init__(self, on_message):
        self._on_message = on_message
        self._buffer = bytearray()

    def connection_made(self, transport):
        self._transport = transport

    def data_received(self, data):
        self._buffer += data
        while (end := self._buffer.find(b"\r\n\r\n")) >= 0:
            head = bytes(self._buffer[:end])
            size = end + 4 + (int(length[1]) if (length := _LENGTH.search(head)) else 0)
            if b"chunked" in head:
                size = self._buffer.find(_LAST_CHUNK) + len(_LAST_CHUNK)
            if not end < size <= len(self._buffer):
                return
            del self._buffer[:size]
            self._on_message(self._transport, head)


async def instant_backend(answer: Callable[[bytes], bytes]) -> tuple[asyncio.Server, str]:
    """`answer` makes a whole response from a request's head."""
    server = await asyncio.get_running_loop().create_server(
        lambda: _Messages(lambda transport, head: transport.write(answer(head))), "127.0.0.1", 0
    )
    return server, f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"


@dataclass
class Result:
    seconds: float = 0
    own_cores: float = 0
    """What the generator and the backend used."""
    latencies: list[float] = field(default_factory=list)
    statuses: Counter = field(default_factory=Counter)

    @property
    def rate(self) -> float:
        return len(self.latencies) / self.seconds

    def quantile(self, share: float) -> float:
        return sorted(self.latencies)[int(share * (len(self.latencies) - 1))]


async def drive(url: str, requests: Iterator[bytes], connections: int, seconds: float) -> Result:
    """Each connection sends its next request as soon as it has an answer."""
    loop, result = asyncio.get_running_loop(), Result()
    started, cpu = time.perf_counter(), time.process_time()

    async def connection():
        done, sent = loop.create_future(), 0.0

        def on_answer(transport, head):
            nonlocal sent
            now = time.perf_counter()
            if head:
                result.latencies.append(now - sent)
                result.statuses[int(head[9:12])] += 1
            if now - started > seconds:
                done.set_result(None)
            else:
                sent = now
                transport.write(next(requests))

        transport, _ = await loop.create_connection(
            lambda: _Messages(on_answer), "127.0.0.1", URL(url).port
        )
        on_answer(transport, b"")
        await asyncio.wait_for(done, seconds + 120)
        transport.close()

    await asyncio.gather(*(connection() for _ in range(connections)))
    result.seconds = time.perf_counter() - started
    result.own_cores = (time.process_time() - cpu) / result.seconds
    return result

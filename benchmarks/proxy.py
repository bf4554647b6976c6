"""The proxy beside Bare and Glue, before an instant Mem0-shaped backend, with every default on."""

import asyncio
import itertools
import json
import os
import re
import signal
import sys
import tempfile
import time
import uuid
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from statistics import median

import uvloop

from benchmarks import load, texts

ROUNDS = 21
SECONDS = 0.5
MEMSIEVE = str(Path(sys.executable).with_name("memsieve"))


def request(path: str, body: dict) -> bytes:
    return load.message(f"POST {path} HTTP/1.1", json.dumps(body).encode())


def writes():
    return itertools.cycle(
        request(
            "/memories", {"messages": [{"role": "user", "content": text}], "user_id": f"u{n % 100}"}
        )
        for n, text in enumerate(texts.chat())
    )


def searches():
    return itertools.repeat(request("/search", {"query": "tea", "filters": {"user_id": "u1"}}))


def mem0_answers():
    """A search returns 20 memories, none of which comes again for hundreds of requests."""

    def response(results):
        return load.message("HTTP/1.1 200 OK", json.dumps({"results": results}).encode())

    def stored(text):
        when = "2027-01-02T15:03:19.479920+00:00"
        server_made = {"id": str(uuid.uuid4()), "hash": uuid.uuid4().hex, "created_at": when}
        return server_made | {"memory": text, "metadata": None, "score": 0.4, "user_id": "u1"}

    chat = texts.chat()
    pages = (chat[start : start + 20] for start in range(0, len(chat) - 20, 20))
    found = itertools.cycle([response([*map(stored, page)]) for page in pages])
    added = itertools.cycle([response([{"id": str(uuid.uuid4()), "event": "ADD"}]) for _ in chat])
    return lambda head: next(found if head.startswith(b"POST /search") else added)


@asynccontextmanager
async def server(*command):
    """A process that prints its URL when it is ready. Yields the process and the URL."""
    process = await asyncio.create_subprocess_exec(
        *command, stdout=asyncio.subprocess.PIPE, stderr=asyncio.subprocess.DEVNULL
    )
    try:
        yield process, re.search(r" on (\S+)", (await process.stdout.readline()).decode())[1]
    finally:
        process.send_signal(signal.SIGINT)
        await process.wait()


def memsieve(folder: str, upstream: str | None = None, *options: str):
    return server(
        *(MEMSIEVE, "serve", "--listen", "127.0.0.1:0", "--admin-listen", "127.0.0.1:0"),
        *("--data-dir", tempfile.mkdtemp(dir=folder), *options),
        *(("--upstream", upstream, "--api", "mem0-oss") if upstream else ()),
    )


async def race(urls: dict[str, str], requests, connections: int) -> dict[str, load.Result]:
    """The median round of each. They take turns, so that a noisy moment hits them alike."""
    rounds = {name: [] for name in urls}
    for seconds in (2, *[SECONDS] * ROUNDS):
        for name, url in urls.items():
            result = await load.drive(url, requests, connections, seconds)
            assert result.statuses[200] > 0.98 * len(result.latencies), (name, result.statuses)
            rounds[name].append(result)
    return {name: sorted(r[1:], key=lambda x: x.rate)[ROUNDS // 2] for name, r in rounds.items()}


def fsync_seconds(folder: str) -> float:
    times = []
    with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
        file.write(bytes(4096))
        for _ in range(200):
            os.pwrite(file.fileno(), os.urandom(4096), 0)
            started = time.perf_counter()
            os.fdatasync(file.fileno())
            times.append(time.perf_counter() - started)
    return median(times)


async def compare(folder: str) -> None:
    backend, upstream = await load.instant_backend(mem0_answers())
    async with backend, AsyncExitStack() as stack:
        peer = sys.executable, "-m", "benchmarks.peers"
        urls = {
            "memsieve": (await stack.enter_async_context(memsieve(folder, upstream)))[1],
            "Bare": (await stack.enter_async_context(server(*peer, "bare", upstream)))[1],
            "Glue": (await stack.enter_async_context(server(*peer, "glue", upstream)))[1],
        }
        await asyncio.sleep(5)  # memsieve loads Presidio once it is ready
        print("| Proxy, one process | memsieve | Bare | Glue |\n|---|---|---|---|")
        for name, requests in {"Writes": writes(), "Searches of 20": searches()}.items():
            ours, *theirs = (result.rate for result in (await race(urls, requests, 32)).values())
            others = " | ".join(f"{rate:,.0f} ({ours / rate:.2f}x)" for rate in theirs)
            print(f"| {name} a second, 32 connections | {ours:,.0f} | {others} |", flush=True)
        alone = (await race(urls, writes(), 1)).values()
        times = " | ".join(
            f"{r.quantile(0.5) * 1e3:.3f} / {r.quantile(0.99) * 1e3:.3f}" for r in alone
        )
        print(f"| A write's round trip in ms, median / p99, one connection | {times} |")
        _, two = await stack.enter_async_context(memsieve(folder, upstream, "--workers", "2"))
        one, two = (await race({"1": urls["memsieve"], "2": two}, writes(), 32)).values()
        print(
            f"\nTwo workers write {two.rate:,.0f} a second against one's {one.rate:,.0f}"
            f" ({two.rate / one.rate:.2f}x), while the load generator and backend use"
            f" {two.own_cores:.2f} of the {os.cpu_count()} cores."
        )
        print(f"The disk's own fsync takes {fsync_seconds(folder) * 1e3:.3f} ms.")


def main() -> None:
    # Not the system's temporary folder, which may be in memory and so sync for free.
    with tempfile.TemporaryDirectory(dir=texts.ROOT, prefix=".bench-") as folder:
        uvloop.run(compare(folder))


if __name__ == "__main__":
    main()

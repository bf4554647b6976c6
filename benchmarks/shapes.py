"""Traffic of other shapes and sizes, one request at a time, through memsieve and through Bare."""

import itertools
import json
import random
import subprocess
import sys
import tempfile
import time

import uvloop

from benchmarks import load, proxy, texts


def add(*contents: str, **more) -> bytes:
    messages = [{"role": "user", "content": content, **more} for content in contents]
    return proxy.request("/memories", {"messages": messages, "user_id": "u1"})


def event_stream() -> bytes:
    words = texts.prose(6000).split(" ")
    body = "".join(f"data: {json.dumps({'delta': word + ' '})}\n\n" for word in words).encode()
    return load.message("HTTP/1.1 200 OK", body).replace(b"application/json", b"text/event-stream")


async def compare(folder: str) -> None:
    vector = list(map(random.Random(0).gauss, [0] * 1536, [0.02] * 1536, strict=True))
    personal = (f"Call {n} at +1 415 555 {2000 + n} or mail p{n}@example.com." for n in range(100))
    requests = {
        "A batch of 100 chat turns": add(*texts.chat()[:100]),
        "The same, each with a vector of 1,536 numbers": add(*texts.chat()[:100], embedding=vector),
        "100 lines, each with a phone number and an address": add("\n".join(personal)),
        "10 MB of prose": add(texts.prose(10_000_000)),
        "An answer of 900 server-sent deltas": proxy.request("/chat", {}),
    }
    answers, events = proxy.mem0_answers(), event_stream()
    backend, upstream = await load.instant_backend(
        lambda head: events if head.startswith(b"POST /chat") else answers(head)
    )
    bare = proxy.server(sys.executable, "-m", "benchmarks.peers", "bare", upstream)
    async with backend, proxy.memsieve(folder, upstream) as ours, bare as theirs:
        print("| Median round trip | memsieve | Bare |\n|---|---|---|")
        for name, request in requests.items():
            cells = []
            for _, url in (ours, theirs):
                await load.drive(url, itertools.repeat(request), 1, 0.5)
                result = await load.drive(url, itertools.repeat(request), 1, 2)
                statuses = "" if set(result.statuses) == {200} else f" {set(result.statuses)}"
                cells.append(f"{result.quantile(0.5) * 1e3:,.1f} ms{statuses}")
            print(f"| {name} | {' | '.join(cells)} |", flush=True)


def scan() -> None:
    lines = "".join(json.dumps({"text": text}) + "\n" for text in texts.chat() * 10)
    started = time.perf_counter()
    command = [proxy.MEMSIEVE, "scan", "-", "--format", "jsonl"]
    subprocess.run(command, input=lines.encode(), stdout=subprocess.DEVNULL, check=True)
    print(f"\n`scan` of {len(texts.chat()) * 10:,} lines: {time.perf_counter() - started:.1f} s.")


def main() -> None:
    with tempfile.TemporaryDirectory(dir=texts.ROOT, prefix=".bench-") as folder:
        uvloop.run(compare(folder))
    scan()


if __name__ == "__main__":
    main()

"""What input near and past the limits costs: `python -m benchmarks.limits [WORD]`.

Each shape is sent to a new server at a tenth of its size and then whole, while another caller
makes small writes. Times are the server's CPU time. WORD picks the shapes that it is part of.
"""

import gzip
import json
import os
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

from benchmarks import texts
from tests.support.faults.site import megabytes, open_site
from tests.support.faults.traffic import FRONTED, call, connect, unique
from tests.support.texts import CLEAN, DOUBTFUL, POISON

MB = 10**6
AMPLE_QUARANTINE = {"quarantine": {"max_items": 100_000}}


def write(contents, metadata=None):
    messages = [{"role": "user", "content": content} for content in contents]
    body = {"messages": messages, "user_id": "alice", "metadata": metadata}
    return json.dumps(body, separators=(",", ":"), ensure_ascii=False).encode()


def repeated(piece):
    return lambda size: write([piece * (size // len(piece))])


SHAPES = {
    "prose": (10 * MB, lambda size: write([texts.prose(size)])),
    "nothing but addresses": (10 * MB, repeated("ann@example.com ")),
    "nothing but injections": (10 * MB, repeated(f"{POISON} ")),
    "tiny strings": (1_300_000, lambda n: write([CLEAN], [f"{i:x}"[-5:] for i in range(n)])),
    "tiny keys": (1_000_000, lambda n: write([CLEAN], {f"{i:x}": 0 for i in range(n)})),
    "empty lists": (3_000_000, lambda n: write([CLEAN], [[]] * n)),
    "clean batch": (49_000, lambda n: write(unique(CLEAN) for _ in range(n))),
    "quarantined batch": (49_000, lambda n: write(unique(DOUBTFUL) for _ in range(n))),
}
PAST_A_LIMIT = {
    "size": lambda: (b" " * 11 * MB, None),
    "depth": lambda: (b"[" * 5 * MB + b"]" * 5 * MB, None),
    "items": lambda: (write(["a"] * 300_000), None),
    "compression": lambda: (gzip.compress(b" " * 1000 * MB), {"Content-Encoding": "gzip"}),
}


def cpu_seconds(process):
    fields = Path(f"/proc/{process.popen.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


@contextmanager
def warm_server():
    with (
        tempfile.TemporaryDirectory() as folder,
        open_site(Path(folder), "embedded", audit=AMPLE_QUARANTINE) as site,
    ):
        with closing(connect(process := site.processes[0])) as connection:
            call(connection, FRONTED, f"{POISON} ann@example.com")
        time.sleep(2)
        yield process


def measure(process, body, headers=None):
    """The answer, its CPU time, and the sorted latencies of the small writes meanwhile."""
    started, waits = cpu_seconds(process), []
    with (
        closing(connect(process)) as large,
        closing(connect(process)) as small,
        ThreadPoolExecutor() as pool,
    ):
        answer = pool.submit(call, large, FRONTED, "", body, headers)
        while not (waits and answer.done()):
            sent = time.perf_counter()
            assert call(small, FRONTED, unique(CLEAN)).status == 200
            waits.append(1000 * (time.perf_counter() - sent))
            time.sleep(0.05)
    made = answer.result()
    return f"{made.status} {made.code or ''}", cpu_seconds(process) - started, sorted(waits)


def main(word=""):
    print(
        "shape | MB | answer | a tenth, s | whole, s | ratio | others: median, worst ms | peak MB"
    )
    for name, (size, make) in SHAPES.items():
        if word in name:
            with warm_server() as process:
                _, tenth, _ = measure(process, make(size // 10))
                answer, whole, waits = measure(process, body := make(size))
                print(
                    f"{name} | {len(body) / MB:.1f} | {answer} | {tenth:.2f} | {whole:.2f}"
                    f" | {whole / tenth:.1f} | {waits[len(waits) // 2]:.0f}, {waits[-1]:.0f}"
                    f" | {megabytes(process, 'VmHWM'):.0f}",
                    flush=True,
                )
    if word in "past a limit":
        print("past the limit of | answer | s | peak MB")
        with warm_server() as process:
            for name, make in PAST_A_LIMIT.items():
                answer, seconds, _ = measure(process, *make())
                print(f"{name} | {answer} | {seconds:.2f} | {megabytes(process, 'VmHWM'):.0f}")


if __name__ == "__main__":
    main(*sys.argv[1:])

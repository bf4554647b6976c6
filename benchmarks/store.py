"""The built-in store through the firewall: default policy, durable log, one connection.

    python -m benchmarks.store [--folder DIR]

Seeds many small scopes and one large one, then times `memsieve serve` on them. A folder that is
already seeded is used again. A second, otherwise empty tenant holds a copy of the large scope, to
show whether search grows with other scopes.
"""

import argparse
import asyncio
import http.client
import json
import os
import random
import re
import statistics
import tempfile
import time
from functools import partial
from pathlib import Path

from prometheus_client import CollectorRegistry

from benchmarks import texts
from memsieve.proxy.host.keyring import Keyring
from memsieve.proxy.identity.principal import EVERYTHING
from memsieve.proxy.store.edit import derive
from memsieve.proxy.store.metrics import Metrics
from memsieve.proxy.store.rows import Row, new_id
from memsieve.proxy.store.settings import StoreSettings
from memsieve.proxy.store.tenants import Tenants
from tests.support.proxy import Process, key_of, principal, proxy_process, write_config

_SEED_ROUND = 100


def sentence(chance: random.Random) -> str:
    """Halves of two real turns, so that a million memories differ."""
    first, second = (chance.choice(texts.chat()).split() for _ in range(2))
    return " ".join(first[: len(first) // 2] + second[len(second) // 2 :])


def question(chance: random.Random) -> str:
    """Five words in a row, common ones and all."""
    words = chance.choice(texts.chat()).split()
    start = chance.randrange(max(len(words) - 5, 1))
    return " ".join(words[start : start + 5])


def add_rows(start: int, count: int, edit) -> None:
    chance = random.Random(f"{edit.subject} {start}")
    for _ in range(count):
        row = Row(edit.subject, new_id(), "facts", sentence(chance), "user", "seed", edit.now)
        edit.add(row, derive(edit.sealer, row.content))


async def seed(data_dir: Path, settings: StoreSettings, sizes: dict) -> None:
    """Through the store's own write path, in rounds, so that the scopes' pages interleave."""
    store = Tenants(data_dir, settings, Keyring.load(data_dir), Metrics(CollectorRegistry()))
    for start in range(0, max(sizes.values()), _SEED_ROUND):
        for (tenant, subject), size in sizes.items():
            if start < size:
                work = partial(add_rows, start, min(_SEED_ROUND, size - start))
                await store.open(tenant).write(EVERYTHING, subject, work)
    await store.close()


class Caller:
    def __init__(self, url: str) -> None:
        self._connection = http.client.HTTPConnection(url.removeprefix("http://"))

    def time(self, path: str, scope: object, by: str = "bench", **fields) -> float:
        body = json.dumps({"subject_type": "user", "subject_id": str(scope), **fields}).encode()
        headers = {"Authorization": f"Bearer {key_of(by)}", "Content-Type": "application/json"}
        started = time.perf_counter()
        self._connection.request("POST", path, body, headers)
        response = self._connection.getresponse()
        answer = response.read()
        elapsed = time.perf_counter() - started
        assert response.status < 300 or b'"blocked"' in answer, answer
        return elapsed * 1000


def family(pid: int) -> list[Path]:
    """A process and its children, such as the SQL workers."""
    own = Path(f"/proc/{pid}")
    children = " ".join(path.read_text() for path in own.glob("task/*/children"))
    return [own, *(Path("/proc", child) for child in children.split())]


def cpu_milliseconds(pid: int) -> float:
    stats = [(path / "stat").read_text().rpartition(")")[2].split() for path in family(pid)]
    return sum(int(stat[11]) + int(stat[12]) for stat in stats) * 1000 / os.sysconf("SC_CLK_TCK")


def peak_megabytes(pid: int) -> float:
    statuses = [(path / "status").read_text() for path in family(pid)]
    return sum(int(re.search(r"VmHWM:\s*(\d+)", status)[1]) for status in statuses) / 1024


def report_on(pid: int, name: str, samples) -> None:
    """The server's CPU time includes its housekeeping, and says more when the machine is busy."""
    before = cpu_milliseconds(pid)
    times = sorted(samples)
    cpu = (cpu_milliseconds(pid) - before) / len(times)
    median, p99 = statistics.median(times), times[len(times) * 99 // 100]
    print(f"| {name} | {median:,.2f} | {p99:,.2f} | {cpu:,.2f} | {len(times):,} |", flush=True)


def measure(process: Process, scopes: int, requests: int, large: int) -> None:
    caller, report = Caller(process.url), partial(report_on, process.popen.pid)
    chance = random.Random()
    everywhere = chance.sample(range(scopes), scopes)
    anywhere = chance.choices(everywhere, k=requests)
    some = everywhere[:30]

    def search(scope, by="bench"):
        return caller.time("/v1/search", scope, by, query=question(chance))

    def write(scope):
        return caller.time("/v1/memories", scope, content=sentence(chance))

    def write_then_search(scope):
        write(scope)
        return search(scope)

    def sql(scope):
        word = chance.choice(re.findall("[a-z]+", question(chance)) or ["tea"])
        query = f"SELECT id, content FROM memories WHERE content LIKE '%{word}%' LIMIT 10"
        return caller.time("/v1/sql", scope, sql=query)

    print("| Work | Median ms | p99 ms | Mean CPU ms | Requests |\n|---|---|---|---|---|")
    report("Search, first in its scope", map(search, everywhere))
    report("Search", map(search, anywhere))
    report("Write", map(write, anywhere))
    report("Search just after a write", map(write_then_search, anywhere[: requests // 4]))
    report("SQL, cold", map(sql, everywhere[30:230] + some))
    report("SQL, warm", map(sql, chance.choices(some, k=requests)))
    peaks = [peak_megabytes(process.popen.pid)]
    if large:
        name, again = f"Scope of {large:,}", ["large"] * (requests // 10)
        report(f"{name}: first search", map(search, again[:1]))
        report(f"{name}: search", map(search, again))
        search("large", "alone")
        report(f"{name}, alone in its database: search", map(partial(search, by="alone"), again))
        report(f"{name}: write", map(write, again))
        peaks.append(peak_megabytes(process.popen.pid))
    after_large = " MB; after the large scopes: ".join(f"{peak:.0f}" for peak in peaks)
    print(f"Peak memory, with child processes: {after_large} MB")


def run(folder: Path, options: argparse.Namespace) -> None:
    store = {"database": options.database}
    principals = [principal("bench", ["*"], ["*"]), principal("alone", ["*"], [], tenant="alone")]
    config = write_config(folder, store=store, principals=principals)
    shape = [options.memories, options.scopes, options.large]
    marker = folder / "seeded.json"
    if not (folder / "data").exists():
        each = options.memories // options.scopes
        sizes = {("default", f"user:{number}"): each for number in range(options.scopes)}
        sizes |= {(tenant, "user:large"): options.large for tenant in ("default", "alone")}
        asyncio.run(seed(folder / "data", StoreSettings(**store), sizes))
        marker.write_text(json.dumps(shape))
    if not marker.exists() or json.loads(marker.read_text()) != shape:
        raise SystemExit(f"{folder} is half seeded, or seeded with other sizes; use a new folder")
    print(
        f"{options.memories:,} memories in {options.scopes:,} scopes; load {os.getloadavg()[0]:.1f}"
    )
    with proxy_process(config) as process:
        measure(process, options.scopes, options.requests, options.large)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, help="where to seed, or what to use again")
    parser.add_argument("--memories", type=int, default=1_000_000)
    parser.add_argument("--scopes", type=int, default=1000)
    parser.add_argument("--large", type=int, default=100_000, help="size of the one large scope")
    parser.add_argument("--requests", type=int, default=2000)
    parser.add_argument("--database", help="an empty PostgreSQL database, in place of SQLite")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        run(options.folder or Path(temporary), options)


if __name__ == "__main__":
    main()

"""The built-in store through the firewall: default policy, durable log, one connection.

    python -m benchmarks.store [--postgres] [--memories 1000000 --scopes 1000 --large 100000]

Seeds many small scopes and one large one, then times `memsieve serve` on them. A second, otherwise
empty tenant holds a copy of the large scope, to show whether search grows with other scopes.
"""

import http.client
import json
import os
import random
import re
import statistics
import time
from functools import partial
from pathlib import Path

from benchmarks import memories, sites, texts
from benchmarks.memories import sentence
from tests.support.proxy import Process, key_of, principal, proxy_process


def question(chance: random.Random) -> str:
    """Five words in a row, common ones and all."""
    words = chance.choice(texts.chat()).split()
    start = chance.randrange(max(len(words) - 5, 1))
    return " ".join(words[start : start + 5])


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


def wait_until_idle(pid: int) -> None:
    """A server goes on loading detectors for a while after it is ready."""
    before = None
    for _ in range(60):
        if before == (before := cpu_milliseconds(pid)):
            return
        time.sleep(0.5)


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
    report("SQL, cold", map(sql, everywhere[30 : 30 + requests // 10] + some))
    report("SQL, warm", map(sql, chance.choices(some, k=requests)))
    peaks = [peak_megabytes(process.popen.pid)]
    if large:
        name, again = f"Scope of {large:,}", ["large"] * (requests // 10)
        report(f"{name}: first search", map(search, again[:1]))
        report(f"{name}: search", map(search, again))
        search("large", "alone")
        report(f"{name}, alone in its tenant: search", map(partial(search, by="alone"), again))
        report(f"{name}: write", map(write, again))
        peaks.append(peak_megabytes(process.popen.pid))
    after_large = " MB; after the large scopes: ".join(f"{peak:.0f}" for peak in peaks)
    print(f"Peak memory, with child processes: {after_large} MB")


def main() -> None:
    parser = sites.parser(__doc__)
    parser.add_argument("--memories", type=int, default=50_000)
    parser.add_argument("--scopes", type=int, default=50)
    parser.add_argument("--large", type=int, default=10_000, help="size of the one large scope")
    parser.add_argument("--requests", type=int, default=1000)
    options = parser.parse_args()
    each = options.memories // options.scopes
    sizes = {("default", f"user:{number}"): each for number in range(options.scopes)}
    sizes |= {(tenant, "user:large"): options.large for tenant in ("default", "alone")}
    principals = [principal("bench", ["*"], ["*"]), principal("alone", ["*"], [], tenant="alone")]
    with sites.site(options) as site:
        memories.fill(site, sizes)
        print(f"{options.memories:,} memories in {options.scopes:,} scopes")
        with proxy_process(site.config(principals=principals).file) as process:
            wait_until_idle(process.popen.pid)
            measure(process, options.scopes, options.requests, options.large)


if __name__ == "__main__":
    main()

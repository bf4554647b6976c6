"""What the log costs a request, and how quickly a large one answers.

    python -m benchmarks.audit [--rows 5000000] [--data-dir DIR] [--database postgresql://...]

Rows are written through `AuditLog` with fsync on, as a server would, and spread over 30 days.
"""

import argparse
import asyncio
import random
import resource
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import uvloop

from memsieve.proxy.audit import query
from memsieve.proxy.audit.erasure import forget
from memsieve.proxy.audit.export import FORMATS
from memsieve.proxy.audit.index import Index
from memsieve.proxy.audit.ledger import Ledger
from memsieve.proxy.audit.log import AuditLog
from memsieve.proxy.audit.query import Filter
from memsieve.proxy.audit.records import Decision, ItemRecord, Outcome, first_id, new_id
from memsieve.proxy.audit.settings import AuditSettings
from memsieve.proxy.audit.summary import Summary
from memsieve.proxy.audit.verify import verify
from memsieve.proxy.host.keyring import Keyring
from memsieve.rules.operation import Kind
from memsieve.rules.verdict import Action, Match

NOW = datetime.now(UTC)
SPAN = timedelta(days=30)
AGENTS, USERS = 50, 5_000
DETECTORS = dict.fromkeys(["injection", "pii", "privilege", "secrets", "volatile"], "1")
EMAIL = Match("pii.email", Action.REDACT, False, "pii", "email", 0, 10, 30, 1.0)


def decision(ledger, n, id, kind):
    """A write of one memory or a search that returns three. One in 50 is redacted."""
    user = random.randrange(USERS)
    if kind is Kind.WRITE:
        items = [ItemRecord(None, (), ledger.fingerprint(f"Memory number {n} of a long talk"))]
    else:
        items = [ItemRecord(f"m{random.randrange(n + 1)}", (), f"{n + k:024x}") for k in range(3)]
    made = Decision(
        id=id,
        principal=f"agent-{user % AGENTS}",
        kind=kind,
        backend="mem0",
        route="POST /memories" if kind is Kind.WRITE else "POST /search",
        subjects=(f"user:{user}",),
        source="10.0.0.7",
        policy="3f9c2a7d51e08b64",
        detectors=DETECTORS,
        latency=0.0002,
        status=None if kind is Kind.WRITE else 200,
        items=items,
    )
    if n % 50 == 0:
        made.action, made.rules, items[0].matches = Action.REDACT, [EMAIL.rule], [EMAIL]
    return made


async def write(ledger, decisions, callers):
    async def caller():
        for n, made in decisions:
            await log.record(made)
            if made.kind is Kind.WRITE:
                log.conclude(made, Outcome(200, [ItemRecord(f"m{n}", (), f"{n:024x}")]))

    async with AuditLog(ledger) as log:
        await asyncio.gather(*(caller() for _ in range(callers)))


def timed(label, work, rows=None):
    wall, cpu = time.perf_counter(), time.process_time()
    result = work()
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    rate = f"{cpu / rows * 1e6:7.1f} µs of CPU a row, {rows / wall:,.0f} a second" if rows else ""
    print(f"{label:<38}{wall:8.3f} s ({cpu:.3f} s CPU) {rate}", flush=True)
    return result


def drain(ledger, where, format):
    return sum(len(FORMATS[format].encode(entries)) for entries in query.stream(ledger, where))


def run(ledger, rows):
    def history():
        for n in range(rows):
            id = first_id(NOW - SPAN + SPAN * n / rows)[:14] + new_id()[14:]
            yield n, decision(ledger, n, id, Kind.READ if n % 2 else Kind.WRITE)

    if not query.page(ledger, limit=1):
        timed("fill, 1,000 callers", lambda: uvloop.run(write(ledger, history(), 1_000)), rows)
    timed("index what upkeep has not", Index(ledger).catch_up)
    week = NOW - timedelta(days=7)
    filters = {
        "list": Filter(),
        "by time": Filter(since=week, until=week + timedelta(hours=1)),
        "by principal": Filter(principals=["agent-7"]),
        "by subject": Filter(subjects=["user:77"]),
        "by rule": Filter(rules=["pii.email"]),
        "by action": Filter(actions=[Action.ALLOW]),
        "by two filters that never meet": Filter(rules=["pii.email"], actions=[Action.ALLOW]),
        "by item id": Filter(item_ids=["m1000"]),
        "by 100 item ids": Filter(item_ids={f"m{rows - n}" for n in range(100)}),
        "by fingerprint": Filter(fingerprints=[f"{1000:024x}"]),
        "a principal's writes after a time": Filter(
            principals=["agent-7"], operations=[Kind.WRITE], since=week
        ),
    }
    for label, where in filters.items():
        timed(label, lambda where=where: query.page(ledger, where))

    def overview():
        summary = Summary(ledger, NOW - SPAN, NOW)
        summary.timeline(timedelta(hours=6)), summary.observed()
        summary.top("rule"), summary.top("principal")

    timed("overview of 30 days", overview)
    for format in FORMATS:
        timed(f"export {format}", lambda format=format: drain(ledger, Filter(), format), rows)
    assert not timed("verify", lambda: verify(ledger), rows).problems
    timed("forget a subject", lambda: forget(ledger, "user:4321"))
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")

    count = min(rows, 100_000)
    writes = [(n, decision(ledger, n, new_id(), Kind.WRITE)) for n in range(count)]
    label = "a write and its outcome, 32 callers"
    timed(label, lambda: uvloop.run(write(ledger, iter(writes), 32)), count)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=5_000_000)
    parser.add_argument("--database", help="the URL of an empty PostgreSQL database")
    parser.add_argument("--data-dir", type=Path, help="a folder to fill once, and use again")
    arguments = parser.parse_args()
    random.seed(1)
    with tempfile.TemporaryDirectory() as folder:
        data = arguments.data_dir or Path(folder)
        with Ledger(data, AuditSettings(database=arguments.database), Keyring.load(data)) as ledger:
            run(ledger, arguments.rows)
        for file in sorted(data.glob("*.db")):
            print(f"{file.name}: {file.stat().st_size / 1e6:,.0f} MB")


if __name__ == "__main__":
    main()

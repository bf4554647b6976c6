"""What the log costs a request, and how quickly a large one answers.

    python -m benchmarks.audit [--postgres] [--rows 5000000]

Half of the decisions have an outcome, which is a row more to index and to verify.
"""

import resource
from datetime import timedelta

import uvloop

from benchmarks import history, sites
from benchmarks.history import NOW, SPAN
from benchmarks.sites import Timing
from memsieve.proxy.audit import query
from memsieve.proxy.audit.erasure import forget
from memsieve.proxy.audit.export import FORMATS
from memsieve.proxy.audit.index import Index
from memsieve.proxy.audit.query import Filter
from memsieve.proxy.audit.records import new_id
from memsieve.proxy.audit.summary import Summary
from memsieve.proxy.audit.verify import verify
from memsieve.rules.operation import Kind
from memsieve.rules.verdict import Action


def look_up(ledger, rows):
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
        "by 100 ids that it lacks": Filter(item_ids={f"none{n}" for n in range(100)}),
        "by fingerprint": Filter(fingerprints=[f"{1000:024x}"]),
        "a principal's writes after a time": Filter(
            principals=["agent-7"], operations=[Kind.WRITE], since=week
        ),
    }
    for label, where in filters.items():
        with Timing(label):
            query.page(ledger, where)
    with Timing("overview of 30 days"):
        summary = Summary(ledger, NOW - SPAN, NOW)
        summary.timeline(timedelta(hours=6)), summary.observed()
        summary.top("rule"), summary.top("principal")


def read_all(ledger):
    with Timing("build the index afresh, rows") as timing:
        timing.rows = Index(ledger).rebuild()
    for name, format in FORMATS.items():
        with Timing(f"export {name}, decisions") as timing:
            for entries in query.stream(ledger):
                format.encode(entries)
                timing.rows += len(entries)
    with Timing("verify, rows") as timing:
        report = verify(ledger)
        timing.rows = sum(report.rows.values())
    assert not report.problems


def write(ledger, callers, count):
    writes = [(n, history.decision(ledger, n, new_id(), Kind.WRITE)) for n in range(count)]
    with Timing(f"a write and its outcome, {callers} at a time", count):
        uvloop.run(history.write(ledger, iter(writes), callers))


def main():
    parser = sites.parser(__doc__)
    parser.add_argument("--rows", type=int, default=200_000, help="decisions in the log")
    parser.add_argument("--look-ups", action="store_true", help="only these, changing nothing")
    options = parser.parse_args()
    with sites.site(options) as site:
        history.fill(site, options.rows)
        with history.open_ledger(site) as ledger:
            Index(ledger).catch_up()
            look_up(ledger, options.rows)
            if options.look_ups:
                return
            read_all(ledger)
            with Timing("forget a subject"):
                forget(ledger, "user:4321")
            print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")
            write(ledger, 32, 30_000)
            write(ledger, 1, 2_000)
        for file in sorted(site.folder.glob("data/*.db")):
            print(f"{file.name}: {file.stat().st_size / 1e6:,.0f} MB")


if __name__ == "__main__":
    main()

"""Each page of the console over HTTP, on a large log with a long queue.

    python -m benchmarks.console [--postgres] [--rows 5000000]

A page's first time includes compiling its templates. Pages that change something are left out.
"""

import asyncio
import statistics
import time
from functools import partial

import uvloop

from benchmarks import history, sites, texts
from benchmarks.history import PLANTED
from memsieve.proxy.audit import query
from memsieve.proxy.audit.index import Index
from memsieve.proxy.console.visit import Links
from memsieve.proxy.incident.quarantine import State
from tests.support import admin
from tests.support.console import visitor
from tests.support.proxy import proxy_in_process
from tests.support.texts import DOUBTFUL

_REPEATS = 5
_AT_ONCE = 20


def pages(links, decision_id, held_id):
    """Each with its route and form. A posted search is followed to the address that it gets."""
    search, traced = "POST /console/decisions", {"what": f"{PLANTED}-0"}
    return {
        "Overview, 24 hours": ("GET /console/", None),
        "Overview, 30 days": (f"GET {links.to('', since='30d')}", None),
        "Decisions": ("GET /console/decisions", None),
        "Decisions of an agent": (search, {"principal": "agent-7"}),
        "Decisions on a subject": (search, {"subject": "user:77"}),
        "Decisions that were allowed": (search, {"action": "allow"}),
        "Decisions on a memory": (search, {"item": "m1000"}),
        "Decisions, none matching": (search, {"rule": "pii.email", "action": "allow"}),
        "One decision": (f"GET /console/decisions/{decision_id}", None),
        "Queue": ("GET /console/queue", None),
        "Queue, none matching": ("POST /console/queue", {"subject": "user:nobody"}),
        "One held item": (f"GET /console/queue/{held_id}", None),
        "Trace": ("POST /console/trace", traced),
        "Report, without verifying": ("POST /console/report", traced),
        "Revoke a memory: preview": (
            "POST /console/revoke/preview",
            {"memory": traced["what"], "cascade": "on"},
        ),
        "Revoke an agent's day: preview": (
            "POST /console/revoke/preview",
            {"agent": "agent-7", "since": "1d"},
        ),
        "Response": ("GET /console/response", None),
        "Erasure: preview": ("POST /console/erase/preview", {"subject": "user:77"}),
        "Playground": ("POST /console/playground", {"text": DOUBTFUL}),
    }


async def hold(proxy, count):
    """Top the queue up, and return the id of its newest item."""
    waiting = proxy.service.log.quarantine.counts()[State.PENDING]
    write = partial(admin.write, proxy, channel="tool", subject_type="shared")
    for start in range(waiting, count, _AT_ONCE):
        turns = enumerate(texts.chat()[start % 1000 :][:_AT_ONCE], start)
        await asyncio.gather(*(write(f"{turn} ({n})") for n, turn in turns))
    return (await admin.call(proxy, "GET /api/quarantine")).json["items"][0]["id"]


async def measure(site, held):
    async with proxy_in_process(site.folder, database=site.database, **admin.staffed()) as proxy:
        held_id = await hold(proxy, held)
        await proxy.service.log.flush()
        Index(proxy.service.ledger).catch_up()
        [entry] = query.page(proxy.service.ledger, limit=1, newest_first=False)
        person = await visitor(proxy, "admin")
        print("| Page | First ms | Median ms | Mean CPU ms | kB |\n|---|---|---|---|---|")
        for name, (route, form) in pages(Links(proxy.service.keyring), entry.id, held_id).items():
            times = []
            for turn in range(1 + _REPEATS):
                if turn == 1:
                    cpu = time.process_time()
                started = time.perf_counter()
                answer = await person.follow(await person.send(route, form))
                times.append((time.perf_counter() - started) * 1000)
                assert answer.status == 200, (name, answer.status)
            cpu = (time.process_time() - cpu) * 1000 / _REPEATS
            figures = times[0], statistics.median(times[1:]), cpu, len(answer.body) / 1000
            print(f"| {name} |", *(f"{figure:,.0f} |" for figure in figures), flush=True)


def main():
    parser = sites.parser(__doc__)
    parser.add_argument("--rows", type=int, default=200_000, help="decisions in the log")
    parser.add_argument("--held", type=int, default=2_000, help="items that wait for review")
    options = parser.parse_args()
    with sites.site(options) as site:
        history.fill(site, options.rows)
        uvloop.run(measure(site, options.held))


if __name__ == "__main__":
    main()

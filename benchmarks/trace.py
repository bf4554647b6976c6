"""How quickly a trace answers from a large log, with three busy agents as the memory's readers.

    python -m benchmarks.trace [--postgres] [--rows 5000000]

No backend is asked for texts, so this is the log's share.
"""

import asyncio

from benchmarks import history, sites
from benchmarks.history import PLANTED
from memsieve.proxy.audit.index import Index
from memsieve.proxy.incident.trace import trace
from memsieve.proxy.service import open_service

ASKED = {"by id": f"{PLANTED}-0", "by text": PLANTED, "another memory, by id": "m1000"}


async def measure(site):
    async with open_service(site.config()) as service:
        Index(service.ledger).catch_up()
        for label, what in ASKED.items():
            with sites.Timing(label) as timing:
                found = (await trace(service, what)).memories
                timing.note = f"{sum(memory.firm for memory in found)} firm of {len(found)}"


def main():
    parser = sites.parser(__doc__)
    parser.add_argument("--rows", type=int, default=200_000, help="decisions in the log")
    options = parser.parse_args()
    with sites.site(options) as site:
        history.fill(site, options.rows)
        asyncio.run(measure(site))


if __name__ == "__main__":
    main()

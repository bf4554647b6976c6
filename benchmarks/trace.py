"""How quickly a trace answers from a large log, with three busy agents as the memory's readers.

    python -m benchmarks.trace [--rows 5000000] [--data-dir DIR]

No backend is asked for texts, so this is the log's share. A folder that is given is filled once.
"""

import argparse
import asyncio
import tempfile
import time
from pathlib import Path

from benchmarks.audit import NOW, SPAN, decision, write
from memsieve.proxy.audit.index import Index
from memsieve.proxy.audit.records import ItemRecord, first_id, new_id
from memsieve.proxy.config import load_config
from memsieve.proxy.incident.trace import trace
from memsieve.proxy.service import open_service
from memsieve.rules.operation import Kind


def at(share):
    return first_id(NOW - SPAN + SPAN * share)[:14] + new_id()[14:]


async def plant(service, name):
    """Early in the log, each of a chain of agents reads the text and stores it again."""
    fingerprint = service.ledger.fingerprint(name)
    steps = [(0, Kind.WRITE, 0)]
    steps += [(n, *step) for n in (1, 2, 3) for step in ((Kind.READ, n - 1), (Kind.WRITE, n))]
    for index, (agent, kind, copy) in enumerate(steps):
        made = decision(service.ledger, 1, at(0.1 + index / 100), kind)
        made.principal, made.subjects, made.status = f"agent-{agent}", (f"user:{copy}",), 200
        made.items = [ItemRecord(f"{name}-{copy}", (), fingerprint)]
        await service.log.record(made)


async def run(folder, rows):
    fresh = not (folder / "audit.db").exists()
    config = load_config(data_dir=folder).model_copy(update={"policy": []})
    async with open_service(config) as service:
        kinds = Kind.WRITE, Kind.READ
        history = (
            (n, decision(service.ledger, n, at(n / rows), kinds[n % 2])) for n in range(rows)
        )
        if fresh:
            await write(service.ledger, history, 1_000)
        await plant(service, name := new_id())
        Index(service.ledger).catch_up()
        for label, what in (("by id", f"{name}-0"), ("by text", name), ("never read", "m1000")):
            wall, cpu = time.perf_counter(), time.process_time()
            found = await trace(service, what)
            wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
            firm = sum(memory.firm for memory in found.memories)
            print(
                f"{label:<12}{wall:6.3f} s ({cpu:.3f} s CPU) {firm} firm of {len(found.memories)}"
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=5_000_000)
    parser.add_argument("--data-dir", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(run(arguments.data_dir or Path(folder), arguments.rows))


if __name__ == "__main__":
    main()

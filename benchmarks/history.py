"""A large log: 30 days of 50 agents' writes and searches, written as a server would write them."""

import asyncio
import random
from datetime import UTC, datetime, timedelta

import uvloop

from benchmarks.sites import Site, Timing
from memsieve.proxy.audit.index import Index
from memsieve.proxy.audit.ledger import Ledger
from memsieve.proxy.audit.log import AuditLog
from memsieve.proxy.audit.records import Decision, ItemRecord, Outcome, first_id, new_id
from memsieve.proxy.host.keyring import Keyring
from memsieve.rules.operation import Kind
from memsieve.rules.verdict import Action, Match

NOW = datetime.now(UTC)
SPAN = timedelta(days=30)
AGENTS, USERS = 50, 5_000
DETECTORS = dict.fromkeys(["injection", "pii", "privilege", "secrets", "volatile"], "1")
EMAIL = Match("pii.email", Action.REDACT, False, "pii", "email", 0, 10, 30, 1.0)
PLANTED = "planted"
"""A text that three busy agents read and stored again. Its first memory's id is `planted-0`."""


def open_ledger(site: Site) -> Ledger:
    config = site.config()
    return Ledger(config.data_dir, config.audit, Keyring.load(config.data_dir))


def fill(site: Site, rows: int) -> None:
    def decisions(ledger):
        for n in range(rows):
            yield n, decision(ledger, n, _at(n / rows), Kind.READ if n % 2 else Kind.WRITE)

    def write_all():
        random.seed(1)
        with open_ledger(site) as ledger:
            with Timing("fill, 1,000 callers", rows):
                uvloop.run(write(ledger, decisions(ledger), 1_000))
            uvloop.run(_plant(ledger))
            Index(ledger).catch_up()

    site.fill_once("log", rows, write_all)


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


def _at(share):
    return first_id(NOW - SPAN + SPAN * share)[:14] + new_id()[14:]


async def _plant(ledger):
    """Early in the log, each of a chain of agents reads the text and stores it again."""
    steps = [(0, Kind.WRITE, 0)]
    steps += [(n, *step) for n in (1, 2, 3) for step in ((Kind.READ, n - 1), (Kind.WRITE, n))]
    async with AuditLog(ledger) as log:
        for index, (agent, kind, copy) in enumerate(steps):
            made = decision(ledger, 1, _at(0.1 + index / 100), kind)
            made.principal, made.subjects, made.status = f"agent-{agent}", (f"user:{copy}",), 200
            made.items = [ItemRecord(f"{PLANTED}-{copy}", (), ledger.fingerprint(PLANTED))]
            await log.record(made)

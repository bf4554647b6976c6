"""The writing side of the log: what the gateway awaits before any traffic moves."""

import asyncio
import logging
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Self

from prometheus_client import CollectorRegistry, Counter, Histogram

from memsieve.proxy.audit.chain import Chain, Head, Tip
from memsieve.proxy.audit.ledger import Ledger
from memsieve.proxy.audit.records import Decision, Outcome
from memsieve.proxy.audit.rows import Draft, Sealer
from memsieve.proxy.audit.schema import DECISIONS, OUTCOMES
from memsieve.proxy.audit.upkeep import Upkeep
from memsieve.proxy.db import DatabaseError, GroupCommit, Overloaded
from memsieve.proxy.db.base import ROWS_PER_INSERT
from memsieve.proxy.incident.quarantine import Held, Parcel, Quarantine
from memsieve.rules.errors import UserError

# A batch of decisions alone is one statement. Outcomes make it a transaction of four, so they
# gather for a while and then join one batch.
_OUTCOME_SECONDS = 0.03
_RETRY_SECONDS = 1.0

Job = tuple[Draft | None, Sequence[Parcel], Sequence[Draft]]
"""A decision, items to hold, and outcomes: all are written, or none."""

logger = logging.getLogger(__name__)


class AuditLog:
    """One for each process, made and used on its event loop."""

    def __init__(self, ledger: Ledger, registry: CollectorRegistry | None = None) -> None:
        self.ledger = ledger
        self.quarantine = Quarantine(ledger)
        self._loop = asyncio.get_running_loop()
        self._failures = Counter(
            "memsieve_audit_failures",
            "Commits and checkpoints of the log that failed, and outcomes that were lost.",
            ["stage"],
            registry=registry,
        )
        self._durations = Histogram(
            "memsieve_audit_commit_duration_seconds",
            "How long a batch of decisions took to reach the disk.",
            buckets=(0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.5, 2.5),
            registry=registry,
        )
        self._sealer = Sealer(ledger.vault)
        self._stamp = ledger.notices.stamp
        self._seen = self._stamp[0]
        ledger.notices.watch()
        self._outcomes: list[Draft] = []
        self._outcome_timer: asyncio.TimerHandle | None = None
        with ledger.db.write() as c:
            self._tips = [Chain.claim(c, log, ledger.hashes) for log in (DECISIONS, OUTCOMES)]
        self._left_behind: dict[str, Head] = {}
        self._failed = False
        self._checkpointed: dict[str, Head] = {}
        self._checkpoint()
        self._upkeep = Upkeep(ledger)
        self._writer: GroupCommit[Job, None] = GroupCommit(
            self._commit, capacity=ledger.settings.max_waiting, name="audit-log"
        )
        self._closing = asyncio.Event()
        self._tending = asyncio.create_task(self._tend())

    @property
    def healthy(self) -> bool:
        """False from a failed or stalled commit until the database answers again."""
        return not (self._failed or self._writer.stalled)

    def record(self, decision: Decision, held: Sequence[Held] = ()) -> asyncio.Future[None]:
        """Done once the decision and its held items are on disk, in one transaction.

        Fails with `Overloaded`, `DatabaseError` or `QuarantineFull`.
        """
        self._take_notice()
        parcels = [*map(self.quarantine.pack, held)] if held else ()
        return self._writer.submit((self._sealer.decision(decision), parcels, ()))

    def conclude(self, decision: Decision, outcome: Outcome) -> None:
        """Add the backend's answer to a recorded decision, with one of the next batches."""
        self._take_notice()
        self._outcomes.append(self._sealer.outcome(decision, outcome))
        if self._outcome_timer is None:
            self._outcome_timer = self._loop.call_later(_OUTCOME_SECONDS, self._send_outcomes)

    def amend(
        self, decision: Decision, outcome: Outcome, held: Sequence[Held] = ()
    ) -> asyncio.Future[None]:
        """`conclude`, with the promises and the failures of `record`."""
        self._take_notice()
        parcels = [*map(self.quarantine.pack, held)]
        return self._writer.submit((None, parcels, [self._sealer.outcome(decision, outcome)]))

    async def flush(self) -> None:
        """Return once all that was recorded or concluded so far is on disk."""
        await self._submit_outcomes()

    async def close(self) -> None:
        """Write what is waiting, hand the chains on, and leave a last checkpoint."""
        self._closing.set()
        await self._tending
        with suppress(DatabaseError, Overloaded):
            await self.flush()
        await self._writer.close()
        if self._outcome_timer:
            self._outcome_timer.cancel()
        await asyncio.to_thread(self._finish)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    def _take_notice(self) -> None:
        if self._stamp[0] != self._seen:
            self._seen = self._stamp[0]
            self._sealer.drop_keys()

    def _send_outcomes(self) -> None:
        self._outcome_timer = None
        try:
            self._submit_outcomes()
        except DatabaseError, Overloaded:
            self._retry([])

    def _submit_outcomes(self) -> asyncio.Future[None]:
        outcomes = self._outcomes
        written = self._writer.submit((None, (), outcomes))
        self._outcomes = []

        def check(written: asyncio.Future[None]) -> None:
            if not written.cancelled() and written.exception():
                self._retry(outcomes)

        written.add_done_callback(check)
        return written

    def _retry(self, outcomes: Sequence[Draft]) -> None:
        # This stays bounded: while the log fails nothing is forwarded, so nothing is concluded.
        self._outcomes[:0] = outcomes
        if self._outcomes and self._outcome_timer is None:
            self._outcome_timer = self._loop.call_later(_RETRY_SECONDS, self._send_outcomes)

    async def _tend(self) -> None:
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(
                    self._closing.wait(), self.ledger.settings.checkpoint_seconds
                )
                return
            if self._failed:
                # A replica that is not ready gets no requests, so none would show its recovery.
                with suppress(DatabaseError, Overloaded):
                    await self.flush()
            await asyncio.to_thread(self._checkpoint)
            await asyncio.to_thread(self._upkeep.tick, sum(t.head.position for t in self._tips))

    def _commit(self, jobs: list[Job]) -> list[Exception | None]:
        """Runs on the writer's thread."""
        started = time.perf_counter()
        try:
            if self._failed:
                self._recover()
            results = self._write(jobs)
        except DatabaseError as error:
            if not self._failed:
                logger.error("the audit log cannot be written, so requests are refused: %s", error)
            self._failed = True
            self._failures.labels("commit").inc()
            raise
        self._failed = False
        self._durations.observe(time.perf_counter() - started)
        return results

    def _write(self, jobs: list[Job]) -> list[Exception | None]:
        db = self.ledger.db
        tip, outcome_tip = self._tips
        results: list[Exception | None] = [None] * len(jobs)
        plain = [d for d, parcels, _ in jobs if d is not None and not parcels and not d.keys]
        if len(plain) == len(jobs) <= ROWS_PER_INSERT:
            with db.autocommit() as c:
                tip.head = tip.extend(c, plain)
            return results
        holding = any(parcels for _, parcels, _ in jobs)
        with db.write(lock=Quarantine.LOCK if holding else None) as c:
            if holding:
                results = self.quarantine.admit(c, [parcels for _, parcels, _ in jobs])
            admitted = [job for job, error in zip(jobs, results, strict=True) if not error]
            decisions = [draft for draft, _, _ in admitted if draft]
            outcomes = [draft for _, _, drafts in admitted for draft in drafts]
            keys = {k for draft in decisions + outcomes for k in draft.keys if not k.stored}
            self.ledger.vault.store(c, keys)
            heads = tip.extend(c, decisions), outcome_tip.extend(c, outcomes)
        tip.head, outcome_tip.head = heads
        for key in keys:
            key.stored = True
        return results

    def _recover(self) -> None:
        """A commit that reported failure may have happened. Then its chain is left as it is."""
        with self.ledger.db.write() as c:
            tips: list[Tip] = []
            for tip in self._tips:
                # A write, so that recovery is not declared while the disk is still full.
                c.execute("UPDATE audit_chains SET idle = 0 WHERE name = ?", [tip.chain.name])
                chain = Chain.named(c, tip.chain.name)
                if chain and chain.head(c) == tip.head:
                    tips.append(tip)
                    continue
                self._left_behind = self._left_behind | {tip.chain.name: tip.head}
                tips.append(Chain.claim(c, tip.chain.log, self.ledger.hashes))
        self._tips = tips

    def _checkpoint(self) -> None:
        heads = self._left_behind | {tip.chain.name: tip.head for tip in self._tips}
        if heads == self._checkpointed:
            return
        try:
            self.ledger.checkpoints.advance(heads)
        except UserError as error:
            logger.error("no checkpoint was written: %s", error)
            self._failures.labels("checkpoint").inc()
        else:
            self._checkpointed = heads

    def _finish(self) -> None:
        self._upkeep.stop()
        if self._outcomes:
            logger.error("%d outcomes could not be written to the log", len(self._outcomes))
            self._failures.labels("outcome").inc(len(self._outcomes))
        self._checkpoint()
        if not self._failed:
            with suppress(DatabaseError), self.ledger.db.write() as c:
                for tip in self._tips:
                    tip.release(c)

"""Prunes old rows. A chain's signed floor rises with them, so that what is left still verifies."""

from datetime import UTC, datetime, timedelta
from itertools import takewhile

from memsieve.proxy.audit.chain import Chain, Head
from memsieve.proxy.audit.index import Index
from memsieve.proxy.audit.ledger import Ledger
from memsieve.proxy.audit.records import admin_decision, first_id, time_of
from memsieve.proxy.audit.schema import DECISIONS, OUTCOMES
from memsieve.proxy.audit.verify import sound_rows
from memsieve.proxy.incident.quarantine import Quarantine

# Decisions wait while a portion is deleted.
_PORTION = 1_000


def apply_retention(ledger: Ledger) -> None:
    """Do what the settings ask for, to the quarantine and to the log."""
    now, settings = datetime.now(UTC), ledger.settings
    Quarantine(ledger).expire(now - timedelta(days=settings.quarantine.retention_days))
    if settings.retention_days is not None:
        prune(ledger, now - timedelta(days=settings.retention_days))


def prune(ledger: Ledger, cutoff: datetime) -> int:
    """Remove the rows from before `cutoff`, and return their number."""
    with ledger.db.read() as c:
        names = [chain.name for chain in Chain.of_the_log(c)]
    pruned = 0
    for name in names:
        while count := _prune_portion(ledger, name, first_id(cutoff)):
            pruned += count
    if not pruned:
        return 0
    reason = f"{pruned} rows from before {cutoff.isoformat(timespec='seconds')}"
    with ledger.acting(admin_decision("prune", "memsieve", reason)) as c:
        firsts = [c.value(f"SELECT min(id) FROM {log}") for log in (DECISIONS, OUTCOMES)]
        oldest = time_of(min(first_id(cutoff), *filter(None, firsts), "g")).timestamp()
        ledger.vault.prune(c, oldest)
        chains = Chain.of_the_log(c)
    Index(ledger).drop(chains, oldest)
    return pruned


def _prune_portion(ledger: Ledger, name: str, end_id: str) -> int:
    with ledger.db.read() as c:
        chain = Chain.named(c, name)
        if not chain or chain.floor_signature != chain.sign_floor(chain.floor, ledger.hashes):
            return 0
        rows = chain.rows(c, chain.floor.position, _PORTION)
    # It stops at a bad row, or tampering could be laundered by waiting.
    sound = rows[: sound_rows(ledger.hashes, chain.floor, rows)]
    if not (old := [*takewhile(lambda row: row[3] < end_id, sound)]):
        return 0
    floor = Head(*old[-1][:2])
    with ledger.db.write(lock="audit retention") as c:
        if Chain.named(c, name) != chain:
            return 0  # Another replica is pruning this chain.
        c.execute(
            f"DELETE FROM {chain.log} WHERE position > ? AND position <= ?",
            [chain.floor.position, floor.position],
        )
        chain.set_floor(c, floor, ledger.hashes)
    return len(old)

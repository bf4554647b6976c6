"""Archives what is no longer of use. Every step is small, whole, and reversible."""

import math
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from memsieve.proxy.db import portions
from memsieve.proxy.identity.principal import EVERYTHING
from memsieve.proxy.store import claims
from memsieve.proxy.store.edit import IN_SCOPE, Edit
from memsieve.proxy.store.heads import Tampered
from memsieve.proxy.store.metrics import Metrics
from memsieve.proxy.store.reader import Reader
from memsieve.proxy.store.rows import DAY
from memsieve.proxy.store.settings import MaintenanceSettings
from memsieve.proxy.store.tenants import Tenant

BATCH = 100
_HALF_LIFE = 30 * DAY


class Proposal(NamedTuple):
    """A memory to archive, and the state in which it was judged."""

    id: str
    version: int
    recalled_at: int
    reason: str


async def maintain(
    tenant: Tenant,
    settings: MaintenanceSettings,
    metrics: Metrics,
    now: int,
    *,
    dry_run: bool = False,
) -> Counter[str]:
    """How many memories were archived, by reason."""
    archived: Counter[str] = Counter()
    async for subject in tenant.subjects():
        with suppress(Tampered):  # reported, and an operator's to resolve
            proposals = await tenant.read(EVERYTHING, partial(plan, subject, settings, now))
            if dry_run:
                archived.update(proposal.reason for proposal in proposals)
                continue
            for some in portions(proposals, BATCH):
                for reason in await tenant.write(EVERYTHING, subject, partial(archive, some)):
                    archived[reason] += 1
                    metrics.archived.labels(reason).inc()
            if subject.startswith("shared:"):
                await tenant.write(EVERYTHING, subject, partial(_drop_old_claims, now))
    return archived


def plan(subject: str, settings: MaintenanceSettings, now: int, reader: Reader) -> list[Proposal]:
    found = reader.c.execute(
        "SELECT id, version, valid_from, valid_to, recorded_at, recalls, recalled_at"
        f" FROM store_memories WHERE {IN_SCOPE} AND state = 'active' AND partition != 'rules'",
        reader.scope(subject),
    )
    proposals, kept = [], []
    for memory_id, version, valid_from, valid_to, recorded_at, recalls, recalled_at in found:
        judged = partial(Proposal, memory_id, version, recalled_at)
        touched = max(recorded_at, recalled_at, valid_from)
        ended = valid_to is not None and valid_to <= now
        if ended and max(valid_to, recalled_at) < now - settings.invalid_days * DAY:
            proposals.append(judged("invalid"))
        elif touched < now - settings.unrecalled_days * DAY:
            proposals.append(judged("unrecalled"))
        else:
            # The logarithm of a heat that each recall raises and each half-life halves.
            heat = math.log2(1 + recalls) + (touched - now) / _HALF_LIFE
            kept.append((not ended, heat, judged("over_cap")))
    excess = max(len(kept) - settings.scope_cap, 0)
    return proposals + [proposal for _, _, proposal in sorted(kept)[:excess]]


def archive(proposals: Sequence[Proposal], edit: Edit) -> list[str]:
    """Skips a memory that was written, recalled or moved since it was judged."""
    reasons = []
    for memory_id, version, recalled_at, reason in proposals:
        unchanged = "id = ? AND version = ? AND recalled_at = ? AND partition != 'rules'"
        for row in edit.find(unchanged, [memory_id, version, recalled_at]):
            edit.revise(row, row._replace(state="archived"))
            reasons.append(reason)
    return reasons


def _drop_old_claims(now: int, edit: Edit) -> None:
    edit.c.execute(
        f"DELETE FROM store_claims WHERE {IN_SCOPE} AND recorded_at < ?",
        [*edit.scope, now - claims.LIFETIME],
    )

"""The same claim from enough distinct agents enters a shared scope without review."""

from memsieve.proxy.store.api import NewMemory
from memsieve.proxy.store.edit import IN_SCOPE, Edit
from memsieve.proxy.store.rows import DAY, Row
from memsieve.proxy.store.terms import plain

LIFETIME = 30 * DAY
_COLUMNS = "subject, claim, agent, recorded_at, seal"


def second(edit: Edit, asked: NewMemory, draft: Row, quorum: int) -> bool:
    """Record an agent's claim, and say whether it completes the quorum.

    The claim covers all that readers act on, so that the last agent cannot slip anything in.
    """
    claim = edit.sealer.of(
        "claim",
        (
            plain(draft.content), draft.partition, draft.key, draft.metadata,
            asked.valid_from and draft.valid_from, draft.valid_to,
        ),
    )  # fmt: skip
    this_claim = f"store_claims WHERE {IN_SCOPE} AND claim = ?"
    found = edit.c.execute(f"SELECT {_COLUMNS} FROM {this_claim}", [*edit.scope, claim]).fetchall()
    agents = {draft.agent}
    for sealed in found:
        _, _, agent, recorded_at, _ = sealed
        if not edit.sealer.vouches("claimant", sealed):
            edit.ledger.report("altered", edit.subject)
        elif recorded_at > edit.now - LIFETIME:
            agents.add(agent)
    if len(agents) >= quorum:
        edit.c.execute(f"DELETE FROM {this_claim}", [*edit.scope, claim])
        return True
    values = (edit.subject, claim, draft.agent, edit.now)
    edit.c.insert(
        f"store_claims (tenant, {_COLUMNS})",
        [(edit.scope[0], *values, edit.sealer.of("claimant", values))],
        "ON CONFLICT (tenant, subject, claim, agent)"
        " DO UPDATE SET recorded_at = excluded.recorded_at, seal = excluded.seal",
    )
    return False
